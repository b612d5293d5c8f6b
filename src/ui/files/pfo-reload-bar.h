/* The strip that offers to read again the reports that have changed on disk. */
#pragma once

#include "ui/pfo-pane.h"

#define PFO_TYPE_RELOAD_BAR (pfo_reload_bar_get_type ())
G_DECLARE_FINAL_TYPE (PfoReloadBar, pfo_reload_bar, PFO, RELOAD_BAR, PfoPane)

/* Offers to read a report again when it changes on disk. Takes no room otherwise. */
#pragma once

#include "ui/pfo-session.h"

#include <adwaita.h>

#define PFO_TYPE_RELOAD_BAR (pfo_reload_bar_get_type ())
G_DECLARE_FINAL_TYPE (PfoReloadBar, pfo_reload_bar, PFO, RELOAD_BAR, AdwBin)

GtkWidget *pfo_reload_bar_new (PfoSession *session);

/* The filters in force, as chips that remove them, and Back. */
#pragma once

#include "ui/pfo-pane.h"

#define PFO_TYPE_FILTER_BAR (pfo_filter_bar_get_type ())
G_DECLARE_FINAL_TYPE (PfoFilterBar, pfo_filter_bar, PFO, FILTER_BAR, PfoPane)

/* Time over a series of runs, and its steps. Activating a step compares the two runs around it. */
#pragma once

#include "ui/pfo-pane.h"

#define PFO_TYPE_HISTORY_PAGE (pfo_history_page_get_type ())
G_DECLARE_FINAL_TYPE (PfoHistoryPage, pfo_history_page, PFO, HISTORY_PAGE, PfoPane)

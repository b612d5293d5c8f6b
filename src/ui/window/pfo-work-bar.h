/* The running job's progress, and Cancel. */
#pragma once

#include "ui/pfo-pane.h"

#define PFO_TYPE_WORK_BAR (pfo_work_bar_get_type ())
G_DECLARE_FINAL_TYPE (PfoWorkBar, pfo_work_bar, PFO, WORK_BAR, PfoPane)

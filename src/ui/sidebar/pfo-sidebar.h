/* The list of runs, with the total of each and the choice of event. */
#pragma once

#include "ui/pfo-pane.h"

#define PFO_TYPE_SIDEBAR (pfo_sidebar_get_type ())
G_DECLARE_FINAL_TYPE (PfoSidebar, pfo_sidebar, PFO, SIDEBAR, PfoPane)

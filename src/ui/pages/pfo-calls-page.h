/* The call graph, as a flame graph or as a tree. */
#pragma once

#include "ui/pfo-pane.h"

#define PFO_TYPE_CALLS_PAGE (pfo_calls_page_get_type ())
G_DECLARE_FINAL_TYPE (PfoCallsPage, pfo_calls_page, PFO, CALLS_PAGE, PfoPane)

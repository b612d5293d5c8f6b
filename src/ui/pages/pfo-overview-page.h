/* The first page: the headline, the findings, the charts and the facts of the runs. */
#pragma once

#include "ui/pfo-pane.h"

#define PFO_TYPE_OVERVIEW_PAGE (pfo_overview_page_get_type ())
G_DECLARE_FINAL_TYPE (PfoOverviewPage, pfo_overview_page, PFO, OVERVIEW_PAGE, PfoPane)

/* What matters here: findings, the top functions, modules and the facts of each run. */
#pragma once

#include "ui/pfo-session.h"

#include <adwaita.h>

#define PFO_TYPE_OVERVIEW_PAGE (pfo_overview_page_get_type ())
G_DECLARE_FINAL_TYPE (PfoOverviewPage, pfo_overview_page, PFO, OVERVIEW_PAGE, AdwBin)

GtkWidget *pfo_overview_page_new (PfoSession *session);

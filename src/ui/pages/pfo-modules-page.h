/* Whose code it is: a bar for each run, a treemap or table that drills down, and a panel for the selected part. */
#pragma once

#include "ui/pfo-pane.h"

#define PFO_TYPE_MODULES_PAGE (pfo_modules_page_get_type ())
G_DECLARE_FINAL_TYPE (PfoModulesPage, pfo_modules_page, PFO, MODULES_PAGE, PfoPane)

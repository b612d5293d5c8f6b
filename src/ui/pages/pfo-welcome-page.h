/* What an empty window shows: the ways to open, recent files and the examples. */
#pragma once

#include "ui/pfo-pane.h"

#define PFO_TYPE_WELCOME_PAGE (pfo_welcome_page_get_type ())
G_DECLARE_FINAL_TYPE (PfoWelcomePage, pfo_welcome_page, PFO, WELCOME_PAGE, PfoPane)

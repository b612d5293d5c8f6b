/* The Source page: the source pane, and beside it the advice on a selected loop. */
#pragma once

#include "ui/pfo-pane.h"

#define PFO_TYPE_SOURCE_PAGE (pfo_source_page_get_type ())
G_DECLARE_FINAL_TYPE (PfoSourcePage, pfo_source_page, PFO, SOURCE_PAGE, PfoPane)

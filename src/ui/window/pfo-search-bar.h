/* The field for the search that every page follows. Its property "open" says whether it shows. */
#pragma once

#include "ui/pfo-pane.h"

#define PFO_TYPE_SEARCH_BAR (pfo_search_bar_get_type ())
G_DECLARE_FINAL_TYPE (PfoSearchBar, pfo_search_bar, PFO, SEARCH_BAR, PfoPane)

/* Opens it, and selects its text. */
void pfo_search_bar_start (PfoSearchBar *self);

/* Returns whether it was open. */
gboolean pfo_search_bar_end (PfoSearchBar *self);

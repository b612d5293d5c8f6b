/* The field that holds the session's search. */
#pragma once

#include "ui/pfo-session.h"

GtkSearchBar *pfo_search_bar_new (PfoSession *session);
/* Opens it, with the focus and its text selected. */
void pfo_search_bar_start (GtkSearchBar *bar);

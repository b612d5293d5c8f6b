/* The source of the selected function, in one run or in two. It is the Source page, and with the construct property
 * "compact" the Source tab of the details. */
#pragma once

#include "ui/pfo-pane.h"

#define PFO_TYPE_SOURCE_PANE (pfo_source_pane_get_type ())
G_DECLARE_FINAL_TYPE (PfoSourcePane, pfo_source_pane, PFO, SOURCE_PANE, PfoPane)

/* Brings the Source page to the front, on a function, loop or line, and in the unit of the page that it replaces.
 * `run`, which may be NULL, is the one to compare with the baseline. */
void pfo_source_page_open (PfoSession *session, const char *key, const char *run);

/* Moves the cursor to a line as the run of that name numbers it, where that is on show. */
void pfo_source_pane_go_to_line (PfoSourcePane *self, const char *run, const char *file, guint line);

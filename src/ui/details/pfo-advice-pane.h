/* What is said of the selected loop: its issues, their remedies and the compiler's reason. It is visible only while a
 * loop is selected.
 *
 *   "line-chosen" (const char *run, const char *file, guint line)    an issue was clicked
 */
#pragma once

#include "ui/pfo-pane.h"

#define PFO_TYPE_ADVICE_PANE (pfo_advice_pane_get_type ())
G_DECLARE_FINAL_TYPE (PfoAdvicePane, pfo_advice_pane, PFO, ADVICE_PANE, PfoPane)

/* What stands under a view's headline: its explanation, and the buttons that would make its answer surer. */
#pragma once

#include "ui/pfo-pane.h"

#define PFO_TYPE_ANSWER_BAR (pfo_answer_bar_get_type ())
G_DECLARE_FINAL_TYPE (PfoAnswerBar, pfo_answer_bar, PFO, ANSWER_BAR, AdwBin)

/* It hides while it has nothing to say, as with a NULL `view`. `headline` takes the colour of the gate's result. */
void pfo_answer_bar_show (PfoAnswerBar *self, const PfoView *view, GtkLabel *headline);

/* Takes "NAME:N" or "failed", as --leave-out does, in one step that can be undone. */
void pfo_session_leave_out (PfoSession *session, const char *choice);

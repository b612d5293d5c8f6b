/* A drop-down for the run that a view's chart is about. It shows only where there is more than one. */
#pragma once

#include "ui/pfo-session.h"

/* Choosing sets `run` in the session's request for `view`, which must be a static string. */
GtkWidget *pfo_run_choice_new (PfoSession *session, const char *view);

/* Lists the runs of `view`, which may be NULL. */
void pfo_run_choice_update (GtkWidget *choice, const PfoView *view);

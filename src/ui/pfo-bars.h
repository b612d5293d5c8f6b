/* The strips above the pages. Each follows the session, and takes no room while it has nothing to say. */
#pragma once

#include "ui/pfo-session.h"

/* Inputs that failed, and the warnings of those that opened. */
GtkWidget *pfo_banner_new (PfoSession *session);

/* All of its messages in a dialog, dismissed warnings too. */
void pfo_banner_show_all (GtkWidget *owner, PfoSession *session);

/* The filters in force, as chips that remove them, and Back. */
GtkWidget *pfo_filter_bar_new (PfoSession *session);

/* The running job's progress, and Cancel. */
GtkWidget *pfo_work_bar_new (PfoSession *session);

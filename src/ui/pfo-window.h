/* One session's window: the header bar, the runs, the pages and the details. */
#pragma once

#include "ui/pfo-session.h"

#define PFO_TYPE_WINDOW (pfo_window_get_type ())
G_DECLARE_FINAL_TYPE (PfoWindow, pfo_window, PFO, WINDOW, AdwApplicationWindow)

PfoWindow *pfo_window_new (GtkApplication *application);
PfoSession *pfo_window_get_session (PfoWindow *self);

/* The page in front; NULL while the study is empty. */
GtkWidget *pfo_window_get_page (PfoWindow *self);

void pfo_window_show_page (PfoWindow *self, guint index);
void pfo_window_start_search (PfoWindow *self);

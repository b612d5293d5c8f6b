/* One session's window: the header bar, the runs, the pages and the details. */
#pragma once

#include "ui/pfo-pane.h"

#define PFO_TYPE_WINDOW (pfo_window_get_type ())
G_DECLARE_FINAL_TYPE (PfoWindow, pfo_window, PFO, WINDOW, AdwApplicationWindow)

PfoWindow *pfo_window_new (GtkApplication *application);
PfoSession *pfo_window_get_session (PfoWindow *self);

/* The page in front; NULL while the study is empty. */
GtkWidget *pfo_window_get_page (PfoWindow *self);

/* Goes to the page of `view`, and gives it the focus. */
void pfo_window_show_page (PfoWindow *self, const PfoViewType *view);
void pfo_window_start_search (PfoWindow *self);

/* Asks about the unsaved work of a process that has crashed, if there is any. */
void pfo_window_offer_recovery (PfoWindow *self);

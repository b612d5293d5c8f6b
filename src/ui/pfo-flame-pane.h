/* The flame graph of the "calls" view, with its breadcrumb and the share that the search finds. */
#pragma once

#include "ui/pfo-session.h"

#define PFO_TYPE_FLAME_PANE (pfo_flame_pane_get_type ())
G_DECLARE_FINAL_TYPE (PfoFlamePane, pfo_flame_pane, PFO, FLAME_PANE, AdwBin)

/* Zoom and orientation are kept in the session's request. */
GtkWidget *pfo_flame_pane_new (PfoSession *session);
void pfo_flame_pane_set_view (PfoFlamePane *self, PfoView *view);

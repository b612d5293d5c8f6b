/* Keeps a widget supplied with one view of a session. The view is built off the main thread, only while the widget is
 * mapped, and only when the study or the request has changed; a result that a newer request overtook is dropped. */
#pragma once

#include "ui/pfo-pane.h"

/* Adjusts a copy of the session's request before it is built; it may change the view. Setting `view` to NULL builds
 * nothing. */
typedef void (*PfoViewLoaderAdjustFunc) (GtkWidget *owner, PfoRequest *request);

/* Has a view, or an error for the user, or neither where there was nothing to build. */
typedef void (*PfoViewLoaderShowFunc) (GtkWidget *owner, PfoView *view, const GError *error);

typedef enum
{
  PFO_VIEW_LOADER_DEFAULT = 0, /* search, sort, selection and zoom cause no new view */
  PFO_VIEW_LOADER_SELECTION = 1 << 0,
  PFO_VIEW_LOADER_FOLD_NOISE = 1 << 1, /* a table of changes gets one row for all that is within noise */
} PfoViewLoaderFlags;

/* Has the boolean property "busy". */
#define PFO_TYPE_VIEW_LOADER (pfo_view_loader_get_type ())
G_DECLARE_FINAL_TYPE (PfoViewLoader, pfo_view_loader, PFO, VIEW_LOADER, GObject)

/* The loader belongs to `owner`, and stops when that is unmapped or destroyed. `adjust` may be NULL. */
PfoViewLoader *pfo_view_loader_attach (GtkWidget *owner, PfoSession *session, const PfoViewType *view,
                                       PfoViewLoaderFlags flags, PfoViewLoaderAdjustFunc adjust,
                                       PfoViewLoaderShowFunc show);

/* Makes it load another view from now on. */
void pfo_view_loader_set_view_type (PfoViewLoader *self, const PfoViewType *view);

/* Asks `adjust` again, after a change in something else that it reads. */
void pfo_view_loader_refresh (PfoViewLoader *self);

/* The view that was shown last, or NULL. */
PfoView *pfo_view_loader_get_view (PfoViewLoader *self);

/* Keeps a widget supplied with one view of a session. The view is built off the main thread, only while the widget is
 * mapped, and only when the study or the request has changed; a result that a newer request overtook is dropped. */
#pragma once

#include "ui/pfo-session.h"

/* Adjusts a copy of the session's request before it is built; it may change `view`. Setting `view` to NULL builds
 * nothing. */
typedef void (*PfoFeedAdjustFunc) (GtkWidget *owner, PfoRequest *request);

/* Has a view, or an error for the user, or neither where there was nothing to build. */
typedef void (*PfoFeedShowFunc) (GtkWidget *owner, PfoView *view, const GError *error);

typedef enum
{
  PFO_FEED_DEFAULT = 0, /* search, sort, selection and zoom cause no new view */
  PFO_FEED_SELECTION = 1 << 0,
} PfoFeedFlags;

/* Has the boolean property "busy". */
#define PFO_TYPE_FEED (pfo_feed_get_type ())
G_DECLARE_FINAL_TYPE (PfoFeed, pfo_feed, PFO, FEED, GObject)

/* The feed belongs to `owner`, and stops when that is unmapped or destroyed. `adjust` may be NULL. */
PfoFeed *pfo_feed_attach (GtkWidget *owner, PfoSession *session, const char *view, PfoFeedFlags flags,
                          PfoFeedAdjustFunc adjust, PfoFeedShowFunc show);

/* The view that was shown last, or NULL. */
PfoView *pfo_feed_get_view (PfoFeed *self);

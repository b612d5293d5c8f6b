/* The state of one window. Widgets do not know of each other: they change these parts and follow their properties.
 * Main thread only.
 *
 * Each of the first three is also a read-only property, for templates. The signals ask the window for something:
 *
 *   "toast" (const char *text)
 *   "open-details" ()
 */
#pragma once

#include "present/pfo-view.h"
#include "ui/state/pfo-navigation.h"
#include "ui/state/pfo-work.h"

#define PFO_TYPE_SESSION (pfo_session_get_type ())
G_DECLARE_FINAL_TYPE (PfoSession, pfo_session, PFO, SESSION, GObject)

struct _PfoSession
{
  GObject parent_instance;

  /* The same for the session's life. */
  PfoDocument *document;
  PfoNavigation *navigation;
  PfoWorkQueue *work;

  PfoContext *context; /* what its views share; a worker needs a reference */
  char *joined_key;    /* of the row that waits to be joined with another, or NULL */
};

PfoSession *pfo_session_new (void);

void pfo_session_renew_context (PfoSession *self);

/* Plain text. */
void pfo_session_toast (PfoSession *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

void pfo_session_open_details (PfoSession *self);

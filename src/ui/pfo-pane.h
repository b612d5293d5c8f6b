/* The base of every widget that shows part of a session. A template places one with
 *
 *   <binding name="session"><lookup name="session">PfoParent</lookup></binding>
 *
 * and reads the state through its read-only properties "document" and "navigation". Bind a property of the
 * template's own object in code: GTK 4.8 warns as it frees such a <binding>. */
#pragma once

#include <adwaita.h>

#include "present/views/pfo-views.h"
#include "ui/state/pfo-session.h"

#define PFO_TYPE_PANE (pfo_pane_get_type ())
G_DECLARE_DERIVABLE_TYPE (PfoPane, pfo_pane, PFO, PANE, AdwBin)

struct _PfoPaneClass
{
  AdwBinClass parent_class;

  /* Runs once, when the pane and those in its template have their session. The pane keeps that alive. */
  void (*attach) (PfoPane *self, PfoSession *session);
};

/* NULL until it is attached. */
PfoSession *pfo_pane_get_session (gpointer pane);

#define pfo_pane_new(type, session) ((gpointer) g_object_new ((type), "session", (session), NULL))

#define PFO_RESOURCE(path) "/io/github/perfolio/Perfolio/" path

/* Calls `callback (self)` on a signal of `source`, for as long as `self` lives. */
#define pfo_follow(self, source, signal, callback) \
  g_signal_connect_object ((source), (signal), G_CALLBACK (callback), (self), G_CONNECT_SWAPPED)

#include "present/deck/pfo-auto-deck.h"

#include <glib/gi18n.h>

#include "analysis/compare/pfo-compare.h"

/* With more runs than this beside the baseline, the comparison is shown once, for the run that it chooses. */
#define MAX_COMPARED_RUNS 5

typedef enum
{
  STOP_ALWAYS = 0,
  STOP_SEVERAL_RUNS = 1 << 0,
  STOP_SEVERAL_ROWS = 1 << 1, /* one module, or one thread, tells nothing */
  STOP_CHART = 1 << 2,
  STOP_NOT_SCALING = 1 << 3, /* a series of worker counts is told by its scaling, not by its differences */
  STOP_EACH_RUN = 1 << 4,
  STOP_DIFFERENTIAL = 1 << 5,
  STOP_READING = 1 << 6,
  STOP_TIMES = 1 << 7,
  STOP_NOT_LONG_SERIES = 1 << 8, /* left out of a meeting on three or more worker counts; two may be before and after */
} StopFlags;

static const struct
{
  const char *view;
  StopFlags flags;
} stops[] = {
  /* What came of the runs goes before where their time lies. */
  { "scaling", STOP_SEVERAL_RUNS },
  { "findings", STOP_ALWAYS },
  { "compare", STOP_SEVERAL_RUNS | STOP_EACH_RUN | STOP_NOT_LONG_SERIES },
  { "calls", STOP_SEVERAL_RUNS | STOP_NOT_SCALING | STOP_CHART | STOP_DIFFERENTIAL },
  { "differences", STOP_SEVERAL_RUNS | STOP_NOT_SCALING },
  { "functions", STOP_TIMES },
  { "loops", STOP_TIMES },
  { "modules", STOP_SEVERAL_ROWS | STOP_TIMES },
  { "categories", STOP_SEVERAL_ROWS | STOP_TIMES },
  { "calls", STOP_CHART },
  { "threads", STOP_SEVERAL_ROWS },
  { "runs", STOP_READING },
};

typedef struct
{
  PfoContext *context;
  const PfoStudy *study;
  const PfoJob *job;
  PfoRequest *request;
  GPtrArray *views;

} AutoDeck;

static gboolean
is_worth_showing (const PfoView *view, StopFlags flags)
{
  guint n_rows = 0;

  for (guint i = 0; i < view->table->n_rows && n_rows < 2; i++)
    n_rows += view->table->rows[i].kind != PFO_ROW_UNLISTED;
  return n_rows >= (flags & STOP_SEVERAL_ROWS ? 2 : 1) && (!(flags & STOP_CHART) || view->charts->len > 0);
}

static gboolean
visit (AutoDeck *deck, StopFlags flags, GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autoptr (PfoView) view = pfo_view_build (deck->context, deck->study, deck->request, deck->job, &failure);

  if (view != NULL && is_worth_showing (view, flags))
    g_ptr_array_add (deck->views, g_steal_pointer (&view));
  if (failure == NULL || g_error_matches (failure, PFO_ERROR, PFO_ERROR_NO_DATA))
    return TRUE;

  /* Most studies have no worker counts, and lack nothing for it. */
  if (g_error_matches (failure, PFO_ERROR, PFO_ERROR_USAGE) && !(flags & STOP_EACH_RUN))
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

static gboolean
has_view (const GPtrArray *views, const char *name)
{
  for (guint i = 0; i < views->len; i++)
    if (pfo_view_is (g_ptr_array_index (views, i), name))
      return TRUE;
  return FALSE;
}

static gboolean
visit_each_run (AutoDeck *deck, const PfoTable *overview, StopFlags flags, GError **error)
{
  guint n_before = deck->views->len;

  /* Left to itself, the view chooses the run that makes the best headline. */
  if (!visit (deck, flags, error))
    return FALSE;
  if (deck->request->run != NULL || overview->n_runs == 2 || overview->n_runs > MAX_COMPARED_RUNS + 1
      || has_view (deck->views, "scaling"))
    return TRUE;

  g_ptr_array_set_size (deck->views, (int) n_before);
  for (guint i = 0; i < overview->n_runs; i++)
    {
      if (overview->runs[i].is_baseline)
        continue;
      pfo_request_set (&deck->request->run, overview->runs[i].name);
      if (!visit (deck, flags, error))
        return FALSE;
    }
  pfo_request_set (&deck->request->run, NULL);
  return TRUE;
}

GPtrArray *
pfo_auto_deck_build (PfoContext *context, const PfoStudy *study, const PfoRequest *options, PfoAutoDeckLength length,
                     const PfoJob *job, GError **error)
{
  g_autoptr (PfoRequest) request = options != NULL ? pfo_request_copy (options) : pfo_request_new (NULL);
  g_autoptr (GPtrArray) views = g_ptr_array_new_with_free_func ((GDestroyNotify) pfo_view_unref);
  g_autoptr (PfoContext) shared = pfo_context_ref_or_new (context);
  AutoDeck deck = { shared, study, job, request, views };

  pfo_request_set (&request->search, NULL);
  pfo_request_set (&request->selection, NULL);
  pfo_request_set (&request->view, "overview");

  PfoView *overview = pfo_view_build (shared, study, request, job, error);

  if (overview == NULL)
    return NULL;
  g_ptr_array_add (views, overview);

  gboolean shows_times = pfo_scope_is_told_in_seconds (overview->table->matching->scope);

  for (guint i = 0; i < G_N_ELEMENTS (stops); i++)
    {
      StopFlags flags = stops[i].flags;

      if ((flags & STOP_SEVERAL_RUNS && overview->table->n_runs < 2)
          || (flags & STOP_READING && length == PFO_AUTO_DECK_BRIEF)
          || (flags & STOP_NOT_SCALING && has_view (views, "scaling"))
          || (flags & STOP_NOT_LONG_SERIES && length == PFO_AUTO_DECK_BRIEF && overview->table->n_runs > 2
              && has_view (views, "scaling")))
        continue;
      pfo_request_set (&request->view, stops[i].view);
      pfo_request_set (&request->metric, flags & STOP_TIMES && shows_times ? "seconds" : NULL);
      request->differential = (flags & STOP_DIFFERENTIAL) != 0;
      if (!pfo_job_report (job, (double) i / G_N_ELEMENTS (stops), _ ("Building views"), error)
          || !(flags & STOP_EACH_RUN ? visit_each_run (&deck, overview->table, flags, error)
                                     : visit (&deck, flags, error)))
        return NULL;
    }
  return g_steal_pointer (&views);
}

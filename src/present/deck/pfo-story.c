#include "present/deck/pfo-story.h"

#include <glib/gi18n.h>

#include "analysis/compare/pfo-compare-ranking.h"
#include "analysis/history/pfo-series.h"
#include "analysis/scaling/pfo-scaling.h"
#include "present/deck/pfo-story-titles.h"
#include "present/source/pfo-source-listing.h"
#include "present/views/pfo-views.h"

/* With more runs than this beside the baseline, a report compares only the one that the view chooses. */
#define MAX_COMPARED_RUNS 5
#define MAX_MIDDLE_SLIDES 3

static const struct
{
  const char *id, *topic;
} parts[] = {
  [PFO_DECK_PART_RESULT] = { "result", N_ ("The result") },
  [PFO_DECK_PART_ORIGIN] = { "origin", N_ ("Where it comes from") },
  [PFO_DECK_PART_CAUSE] = { "cause", N_ ("The code behind it") },
  [PFO_DECK_PART_CERTAINTY] = { "certainty", N_ ("How sure it is") },
  [PFO_DECK_PART_NEXT] = { "next", N_ ("What to do next") },
  [PFO_DECK_PART_APPENDIX] = { "appendix", N_ ("Appendix") },
};

typedef struct
{
  PfoContext *context;
  const PfoStudy *study;
  const PfoJob *job;
  PfoRequest *request;
  GPtrArray *types;  /* those with a part, by part and rank */
  GPtrArray *views;  /* the overview first */
  PfoDeckFlags kind; /* the flag that keeps a view out of this story */
} Story;

static void
story_clear (Story *self)
{
  g_clear_pointer (&self->request, pfo_request_free);
  g_clear_pointer (&self->types, g_ptr_array_unref);
  g_clear_pointer (&self->views, g_ptr_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Story, story_clear)

static int
compare_roles (gconstpointer a, gconstpointer b)
{
  const PfoDeckRole *first = &(*(const PfoViewType *const *) a)->deck,
                    *second = &(*(const PfoViewType *const *) b)->deck;

  return first->part != second->part ? (int) first->part - (int) second->part : (int) first->rank - (int) second->rank;
}

static gboolean
story_begin (Story *self, const PfoRequest *options, gboolean for_slides, GError **error)
{
  PfoScaling scaling;

  self->types = g_ptr_array_new ();
  for (const PfoViewType *const *type = pfo_view_types; *type != NULL; type++)
    if ((*type)->deck.part != PFO_DECK_PART_NONE
        && !((*type)->deck.flags & (for_slides ? PFO_DECK_ONLY_TO_READ : PFO_DECK_ONLY_TO_SHOW)))
      g_ptr_array_add (self->types, (gpointer) *type);
  g_ptr_array_sort (self->types, compare_roles);

  self->views = g_ptr_array_new_with_free_func ((GDestroyNotify) pfo_view_unref);
  self->request = options != NULL ? pfo_request_copy (options) : pfo_request_new (NULL);
  self->request->automatic = TRUE;
  self->request->in_story = for_slides;
  pfo_request_set (&self->request->search, NULL);
  pfo_request_set (&self->request->selection, NULL);
  pfo_request_set_view (self->request, &pfo_overview_view);

  PfoView *overview = pfo_view_build (self->context, self->study, self->request, self->job, error);

  if (overview == NULL)
    return FALSE;
  g_ptr_array_add (self->views, overview);

  const PfoScope *scope = overview->table->matching->scope;

  self->kind = scope->n_runs == 1                                               ? PFO_DECK_NOT_ALONE
               : pfo_scaling_init (&scaling, scope, PFO_TIME_AUTO, FALSE, NULL) ? PFO_DECK_NOT_IN_SERIES
                                                                                : PFO_DECK_NOT_FOR_CHANGES;
  for (guint i = self->types->len; i-- > 0;)
    if ((((const PfoViewType *) self->types->pdata[i])->deck.flags & PFO_DECK_IN_HISTORY)
        && !pfo_history_is_series (scope))
      g_ptr_array_remove_index (self->types, i);
  if (self->request->metric == NULL && pfo_scope_is_told_in_seconds (scope))
    pfo_request_set (&self->request->metric, "seconds");
  return TRUE;
}

static gboolean
has_content (const PfoView *view)
{
  const PfoSourceListing *listing = pfo_view_get_listing (view);

  if (listing != NULL)
    return listing->has_text;
  if (view->table->n_rows == 0)
    return view->headline != NULL && view->charts->len > 0 && !pfo_chart_spec_is_empty (view->charts->pdata[0]);
  return view->table->rows[0].kind != PFO_ROW_UNLISTED;
}

/* Sets `view` to NULL where the runs cannot fill it, which is no error: most studies lack something. */
static gboolean
visit (Story *self, const PfoViewType *type, PfoView **view, GError **error)
{
  g_autoptr (GError) failure = NULL;

  *view = g_ptr_array_index (self->views, 0);
  if (type == (*view)->type)
    return TRUE;
  pfo_request_set_view (self->request, type);
  *view = pfo_view_build (self->context, self->study, self->request, self->job, &failure);
  if (*view != NULL && !has_content (*view))
    g_clear_pointer (view, pfo_view_unref);
  if (*view != NULL)
    g_ptr_array_add (self->views, *view);
  if (failure == NULL || g_error_matches (failure, PFO_ERROR, PFO_ERROR_NO_DATA)
      || g_error_matches (failure, PFO_ERROR, PFO_ERROR_USAGE))
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

static gboolean
report_progress (const Story *self, guint index, GError **error)
{
  return pfo_job_report (self->job, (double) index / self->types->len, _ ("Building views"), error);
}

/* Slides that could be told, by part, the best first. */
typedef struct
{
  GPtrArray *slides[G_N_ELEMENTS (parts)];
  const PfoChartSpec *changes; /* the waterfall of the functions, once it is among them */
  gboolean is_of_step;         /* the story has turned to the two runs around a step of a history */
} Candidates;

static void
candidates_clear (Candidates *candidates)
{
  for (guint part = 0; part < G_N_ELEMENTS (parts); part++)
    g_clear_pointer (&candidates->slides[part], g_ptr_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Candidates, candidates_clear)

/* Takes `slide`. A conclusion is told once, and so is a chart within one part. */
static void
offer (Candidates *candidates, PfoDeckPart part, PfoDeckSlide *slide)
{
  gboolean is_extra = slide->chart != NULL && slide->chart->deck_part != PFO_DECK_PART_NONE;
  g_autofree char *chart = is_extra ? g_strdup_printf ("%d", slide->chart->kind) : NULL;

  slide->id = g_strjoin (":", parts[part].id, slide->view->type->name, chart, NULL);
  slide->is_appendix = part == PFO_DECK_PART_APPENDIX;
  pfo_request_set (&slide->topic, _ (parts[part].topic));
  if (slide->is_appendix)
    {
      pfo_request_set (&slide->title, slide->view->title);
      pfo_request_set (&slide->conclusion, slide->view->title);
      g_clear_pointer (&slide->subtitle, g_free);
    }
  for (guint other = 0; other < G_N_ELEMENTS (parts); other++)
    for (guint i = 0; i < candidates->slides[other]->len; i++)
      if (g_str_equal (pfo_deck_slide (candidates->slides[other], i)->title, slide->title)
          || g_str_equal (pfo_deck_slide (candidates->slides[other], i)->id, slide->id))
        {
          pfo_deck_slide_free (slide);
          return;
        }
  g_ptr_array_add (candidates->slides[part], slide);
}

static void
offer_chart (Candidates *candidates, PfoDeckPart part, PfoView *view, const PfoChartSpec *chart)
{
  g_autoptr (PfoDeckSlide) slide = pfo_deck_slide_new_chart (view, chart);

  if (pfo_story_retitle (slide, candidates->changes, candidates->is_of_step))
    offer (candidates, part, g_steal_pointer (&slide));
  if (chart->kind == PFO_CHART_WATERFALL && (view->type->flags & PFO_VIEW_CHANGES))
    candidates->changes = chart;
}

static void
offer_view (Candidates *candidates, PfoView *view)
{
  PfoDeckPart part = view->type->deck.part;
  const GPtrArray *appendix = candidates->slides[PFO_DECK_PART_APPENDIX];
  const PfoDeckRole *last = appendix->len > 0 ? &pfo_deck_slide (appendix, appendix->len - 1)->view->type->deck : NULL;

  if (((view->type->deck.flags & PFO_DECK_IF_HEADED) && view->headline == NULL)
      || (last != NULL && last->part == part && part == PFO_DECK_PART_APPENDIX && last->rank == view->type->deck.rank))
    return;
  if (part == PFO_DECK_PART_APPENDIX || (view->type->flags & PFO_VIEW_SENTENCES))
    {
      offer (candidates, part, pfo_deck_slide_new_table (view));
      return;
    }
  for (guint i = 0; i < view->charts->len; i++)
    {
      const PfoChartSpec *chart = g_ptr_array_index (view->charts, i);

      if (!pfo_chart_spec_is_empty (chart) && (chart->conclusion != NULL || (i == 0 && view->headline != NULL))
          && (i == 0 || chart->deck_part != PFO_DECK_PART_NONE))
        offer_chart (candidates, i == 0 ? part : chart->deck_part, view, chart);
    }
}

/* The origin and the cause take turns, so that each gets its best slide. */
static void
choose (Candidates *candidates, GPtrArray *deck)
{
  guint counts[G_N_ELEMENTS (parts)] = { [PFO_DECK_PART_RESULT] = 1,
                                         [PFO_DECK_PART_CERTAINTY] = 1,
                                         [PFO_DECK_PART_NEXT] = 1,
                                         [PFO_DECK_PART_APPENDIX] = G_MAXUINT };

  for (guint turn = 0, n_middle = 0; turn < 2 * MAX_MIDDLE_SLIDES && n_middle < MAX_MIDDLE_SLIDES; turn++)
    {
      PfoDeckPart part = turn % 2 == 0 ? PFO_DECK_PART_ORIGIN : PFO_DECK_PART_CAUSE;

      if (counts[part] < candidates->slides[part]->len)
        {
          counts[part]++;
          n_middle++;
        }
    }
  for (guint part = 0; part < G_N_ELEMENTS (parts); part++)
    for (guint i = 0, first = deck->len; i < counts[part] && candidates->slides[part]->len > 0; i++)
      {
        PfoDeckSlide *slide = g_ptr_array_steal_index (candidates->slides[part], 0);

        g_ptr_array_insert (deck, (slide->view->type->deck.flags & PFO_DECK_OPENS_PART) ? (int) first : -1, slide);
      }
}

static void
narrow_to_link (Story *self, const PfoRequest *link)
{
  g_strfreev (self->request->runs);
  self->request->runs = g_strdupv (link->runs);
  pfo_request_set (&self->request->baseline, link->baseline);
  pfo_request_set (&self->request->run, link->run);
}

/* Where the totals tell no run from the others, the story is of the one that the findings single out. */
static gboolean
follow_findings (Story *self, GError **error)
{
  const PfoMatching *matching = ((const PfoView *) g_ptr_array_index (self->views, 0))->table->matching;
  const PfoScope *scope = matching->scope;
  PfoView *findings = NULL;

  if (self->request->run == NULL && scope->n_runs > 2 && pfo_rank_runs (matching, self->request->basis).all_but_equal
      && !visit (self, &pfo_findings_view, &findings, error))
    return FALSE;
  for (guint i = 0; findings != NULL && i < findings->links->len && self->request->run == NULL; i++)
    {
      const PfoRequest *link = g_ptr_array_index (findings->links, i);

      if (link != NULL && g_strcmp0 (link->run, scope->runs[scope->baseline].name) != 0)
        pfo_request_set (&self->request->run, link->run);
    }
  return TRUE;
}

/* The slides that follow the changes are about the same run. */
static void
keep_run (Story *self, const PfoTable *table)
{
  for (guint run = 0; run < table->n_runs; run++)
    if (table->runs[run].is_focus)
      pfo_request_set (&self->request->run, table->runs[run].name);
}

/* Only where some loop changed beyond noise. */
static gboolean
offer_loops (Story *self, Candidates *candidates, const PfoViewType *type, GError **error)
{
  PfoGrouping by = self->request->by;
  PfoView *view;

  self->request->by = PFO_BY_LOOP;
  if (!visit (self, type, &view, error))
    return FALSE;
  self->request->by = by;
  if (view != NULL && view->charts->len > 0 && ((const PfoChartSpec *) view->charts->pdata[0])->has_focus)
    offer (candidates, PFO_DECK_PART_CAUSE, pfo_deck_slide_new_chart (view, view->charts->pdata[0]));
  return TRUE;
}

static gboolean
offer_type (Story *self, Candidates *candidates, const PfoViewType *type, GError **error)
{
  gboolean plays = !(type->deck.flags & self->kind);
  gboolean gives_table = (type->deck.flags & PFO_DECK_WITH_TABLE)
                         && candidates->slides[PFO_DECK_PART_APPENDIX]->len == 0
                         && (plays || !(type->flags & PFO_VIEW_CHANGES));
  PfoView *view = NULL;

  if (plays && (type->flags & PFO_VIEW_CHANGES) && !follow_findings (self, error))
    return FALSE;
  if ((plays || gives_table) && !visit (self, type, &view, error))
    return FALSE;
  if (view != NULL && (type->flags & PFO_VIEW_CHANGES))
    keep_run (self, view->table);
  if (view != NULL && plays)
    offer_view (candidates, view);
  if (view != NULL && gives_table)
    offer (candidates, PFO_DECK_PART_APPENDIX, pfo_deck_slide_new_table (view));
  if (view != NULL && (type->deck.flags & PFO_DECK_IN_HISTORY) && view->links->len > 0)
    {
      narrow_to_link (self, view->links->pdata[0]);
      candidates->is_of_step = TRUE;
    }
  return TRUE;
}

/* Without source to show, the loops that changed stand in for it. */
static gboolean
offer_stand_ins (Story *self, Candidates *candidates, GError **error)
{
  const GPtrArray *causes = candidates->slides[PFO_DECK_PART_CAUSE];

  for (guint i = 0;
       i < self->types->len && (causes->len == 0 || pfo_view_get_listing (pfo_deck_slide (causes, 0)->view) == NULL);
       i++)
    {
      const PfoViewType *type = g_ptr_array_index (self->types, i);

      if ((type->deck.flags & PFO_DECK_ALSO_BY_LOOP) && !(type->deck.flags & self->kind)
          && !offer_loops (self, candidates, type, error))
        return FALSE;
    }
  return TRUE;
}

GPtrArray *
pfo_story_tell (PfoContext *context, const PfoStudy *study, const PfoRequest *options, const PfoJob *job,
                GError **error)
{
  g_auto (Story) self = { context, study, job };
  g_auto (Candidates) candidates = { 0 };

  if (!story_begin (&self, options, TRUE, error))
    return NULL;
  for (guint part = 0; part < G_N_ELEMENTS (parts); part++)
    candidates.slides[part] = pfo_deck_new ();
  self.request->differential = self.kind == PFO_DECK_NOT_FOR_CHANGES;
  for (guint i = 0; i < self.types->len; i++)
    if (!report_progress (&self, i, error) || !offer_type (&self, &candidates, self.types->pdata[i], error))
      return NULL;
  if (!offer_stand_ins (&self, &candidates, error))
    return NULL;

  GPtrArray *deck = pfo_deck_new ();

  g_ptr_array_add (deck, pfo_deck_slide_new_cover (g_ptr_array_index (self.views, 0), study));
  pfo_deck_slide (deck, 0)->id = g_strdup ("cover");
  choose (&candidates, deck);
  return deck;
}

static gboolean
visit_each_run (Story *self, const PfoViewType *type, GError **error)
{
  const PfoTable *table = ((const PfoView *) g_ptr_array_index (self->views, 0))->table;
  PfoView *view;

  if (self->request->run != NULL || table->n_runs == 2 || table->n_runs > MAX_COMPARED_RUNS + 1
      || self->kind != PFO_DECK_NOT_FOR_CHANGES)
    return visit (self, type, &view, error);
  for (guint run = 0; run < table->n_runs; run++)
    {
      pfo_request_set (&self->request->run, table->runs[run].name);
      if (!table->runs[run].is_baseline && !visit (self, type, &view, error))
        return FALSE;
    }
  pfo_request_set (&self->request->run, NULL);
  return TRUE;
}

GPtrArray *
pfo_story_list_views (PfoContext *context, const PfoStudy *study, const PfoRequest *options, const PfoJob *job,
                      GError **error)
{
  g_auto (Story) self = { context, study, job };

  if (!story_begin (&self, options, FALSE, error))
    return NULL;
  for (guint i = 0; i < self.types->len; i++)
    {
      const PfoViewType *type = g_ptr_array_index (self.types, i);
      PfoView *view = NULL;

      if (type->deck.part == PFO_DECK_PART_APPENDIX && (type->deck.flags & self.kind))
        continue;
      self.request->differential = self.kind == PFO_DECK_NOT_FOR_CHANGES;
      if (!report_progress (&self, i, error)
          || !(type->flags & PFO_VIEW_CHANGES ? visit_each_run (&self, type, error)
                                              : visit (&self, type, &view, error)))
        return NULL;
      /* A graph of the differences does not show where one run spends its time. */
      self.request->differential = FALSE;
      if (view != NULL && view->charts->len > 0
          && ((const PfoChartSpec *) g_ptr_array_index (view->charts, 0))->is_differential
          && !visit (&self, type, &view, error))
        return NULL;
    }
  return g_steal_pointer (&self.views);
}

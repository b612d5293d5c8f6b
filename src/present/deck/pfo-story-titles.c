#include "present/deck/pfo-story-titles.h"

#include <glib/gi18n.h>

#include "analysis/compare/pfo-compare-ranking.h"
#include "present/charts/pfo-cost-charts.h"
#include "present/source/pfo-source-listing.h"
#include "present/wording/pfo-format.h"
#include "present/wording/pfo-results.h"
#include "symbols/pfo-symbol.h"

#define frame_at(spec, i) (&g_array_index ((spec)->frames, PfoFlameFrame, (i)))

/* Takes `title`. */
static gboolean
set_title (PfoDeckSlide *slide, char *title)
{
  pfo_request_set (&slide->conclusion, title);
  g_free (slide->title);
  slide->title = title;
  return TRUE;
}

/* Where the totals are within noise, a headline turns to the functions. This chart shows the totals. */
static void
retitle_totals (PfoDeckSlide *slide)
{
  const PfoMatching *matching = slide->view->table->matching;
  PfoBasis basis = slide->view->request->basis;
  PfoGate gate;

  if (!pfo_basis_resolve (matching->scope, &basis, NULL) || basis == PFO_BASIS_SHARE
      || pfo_gate_check_recorded (&gate, matching, basis))
    return;

  PfoRanking ranking = pfo_rank_runs (matching, basis);
  char *title = pfo_result_of_ranking (matching->scope, &ranking, basis);

  set_title (slide, title != NULL ? title : pfo_result_of_whole (matching->scope, ranking.focus, basis));
}

/* Whether a frame's name helps to find the call in the source. */
static gboolean
names_caller (const PfoFlameFrame *frame, const PfoFlameFrame *callee)
{
  return frame->name != NULL && g_strcmp0 (frame->key, callee->key) != 0 && !pfo_symbol_is_unresolved (frame->name);
}

static const PfoFlameFrame *
find_caller (const PfoChartSpec *flame)
{
  const PfoFlameFrame *focus = frame_at (flame, flame->focus);

  for (guint32 i = focus->parent; i != PFO_CHART_NONE; i = frame_at (flame, i)->parent)
    if (names_caller (frame_at (flame, i), focus))
      return frame_at (flame, i);
  return NULL;
}

/* In a bottom-up graph: the first real function through which most of the focus is reached. */
static const PfoFlameFrame *
find_main_caller (const PfoChartSpec *flame)
{
  const PfoFlameFrame *focus = frame_at (flame, flame->focus), *found = NULL;

  for (guint32 i = focus->first_child; i != PFO_CHART_NONE && (found == NULL || found->is_inlined);)
    {
      const PfoFlameFrame *frame = frame_at (flame, i);
      gboolean holds_most = frame->value > focus->value / 2;

      found = holds_most && names_caller (frame, focus) ? frame : found;
      i = holds_most ? frame->first_child : frame->next_sibling;
    }
  return found;
}

/* A function with one path has the figure of that path, so the title gives the caller instead. */
static gboolean
retitle_flame (PfoDeckSlide *slide)
{
  const PfoChartSpec *flame = slide->chart;
  gboolean is_bottom_up = slide->view->table->is_bottom_up;

  if (!flame->has_focus)
    return FALSE;

  const PfoFlameFrame *focus = frame_at (flame, flame->focus);
  const PfoFlameFrame *caller = is_bottom_up ? find_main_caller (flame) : find_caller (flame);

  /* A root in another module is the code that starts the program. */
  if (caller == NULL || (caller->parent == PFO_CHART_NONE && g_strcmp0 (caller->module, focus->module) != 0))
    return FALSE;

  g_autofree char *name = pfo_name_dup_short (focus->name);
  g_autofree char *through = pfo_name_dup_short (caller->name);
  /* Translators: a function and its caller. */
  const char *format = is_bottom_up              ? _ ("%1$s is mostly reached through %2$s")
                       : !flame->is_differential ? _ ("The hottest path leads through %2$s to %1$s")
                       : fmax (focus->value, 0) > fmax (focus->baseline, 0)
                           ? _ ("The call path that adds most leads through %2$s to %1$s")
                           : _ ("The call path that saves most leads through %2$s to %1$s");

  return set_title (slide, g_strdup_printf (format, name, through));
}

/* The function's change, where the waterfall shows it as real; else 0. */
static double
find_step (const PfoChartSpec *changes, const char *function)
{
  for (guint i = 0; i < changes->items->len; i++)
    {
      const PfoChartItem *step = &g_array_index (changes->items, PfoChartItem, i);

      if (step->paint.kind == PFO_PAINT_DEFAULT
          && g_strcmp0 (g_array_index (changes->rows, PfoChartRow, step->row).symbol, function) == 0)
        return step->value;
    }
  return 0;
}

/* A function that the waterfall does not single out is no part of the story. */
static gboolean
retitle_source (PfoDeckSlide *slide, const PfoChartSpec *changes, gboolean is_of_step)
{
  const PfoSourceListing *listing = slide->chart->listing;
  double step = changes != NULL ? find_step (changes, listing->changed) : 0;

  if (step == 0)
    return FALSE;

  PfoFigure told = pfo_format_with (fabs (step), listing->change_unit, .step = listing->time_step, .is_brief = TRUE);

  return (!is_of_step && strstr (slide->title, told.text) == NULL) || set_title (slide, g_strdup (listing->gist));
}

gboolean
pfo_story_retitle (PfoDeckSlide *slide, const PfoChartSpec *changes, gboolean is_of_step)
{
  /* The step was told in medians of many runs. Its pair says why its figure differs, and its line gives no third. */
  if (is_of_step && slide->chart->kind == PFO_CHART_WATERFALL)
    /* Translators: a sentence such as "From a to b, hash adds 70 ms". */
    return set_title (slide, g_strdup_printf (_ ("%s (these two runs alone)"), slide->title));
  if (slide->chart->kind == PFO_CHART_FLAME)
    return retitle_flame (slide);
  if (slide->chart->kind == PFO_CHART_SOURCE && (changes != NULL || slide->chart->listing->n_sides > 1))
    return retitle_source (slide, changes, is_of_step);
  if (slide->chart->shows_totals)
    retitle_totals (slide);
  return TRUE;
}

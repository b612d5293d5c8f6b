#include "analysis/history/pfo-history.h"

#include <glib/gi18n.h>

#include "analysis/compare/pfo-statistics.h"
#include "analysis/pfo-activity.h"

/* The functions that are followed: the heaviest of those that reach this part of some run. */
#define LEAST_SHARE 0.005
#define MAX_FOLLOWED 100

/* In percent. A step of the whole run may be the machine's, so only a large one is told. */
#define LEAST_WHOLE_STEP 5

/* Wall time follows the machine's load where this part of the runs waited for a free processor for this part of their
 * time. */
#define BUSY_RUNS 0.25
#define BUSY_WAITING 0.1

static guint64
get_commit_time (const PfoScope *scope, guint run)
{
  return pfo_scope_first_repeat (scope, run)->data->execution.commit_time;
}

static int
compare_commits (gconstpointer a, gconstpointer b, gpointer scope)
{
  guint64 x = get_commit_time (scope, *(const guint *) a), y = get_commit_time (scope, *(const guint *) b);

  return (x > y) - (x < y);
}

static gboolean
put_in_order (PfoHistory *history, gboolean by_commit, GError **error)
{
  const PfoScope *scope = history->scope;
  g_autoptr (GArray) order = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint run = 0; run < scope->n_runs; run++)
    {
      if (by_commit && get_commit_time (scope, run) == 0)
        {
          g_set_error (error, PFO_ERROR, PFO_ERROR_USAGE,
                       _ ("%s was not recorded in a git checkout, so the runs cannot be ordered by commit."),
                       scope->runs[run].name);
          return FALSE;
        }
      g_array_append_val (order, run);
    }
  if (by_commit)
    g_array_sort_with_data (order, compare_commits, (gpointer) scope);
  history->order = g_array_steal (order, NULL);
  history->points = g_new (guint, scope->n_runs);
  for (guint i = 0; i < scope->n_runs; i++)
    if (pfo_scope_count_failures (scope, history->order[i]) == 0)
      history->points[history->n_points++] = history->order[i];
  if (history->n_points >= PFO_HISTORY_LEAST_RUNS)
    return TRUE;
  g_set_error (
      error, PFO_ERROR, PFO_ERROR_NO_DATA,
      ngettext ("A step needs three runs before it and three after, and there is %u usable run. Open a folder with "
                "one recording for each commit or night; for fewer runs, use Compare.",
                "A step needs three runs before it and three after, and there are %u usable runs. Open a folder with "
                "one recording for each commit or night; for fewer runs, use Compare.",
                history->n_points),
      history->n_points);
  return FALSE;
}

static const PfoCosts *
get_costs (const PfoHistory *history, guint point)
{
  return g_ptr_array_index (history->costs, history->points[point]);
}

static int
compare_peaks (gconstpointer a, gconstpointer b, gpointer peaks)
{
  double x = ((const double *) peaks)[*(const guint32 *) a], y = ((const double *) peaks)[*(const guint32 *) b];

  return (x < y) - (x > y);
}

static GArray *
choose_followed (const PfoHistory *history, guint n_groups)
{
  GArray *groups = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autofree double *peaks = g_new0 (double, n_groups + 1);

  for (guint i = 0; i < history->n_points; i++)
    for (guint32 group = 0; group < n_groups; group++)
      peaks[group] = fmax (peaks[group], get_costs (history, i)->means[group]);
  for (guint32 group = 0; group < n_groups; group++)
    if (peaks[group] >= LEAST_SHARE * history->whole)
      g_array_append_val (groups, group);
  g_array_sort_with_data (groups, compare_peaks, peaks);
  return g_array_set_size (groups, MIN (groups->len, MAX_FOLLOWED));
}

static GArray *
find_function_steps (const PfoHistory *history, guint n_groups)
{
  g_autoptr (GArray) groups = choose_followed (history, history->basis != PFO_BASIS_SHARE ? n_groups : 0);
  g_autoptr (GPtrArray) series = g_ptr_array_new_with_free_func (g_free);

  for (guint s = 0; s < groups->len; s++)
    {
      double *costs = g_new (double, history->n_points);

      for (guint i = 0; i < history->n_points; i++)
        costs[i] = fmax (get_costs (history, i)->means[g_array_index (groups, guint32, s)], 0);
      g_ptr_array_add (series, costs);
    }

  GArray *steps =
      pfo_steps_find ((const double *const *) series->pdata, series->len, history->n_points, history->whole);

  for (guint i = 0; i < steps->len; i++)
    g_array_index (steps, PfoStep, i).series =
        g_array_index (groups, guint32, g_array_index (steps, PfoStep, i).series);
  return steps;
}

static gboolean
was_busy (const PfoHistory *history)
{
  guint n_busy = 0;
  PfoWaiting waiting;

  for (guint i = 0; i < history->n_points; i++)
    n_busy += pfo_activity_get_mean_waiting (history->scope, history->points[i], &waiting)
              && waiting.preempted > BUSY_WAITING * waiting.workers;
  return n_busy >= BUSY_RUNS * history->n_points;
}

static double *
list_wholes (const PfoHistory *history, gboolean by_elapsed, double *median)
{
  double *wholes = g_new (double, history->n_points);

  for (guint i = 0; i < history->n_points; i++)
    wholes[i] = by_elapsed ? history->scope->runs[history->points[i]].elapsed : get_costs (history, i)->total;

  g_autofree double *sorted = g_memdup2 (wholes, history->n_points * sizeof (double));

  *median = pfo_median (sorted, history->n_points);
  return wholes;
}

double
pfo_history_get_stake (const PfoHistory *history, const PfoStep *step)
{
  return (step->after - step->before)
         / (step->series == PFO_NONE && history->by_elapsed ? history->elapsed : history->whole) * 100;
}

static gboolean
is_explained (const PfoHistory *history, const PfoStep *whole)
{
  double explained = 0;

  for (guint i = 0; i < history->steps->len; i++)
    {
      const PfoStep *step = pfo_history_step (history, i);

      if (step->series != PFO_NONE && step->earliest <= whole->latest + 1 && whole->earliest <= step->latest + 1)
        explained += pfo_history_get_stake (history, step);
    }
  return explained / pfo_history_get_stake (history, whole) > 1.0 / 3;
}

static void
add_whole_steps (PfoHistory *history, const double *wholes, double median)
{
  g_autoptr (GArray) steps = pfo_steps_find (&wholes, 1, history->n_points, median);

  for (guint i = 0; i < steps->len; i++)
    {
      PfoStep step = g_array_index (steps, PfoStep, i);

      step.series = PFO_NONE;
      if (fabs (pfo_history_get_stake (history, &step)) >= LEAST_WHOLE_STEP && !is_explained (history, &step))
        g_array_append_val (history->steps, step);
    }
}

static int
compare_stakes (gconstpointer a, gconstpointer b, gpointer history)
{
  double x = fabs (pfo_history_get_stake (history, a)), y = fabs (pfo_history_get_stake (history, b));

  return (x < y) - (x > y);
}

PfoHistory *
pfo_history_new (const PfoMatching *matching, PfoBasis basis, gboolean by_commit, GError **error)
{
  const PfoScope *scope = matching->scope;
  g_autoptr (PfoHistory) history =
      g_memdup2 (&(PfoHistory){ matching, scope, basis, 2 * pfo_scope_count_commits (scope) > scope->n_runs },
                 sizeof (PfoHistory));
  g_autoptr (PfoBuckets) functions = pfo_buckets_new_by (matching, PFO_BY_FUNCTION, NULL);

  if (!put_in_order (history, by_commit, error) || !pfo_basis_resolve (scope, &history->basis, error))
    return NULL;
  history->by_elapsed = TRUE;
  for (guint i = 0; i < history->n_points; i++)
    history->by_elapsed &= scope->runs[history->points[i]].elapsed > 0;
  if (history->basis == PFO_BASIS_SHARE && !history->by_elapsed)
    {
      g_set_error_literal (error, PFO_ERROR, PFO_ERROR_NO_DATA,
                           _ ("Shares cannot tell when a function became slower. A history needs runs with seconds or "
                              "wall times, or with counts of the same event."));
      return NULL;
    }
  history->was_busy = history->by_elapsed && history->basis != PFO_BASIS_SHARE && was_busy (history);
  history->by_elapsed &= !history->was_busy;
  history->costs = g_ptr_array_new_with_free_func ((GDestroyNotify) pfo_costs_free);
  for (guint run = 0; run < scope->n_runs; run++)
    g_ptr_array_add (history->costs, pfo_costs_new (functions, run, history->basis));

  g_autofree double *totals = list_wholes (history, FALSE, &history->whole);
  g_autofree double *times = history->by_elapsed ? list_wholes (history, TRUE, &history->elapsed) : NULL;

  history->steps = find_function_steps (history, functions->n);
  add_whole_steps (history, times != NULL ? times : totals, times != NULL ? history->elapsed : history->whole);
  g_array_sort_with_data (history->steps, compare_stakes, history);
  return g_steal_pointer (&history);
}

PfoHistory *
pfo_history_new_of_series (const PfoMatching *matching, PfoBasis basis)
{
  if (!pfo_history_is_series (matching->scope))
    return NULL;
  return pfo_history_new (matching, basis, pfo_history_can_order_by_commit (matching->scope), NULL);
}

void
pfo_history_free (PfoHistory *history)
{
  g_free (history->order);
  g_free (history->points);
  g_clear_pointer (&history->costs, g_ptr_array_unref);
  g_clear_pointer (&history->steps, g_array_unref);
  g_free (history);
}

const PfoLineCause *
pfo_history_find_line (const PfoHistory *history, const PfoStep *step, PfoLineCause *line)
{
  if (step->series == PFO_NONE)
    return NULL;
  *line = pfo_line_find_cause (history->matching, step->series, history->points[step->at - 1],
                               history->points[step->at], history->basis);
  /* Two runs alone may be unlucky enough to go against the step. */
  return line->kind == PFO_CAUSE_LINE && !line->is_one_sided && line->whole.delta * (step->after - step->before) > 0
             ? line
             : NULL;
}

const PfoStep *
pfo_history_get_main_step (const PfoHistory *history)
{
  for (guint i = 0; i < history->steps->len; i++)
    if (pfo_history_step (history, i)->is_confirmed)
      return pfo_history_step (history, i);
  return NULL;
}

gboolean
pfo_history_is_out_of_order (const PfoHistory *history)
{
  for (guint i = 1; i < history->scope->n_runs; i++)
    if (get_commit_time (history->scope, history->order[i]) != 0
        && compare_commits (&history->order[i - 1], &history->order[i], (gpointer) history->scope) > 0)
      return TRUE;
  return FALSE;
}

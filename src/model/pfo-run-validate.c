/* What every later layer may take for granted about a run, whichever reader or file it came from. */
#include "model/pfo-run-private.h"

#include <glib/gi18n.h>

#include "base/pfo-parallel.h"
#include "model/pfo-limits.h"

/* Fails the enclosing function unless `condition` holds for each `item`, the entry of `array` at index `i`. */
#define REQUIRE_EACH(Type, array, condition)                \
  for (guint i = 0; i < (array)->len; i++)                  \
    {                                                       \
      const Type *item = &g_array_index ((array), Type, i); \
                                                            \
      if (!(condition))                                     \
        return inconsistent (#Type, i, error);              \
    }

static gboolean
inconsistent (const char *table, guint row, GError **error)
{
  g_set_error (error, PFO_ERROR, PFO_ERROR_DAMAGED, _ ("The data is inconsistent (%s %u)"), table, row);
  return FALSE;
}

static gboolean
is_figure (double value)
{
  return !(fabs (value) > PFO_LIMIT_FIGURE);
}

static gboolean
is_cost (double value)
{
  return is_figure (value) && !(value < 0);
}

static gboolean
is_optional_id (PfoId id, guint bound)
{
  return id == PFO_NONE || id < bound;
}

/* What a run shares with a frozen one has been checked, and ids only grow. */
static gboolean
shares (const PfoRun *run, PfoDeriveFlags parts)
{
  return (run->priv->derived_with & PFO_DERIVE_SHARED) != 0 && (run->priv->derived_with & parts) != 0;
}

static gboolean
validate_depths (const PfoRun *run, GError **error)
{
  if (run->nodes->len <= PFO_LIMIT_STACK_DEPTH)
    return TRUE;

  g_autofree guint32 *depths = g_new (guint32, run->nodes->len);

  for (guint i = 0; i < run->nodes->len; i++)
    {
      PfoId parent = pfo_run_node (run, i)->parent;

      depths[i] = parent != PFO_NONE ? depths[parent] + 1 : 1;
      if (depths[i] > PFO_LIMIT_STACK_DEPTH)
        {
          g_set_error (error, PFO_ERROR, PFO_ERROR_LIMIT, _ ("A stack is deeper than the limit of %d frames"),
                       PFO_LIMIT_STACK_DEPTH);
          return FALSE;
        }
    }
  return TRUE;
}

static gboolean
validate_column_sizes (const PfoColumns *columns, guint n_rows, GError **error)
{
  if (columns->all->len > PFO_LIMIT_COLUMNS)
    {
      g_set_error (error, PFO_ERROR, PFO_ERROR_LIMIT, _ ("A run has more than the limit of %d columns"),
                   PFO_LIMIT_COLUMNS);
      return FALSE;
    }
  for (guint i = 0; i < columns->all->len; i++)
    {
      const PfoColumn *column = g_ptr_array_index (columns->all, i);

      if (column->numbers->len > n_rows || (column->texts != NULL && column->texts->len > n_rows))
        return inconsistent ("PfoColumn", i, error);
    }
  return TRUE;
}

typedef struct
{
  const PfoRun *run;
  const PfoSamples *samples;
  guint bad; /* or PFO_NONE */
} SampleCheck;

static void
check_samples (guint first, guint end, gpointer data)
{
  SampleCheck *check = data;
  const PfoId *nodes = pfo_samples_nodes (check->samples), *threads = pfo_samples_threads (check->samples);
  const double *weights = pfo_samples_weights (check->samples);
  guint n_nodes = check->run->nodes->len, n_threads = check->run->threads->len;

  for (guint i = first; i < end; i++)
    if (!(nodes[i] < n_nodes && is_optional_id (threads[i], n_threads) && weights[i] >= 0
          && weights[i] <= PFO_LIMIT_FIGURE))
      {
        g_atomic_int_set (&check->bad, i);
        return;
      }
}

static gboolean
validate_stacks (const PfoRun *run, GError **error)
{
  REQUIRE_EACH (PfoFrame, run->frames, item->function < run->functions->len)
  REQUIRE_EACH (PfoNode, run->nodes, is_optional_id (item->parent, i) && item->frame < run->frames->len)
  for (guint i = 0; i < run->profiles->len; i++)
    {
      SampleCheck check = { run, ((const PfoProfile *) g_ptr_array_index (run->profiles, i))->samples, PFO_NONE };

      pfo_parallel_for (check.samples->len, check_samples, &check);
      if (check.bad != PFO_NONE)
        return inconsistent ("PfoSample", check.bad, error);
    }
  return validate_depths (run, error);
}

static gboolean
validate_profile (const PfoRun *run, const PfoProfile *profile, GError **error)
{
  guint n_functions = run->functions->len;

  if ((guint) profile->clock > PFO_CLOCK_OFF_CPU || (guint) profile->fragment_kind > PFO_TREE_CALLEES)
    return inconsistent ("PfoProfile", 0, error);
  REQUIRE_EACH (PfoFragment, profile->fragments,
                is_optional_id (item->parent, i) && item->function < n_functions && is_cost (item->share))
  REQUIRE_EACH (PfoEdge, profile->edges,
                item->caller < n_functions && item->callee < n_functions && is_cost (item->share)
                    && is_cost (item->calls))
  REQUIRE_EACH (PfoLineCost, profile->lines,
                item->function < n_functions && is_cost (item->share) && is_cost (item->count))
  REQUIRE_EACH (PfoInstruction, profile->instructions,
                item->function < n_functions && item->text != NULL && is_cost (item->share))
  if (!shares (run, PFO_DERIVE_COSTS | PFO_DERIVE_FUNCTION_COSTS))
    REQUIRE_EACH (PfoThreadCost, profile->thread_costs,
                  item->thread < run->threads->len && is_optional_id (item->function, n_functions)
                      && is_cost (item->share) && is_cost (item->seconds))
  return validate_column_sizes (&profile->functions, n_functions, error)
         && validate_column_sizes (&profile->loops, run->loops->len, error);
}

gboolean
pfo_run_validate (const PfoRun *run, GError **error)
{
  guint n_functions = run->functions->len;

  if (run->format == NULL || !is_cost (run->elapsed))
    return inconsistent ("PfoRun", 0, error);
  if (run->profiles->len > PFO_LIMIT_EVENTS)
    {
      g_set_error (error, PFO_ERROR, PFO_ERROR_LIMIT, _ ("A run has more than the limit of %d events"),
                   PFO_LIMIT_EVENTS);
      return FALSE;
    }
  REQUIRE_EACH (PfoModule, run->modules, item->name != NULL)
  REQUIRE_EACH (PfoFunction, run->functions, item->symbol != NULL && is_optional_id (item->module, run->modules->len))
  REQUIRE_EACH (PfoLoop, run->loops,
                item->function < n_functions && item->name != NULL && is_optional_id (item->parent, i)
                    && (item->parent == PFO_NONE || pfo_run_loop (run, item->parent)->function == item->function))
  REQUIRE_EACH (PfoLoop, run->loops,
                (guint64) item->first_advice + item->n_advice <= run->advice->len && is_cost (item->operations)
                    && is_cost (item->bytes_loaded) && is_cost (item->bytes_stored))
  REQUIRE_EACH (PfoAdvice, run->advice, is_cost (item->figure) && is_cost (item->share) && is_cost (item->saving))
  REQUIRE_EACH (PfoMetric, run->metrics, item->key != NULL && is_figure (item->value))
  REQUIRE_EACH (PfoWait, run->waits, item->thread < run->threads->len && item->start <= item->end)
  REQUIRE_EACH (PfoFact, run->facts, item->key != NULL && item->value != NULL)
  REQUIRE_EACH (PfoCounter, run->counters, item->event != NULL && is_figure (item->count))
  for (guint i = 0; i < run->profiles->len; i++)
    if (!validate_profile (run, g_ptr_array_index (run->profiles, i), error))
      return FALSE;
  return shares (run, PFO_DERIVE_STACKS) || validate_stacks (run, error);
}

static gboolean
has_sound_figures (const PfoColumns *columns)
{
  for (guint i = 0; i < columns->all->len; i++)
    {
      const PfoColumn *column = g_ptr_array_index (columns->all, i);

      for (guint row = 0; row < column->numbers->len; row++)
        if (!is_figure (pfo_column_get (column, row))
            || (column->role != PFO_ROLE_OTHER && pfo_column_get (column, row) < 0))
          return FALSE;
    }
  return TRUE;
}

gboolean
pfo_run_validate_figures (const PfoRun *run, GError **error)
{
  for (guint i = 0; i < run->profiles->len; i++)
    {
      const PfoProfile *profile = g_ptr_array_index (run->profiles, i);

      if (!is_cost (profile->n_samples) || !is_cost (profile->event_count) || !is_cost (profile->seconds)
          || !is_cost (profile->lost) || !is_cost (profile->threshold) || !has_sound_figures (&profile->functions)
          || !has_sound_figures (&profile->loops))
        {
          g_set_error (error, PFO_ERROR, PFO_ERROR_DAMAGED, _ ("A cost is negative, or past the limit of %g"),
                       PFO_LIMIT_FIGURE);
          return FALSE;
        }
    }
  return TRUE;
}

#include "import/perf/pfo-perf-hybrid.h"

#include <string.h>

char *
pfo_perf_hybrid_get_sum_name (const char *event)
{
  static const char *const cores[] = { "cpu_", "armv7_", "armv8_", "armv9_", "apple_" };
  gboolean is_of_core = FALSE;

  for (gsize i = 0; event != NULL && i < G_N_ELEMENTS (cores); i++)
    is_of_core |= g_str_has_prefix (event, cores[i]);
  if (!is_of_core || strchr (event, '/') == NULL)
    return NULL;
  event = strchr (event, '/') + 1;

  const char *slash = strchr (event, '/');

  if (slash == NULL)
    return NULL;
  return g_strdup_printf ("%.*s%s%s", (int) (slash - event), event, slash[1] != '\0' ? ":" : "", slash + 1);
}

static void
add_columns (PfoProfile *sum, const PfoProfile *part, double weight)
{
  for (guint i = 0; i < part->functions.all->len; i++)
    {
      const PfoColumn *from = part->functions.all->pdata[i];
      gboolean is_share =
          from->role == PFO_ROLE_SHARE || from->role == PFO_ROLE_TOTAL_SHARE || g_strcmp0 (from->unit, "%") == 0;

      if (from->merge != PFO_MERGE_SUM && !is_share)
        continue;

      PfoColumn *to = from->role == PFO_ROLE_OTHER
                          ? pfo_columns_ensure_other (&sum->functions, from->title, from->unit, from->merge)
                          : pfo_columns_ensure (&sum->functions, from->role);

      for (guint row = 0; row < from->numbers->len; row++)
        {
          double value = pfo_column_get (from, row) * (is_share ? weight : 1), earlier = pfo_column_get (to, row);

          if (!isnan (value))
            pfo_column_set (to, row, isnan (earlier) ? value : earlier + value);
        }
    }
}

static void
add_details (PfoProfile *sum, const PfoProfile *part, double weight)
{
  guint first = sum->fragments->len;

  if (first == 0)
    sum->fragment_kind = part->fragment_kind;
  sum->fragments_guessed |= part->fragments_guessed;
  for (guint i = 0; i < part->fragments->len && part->fragment_kind == sum->fragment_kind; i++)
    {
      PfoFragment fragment = g_array_index (part->fragments, PfoFragment, i);

      fragment.parent += fragment.parent != PFO_NONE ? first : 0;
      fragment.share *= weight;
      g_array_append_val (sum->fragments, fragment);
    }
  for (guint i = 0; i < part->lines->len; i++)
    {
      PfoLineCost cost = g_array_index (part->lines, PfoLineCost, i);

      cost.share *= weight;
      g_array_append_val (sum->lines, cost);
    }
  for (guint i = 0; i < part->thread_costs->len; i++)
    {
      PfoThreadCost cost = g_array_index (part->thread_costs, PfoThreadCost, i);

      cost.share *= weight;
      g_array_append_val (sum->thread_costs, cost);
    }
}

static void
add_up (PfoProfile *sum, const GPtrArray *parts, double event_count)
{
  sum->event_count = event_count;
  sum->n_samples = sum->threshold = 0;
  for (guint i = 0; i < parts->len; i++)
    {
      const PfoProfile *part = parts->pdata[i];
      double weight = part->event_count / event_count;

      sum->n_samples += part->n_samples;
      sum->timed |= part->timed;
      pfo_samples_append_all (sum->samples, part->samples);
      if (part->samples->len == 0 && weight > 0)
        {
          sum->threshold += part->threshold * weight;
          add_columns (sum, part, weight);
          add_details (sum, part, weight);
        }
    }
  if (sum->timed)
    pfo_samples_sort_by_time (sum->samples, NULL);
}

static void
combine (PfoRun *run, const char *name)
{
  g_autoptr (GPtrArray) parts = g_ptr_array_new ();
  gboolean has_samples = FALSE;
  double event_count = 0;

  for (guint i = 0; i < run->profiles->len; i++)
    {
      PfoProfile *profile = run->profiles->pdata[i];
      g_autofree char *sum_name = pfo_perf_hybrid_get_sum_name (profile->event);

      if (g_strcmp0 (profile->event, name) == 0)
        return;
      if (g_strcmp0 (sum_name, name) != 0)
        continue;
      g_ptr_array_add (parts, profile);
      has_samples |= profile->samples->len > 0;
      event_count += profile->event_count;
    }
  if (parts->len < 2 || !(has_samples || event_count > 0))
    return;
  if (run->default_profile == PFO_NONE)
    run->default_profile = run->profiles->len;
  add_up (pfo_run_ensure_profile (run, name), parts, event_count);
}

void
pfo_perf_hybrid_combine (PfoRun *run)
{
  for (guint i = 0, n_recorded = run->profiles->len; i < n_recorded; i++)
    {
      g_autofree char *name = pfo_perf_hybrid_get_sum_name (((PfoProfile *) run->profiles->pdata[i])->event);

      if (name != NULL)
        combine (run, name);
    }
}

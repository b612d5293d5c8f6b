/* Completing a run: the figures that follow from those that the report gave. */
#include "model/pfo-run-private.h"

static double
column_sum (const PfoColumn *column)
{
  double sum = 0;

  for (guint row = 0; column != NULL && row < column->numbers->len; row++)
    if (!isnan (pfo_column_get (column, row)))
      sum += pfo_column_get (column, row);
  return sum;
}

/* Makes column `to` as `from` × numerator ÷ denominator, unless the report gave it. */
static void
derive_column (PfoColumns *columns, PfoRole to, PfoRole from, double numerator, double denominator)
{
  const PfoColumn *source = columns->by_role[from];

  if (source == NULL || columns->by_role[to] != NULL || isnan (numerator) || !(denominator > 0))
    return;

  GArray *numbers = g_array_set_size (pfo_columns_ensure (columns, to)->numbers, source->numbers->len);

  for (guint row = 0; row < numbers->len; row++)
    g_array_index (numbers, double, row) = pfo_column_get (source, row) * numerator / denominator;
}

static void
complete_columns (const PfoProfile *profile, PfoColumns *columns)
{
  derive_column (columns, PFO_ROLE_SHARE, PFO_ROLE_COUNT, 100, profile->event_count);
  derive_column (columns, PFO_ROLE_SHARE, PFO_ROLE_SECONDS, 100, profile->seconds);
  derive_column (columns, PFO_ROLE_SECONDS, PFO_ROLE_SHARE, profile->seconds, 100);
  derive_column (columns, PFO_ROLE_OWN_SECONDS, PFO_ROLE_OWN_SHARE, profile->seconds, 100);
}

/* A recording without stacks has none once its inlined frames are known, either. */
static gboolean
has_caller (const PfoRun *run, const PfoNode *node)
{
  while (node->parent != PFO_NONE && pfo_run_frame (run, node->frame)->inlined && !run->show_inlined)
    node = pfo_run_node (run, node->parent);
  return node->parent != PFO_NONE;
}

static gboolean
has_summed_figures (const PfoProfile *profile)
{
  for (PfoRole role = 0; role < PFO_ROLE_OTHER; role++)
    if ((PFO_SUMMED_ROLES >> role & 1) != 0 && profile->functions.by_role[role] != NULL)
      return TRUE;
  return profile->thread_costs->len > 0;
}

static void
complete_profile (const PfoRun *run, PfoProfile *profile, const PfoJob *job)
{
  PfoColumn *const *given = profile->functions.by_role;
  gboolean from_samples = profile->samples->len > 0 && given[PFO_ROLE_SHARE] == NULL;
  PfoClock clock = pfo_event_is_cpu_time (profile->event)       ? PFO_CLOCK_CPU
                   : pfo_event_is_off_cpu_time (profile->event) ? PFO_CLOCK_OFF_CPU
                                                                : PFO_CLOCK_NONE;

  pfo_index_clear (&profile->sample_index);
  for (guint i = 0; i < profile->samples->len && !profile->has_stacks; i++)
    profile->has_stacks = has_caller (run, pfo_run_node (run, pfo_samples_nodes (profile->samples)[i]));

  /* Without shares, nothing suggests that the rows are less than the whole. */
  if (given[PFO_ROLE_SHARE] == NULL)
    {
      if (isnan (profile->event_count) && (from_samples || given[PFO_ROLE_COUNT] != NULL))
        profile->event_count =
            from_samples ? pfo_samples_sum_weights (profile->samples) : column_sum (given[PFO_ROLE_COUNT]);
      if (isnan (profile->seconds) && given[PFO_ROLE_SECONDS] != NULL)
        profile->seconds = column_sum (given[PFO_ROLE_SECONDS]);
    }
  if (isnan (profile->seconds) && !isnan (profile->event_count) && g_strcmp0 (profile->unit, PFO_UNIT_OF_SAMPLES) != 0
      && clock != PFO_CLOCK_NONE)
    profile->seconds = profile->event_count / 1e9;
  if (profile->clock == PFO_CLOCK_NONE && !isnan (profile->seconds))
    profile->clock = clock;

  if ((from_samples || (run->priv->derived_with & PFO_DERIVE_FUNCTION_COSTS) != 0) && profile->event_count > 0)
    {
      if (from_samples)
        profile->is_summed = !has_summed_figures (profile);
      (from_samples ? pfo_run_sum_samples : pfo_run_sum_lines) (run, profile, job);
      if (run->loops->len > 0 && profile->loops.by_role[PFO_ROLE_SHARE] == NULL)
        pfo_run_sum_loops (run, profile, job);
      if (isnan (profile->threshold))
        profile->threshold = 0;
      if (isnan (profile->n_samples) && profile->timed)
        profile->n_samples = profile->samples->len;
    }
  complete_columns (profile, &profile->functions);
  complete_columns (profile, &profile->loops);
  profile->listed = column_sum (given[PFO_ROLE_SHARE]);
}

static guint
first_profile_with_cost (const PfoRun *run)
{
  for (guint i = 0; i < run->profiles->len; i++)
    {
      const PfoProfile *profile = g_ptr_array_index (run->profiles, i);

      if (profile->listed > 0 || column_sum (profile->functions.by_role[PFO_ROLE_TOTAL_SHARE]) > 0)
        return i;
    }
  return 0;
}

/* Most formats mark only the frames. */
static void
flag_inlined_functions (PfoRun *run)
{
  g_autofree guint8 *kinds = g_new0 (guint8, run->functions->len + 1);

  for (PfoId frame = 0; frame < run->frames->len; frame++)
    kinds[pfo_run_frame (run, frame)->function] |= pfo_run_frame (run, frame)->inlined ? 1 : 2;
  for (PfoId f = 0; run->frames->len > 0 && f < run->functions->len; f++)
    if (kinds[f] == 1)
      pfo_run_function (run, f)->flags |= PFO_FUNCTION_INLINED;
}

gboolean
pfo_run_freeze (PfoRun *run, const PfoJob *job, GError **error)
{
  if (run->priv->frozen)
    return TRUE;
  pfo_run_drop_indexes (run);
  /* The details of a recording add to its strings. */
  if (run->priv->detail_func == NULL)
    pfo_strings_drop_index (run->priv->strings);
  if (!pfo_job_check (job, error) || !pfo_run_validate (run, error))
    return FALSE;
  flag_inlined_functions (run);
  for (guint i = 0; i < run->profiles->len; i++)
    complete_profile (run, g_ptr_array_index (run->profiles, i), job);

  /* A tiny total under large rows can give shares past any bound. */
  if (!pfo_job_check (job, error) || !pfo_run_validate_figures (run, error))
    return FALSE;
  if (run->default_profile >= run->profiles->len)
    run->default_profile = first_profile_with_cost (run);
  run->priv->frozen = TRUE;
  return TRUE;
}

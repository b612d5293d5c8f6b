#include "analysis/scaling/pfo-scaling-factors.h"

#include "symbols/pfo-category.h"

/* Useful time is a thread's time outside the libraries that coordinate workers. */
typedef struct
{
  double mean, most;
} UsefulTime;

gboolean
pfo_category_is_parallel_overhead (const char *category)
{
  return g_strv_contains ((const char *const[]){ PFO_CATEGORY_MPI, PFO_CATEGORY_OPENMP, PFO_CATEGORY_THREADS, NULL },
                          category);
}

static UsefulTime
measure_repeat (const PfoBuckets *categories, guint index)
{
  const PfoScopeRepeat *repeat = &categories->scope->repeats[index];
  const GArray *costs = repeat->profile->thread_costs;
  g_autofree double *useful = g_new0 (double, repeat->data->threads->len);
  UsefulTime time = { 0 };

  for (guint i = 0; i < costs->len; i++)
    {
      const PfoThreadCost *cost = &g_array_index (costs, PfoThreadCost, i);

      if (cost->function == PFO_NONE)
        useful[cost->thread] += cost->seconds;
      else if (pfo_category_is_parallel_overhead (
                   g_ptr_array_index (categories->names, categories->of[index][cost->function])))
        useful[cost->thread] -= cost->seconds;
    }
  for (guint thread = 0; thread < repeat->data->threads->len; thread++)
    {
      time.mean += useful[thread] / categories->scope->runs[repeat->run].workers;
      time.most = fmax (time.most, useful[thread]);
    }
  /* More threads than workers share the processors, and cannot be better than even. */
  time.most = fmax (time.most, time.mean);
  return time;
}

static UsefulTime
measure (const PfoBuckets *categories, guint index)
{
  const PfoScopeRun *run = &categories->scope->runs[index];
  UsefulTime mean = { 0 };

  for (guint i = 0; i < run->n_repeats; i++)
    {
      UsefulTime time = measure_repeat (categories, run->first_repeat + i);

      mean.mean += time.mean > 0 ? time.mean / run->n_repeats : (double) NAN;
      mean.most += time.most / run->n_repeats;
    }
  return mean;
}

gboolean
pfo_scaling_get_factors (const PfoScaling *scaling, const PfoBuckets *categories, guint run, PfoScalingFactors *factors)
{
  UsefulTime first = measure (categories, scaling->first), own = measure (categories, run);
  double first_time = pfo_scaling_get_time (scaling, scaling->first), time = pfo_scaling_get_time (scaling, run);
  double ideal = pfo_scaling_get_ideal (scaling, run);

  if (scaling->basis != PFO_BASIS_SECONDS || scaling->cpu_only || !(first.mean > 0 && own.mean > 0 && time > 0))
    return FALSE;
  *factors = (PfoScalingFactors){
    .efficiencies = { own.mean / own.most, own.most / time, first.mean / ideal / own.mean },
    .losses = {
      (own.most - own.mean - (first.most - first.mean) / ideal) / time,
      (time - own.most - (first_time - first.most) / ideal) / time,
      (own.mean - first.mean / ideal) / time,
    },
  };
  return TRUE;
}

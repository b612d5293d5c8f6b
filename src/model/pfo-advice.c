#include "model/pfo-run.h"

#include <string.h>

const char *
pfo_run_intern_loop_name (PfoRun *run, guint number)
{
  g_autofree char *name = g_strdup_printf ("Loop %u", number);

  return pfo_run_intern (run, name, -1);
}

guint
pfo_loop_get_number (const PfoLoop *loop)
{
  return (guint) g_ascii_strtoull (loop->name + strcspn (loop->name, "0123456789"), NULL, 10);
}

void
pfo_run_add_advice (PfoRun *run, PfoId loop, const PfoAdvice *advice)
{
  PfoAdvice row = *advice;

  row.file = pfo_run_intern (run, row.file, -1);
  row.subject = pfo_run_intern (run, row.subject, -1);
  row.text = pfo_run_intern (run, row.text, -1);
  row.remedy = pfo_run_intern (run, row.remedy, -1);
  if (loop != PFO_NONE && pfo_run_loop (run, loop)->n_advice++ == 0)
    pfo_run_loop (run, loop)->first_advice = run->advice->len;
  g_array_append_val (run->advice, row);
}

const char *
pfo_metric_get_key (PfoMetricKind kind)
{
  static const char *const keys[] = {
    [PFO_METRIC_ACTIVITY] = "activity_ratio",
    [PFO_METRIC_ACTIVE_THREADS] = "active_threads",
    [PFO_METRIC_AFFINITY] = "affinity_stability",
    [PFO_METRIC_OWN_CODE_TIME] = "own_code_time",
    [PFO_METRIC_LOOPS_TIME] = "loops_time",
    [PFO_METRIC_INNERMOST_TIME] = "innermost_loops_time",
    [PFO_METRIC_VECTORISED_TIME] = "vectorised_loops_time",
    [PFO_METRIC_ACCESS_EFFICIENCY] = "array_access_efficiency",
    [PFO_METRIC_OPTIONS_SCORE] = "compile_options_score",
    [PFO_METRIC_IF_VECTORISED] = "speedup_if_vectorised",
    [PFO_METRIC_LOOPS_TO_VECTORISE] = "loops_to_vectorise",
    [PFO_METRIC_IF_FLOATS_VECTORISED] = "speedup_if_fp_vectorised",
    [PFO_METRIC_LOOPS_TO_VECTORISE_FLOATS] = "loops_to_fp_vectorise",
    [PFO_METRIC_IF_NO_INTEGERS] = "speedup_if_no_scalar_integer",
    [PFO_METRIC_LOOPS_TO_RID_OF_INTEGERS] = "loops_to_rid_of_scalar_integer",
    [PFO_METRIC_IF_ONLY_FLOATS] = "speedup_if_fp_only",
    [PFO_METRIC_LOOPS_TO_LEAVE_FLOATS] = "loops_to_make_fp_only",
    [PFO_METRIC_IF_SIMPLE_FLOW] = "speedup_if_simple_flow",
    [PFO_METRIC_IF_NO_WAITING] = "speedup_if_no_parallel_overhead",
    [PFO_METRIC_IF_BALANCED] = "speedup_if_balanced",
    [PFO_METRIC_SCALING_GAP] = "scalability_gap",
  };

  return keys[kind];
}

static PfoMetric *
find_metric (const PfoRun *run, PfoMetricKind kind)
{
  for (guint i = 0; i < run->metrics->len; i++)
    if (g_str_equal (g_array_index (run->metrics, PfoMetric, i).key, pfo_metric_get_key (kind)))
      return &g_array_index (run->metrics, PfoMetric, i);
  return NULL;
}

void
pfo_run_set_metric (PfoRun *run, PfoMetricKind kind, double value)
{
  PfoMetric metric = { pfo_run_intern (run, pfo_metric_get_key (kind), -1), value };
  PfoMetric *held = find_metric (run, kind);

  if (held != NULL)
    *held = metric;
  else
    g_array_append_val (run->metrics, metric);
}

double
pfo_run_get_metric (const PfoRun *run, PfoMetricKind kind)
{
  const PfoMetric *metric = find_metric (run, kind);

  return metric != NULL ? metric->value : (double) NAN;
}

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

static PfoMetric *
find_metric (const PfoRun *run, const char *key)
{
  for (guint i = 0; i < run->metrics->len; i++)
    if (g_str_equal (g_array_index (run->metrics, PfoMetric, i).key, key))
      return &g_array_index (run->metrics, PfoMetric, i);
  return NULL;
}

void
pfo_run_set_metric (PfoRun *run, const char *key, double value)
{
  PfoMetric metric = { pfo_run_intern (run, key, -1), value };
  PfoMetric *held = find_metric (run, key);

  if (held != NULL)
    *held = metric;
  else
    g_array_append_val (run->metrics, metric);
}

double
pfo_run_get_metric (const PfoRun *run, const char *key)
{
  const PfoMetric *metric = find_metric (run, key);

  return metric != NULL ? metric->value : (double) NAN;
}

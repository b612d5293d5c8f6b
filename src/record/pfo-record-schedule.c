#include "record/pfo-record-schedule.h"

guint
pfo_record_plan_count_variants (const PfoRecordPlan *plan)
{
  return MAX (plan->programs->len, 1) * MAX (plan->thread_counts->len, 1);
}

GArray *
pfo_record_schedule (const PfoRecordPlan *plan, GRand *random)
{
  GArray *steps = g_array_new (FALSE, FALSE, sizeof (PfoRecordStep));
  guint n_variants = pfo_record_plan_count_variants (plan);
  guint n_counts = MAX (plan->thread_counts->len, 1);

  /* With the last count, which is usually the quickest. */
  for (guint program = 0; plan->warm_up && n_variants * plan->repeats > 1 && program < plan->programs->len; program++)
    g_array_append_vals (steps, &(PfoRecordStep){ (program + 1) * n_counts - 1, TRUE }, 1);
  for (guint round = 0; round < plan->repeats; round++)
    {
      guint first = steps->len;

      for (guint variant = 0; variant < n_variants; variant++)
        g_array_insert_vals (steps, first + (guint) g_rand_int_range (random, 0, (gint32) variant + 1),
                             &(PfoRecordStep){ variant, FALSE }, 1);
    }
  return steps;
}

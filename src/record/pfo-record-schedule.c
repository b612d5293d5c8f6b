#include "record/pfo-record-schedule.h"

guint
pfo_record_plan_count_variants (const PfoRecordPlan *plan)
{
  return MAX (plan->programs->len, 1) * MAX (plan->thread_counts->len, 1);
}

guint
pfo_record_plan_count_rounds (const PfoRecordPlan *plan)
{
  return plan->until > 0 ? plan->max_rounds : plan->repeats;
}

gboolean
pfo_record_plan_has_several_runs (const PfoRecordPlan *plan)
{
  return pfo_record_plan_count_variants (plan) > 1 || pfo_record_plan_count_rounds (plan) > 1 || plan->earlier != NULL;
}

GArray *
pfo_record_list_warm_ups (const PfoRecordPlan *plan)
{
  GArray *order = g_array_new (FALSE, FALSE, sizeof (guint));
  guint n_counts = MAX (plan->thread_counts->len, 1);

  /* With the last count, which is usually the quickest. */
  for (guint i = 0; plan->warm_up && pfo_record_plan_has_several_runs (plan) && i < plan->programs->len; i++)
    g_array_append_vals (order, &(guint){ (i + 1) * n_counts - 1 }, 1);
  return order;
}

GArray *
pfo_record_shuffle_round (const PfoRecordPlan *plan, GRand *random)
{
  GArray *order = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint variant = 0; variant < pfo_record_plan_count_variants (plan); variant++)
    g_array_insert_val (order, (guint) g_rand_int_range (random, 0, (gint32) variant + 1), variant);
  return order;
}

/* The order of a plan's runs. A variant is a program with a thread count, numbered by program and then by count. */
#pragma once

#include "record/pfo-record.h"

guint pfo_record_plan_count_variants (const PfoRecordPlan *plan);
/* At most. */
guint pfo_record_plan_count_rounds (const PfoRecordPlan *plan);
gboolean pfo_record_plan_has_several_runs (const PfoRecordPlan *plan);

/* Each gives an array of guint: the variants to run, in order. */
GArray *pfo_record_list_warm_ups (const PfoRecordPlan *plan);

/* Every variant once. Recording a variant's repeats in a block would turn the machine's drift into a false change. */
GArray *pfo_record_shuffle_round (const PfoRecordPlan *plan, GRand *random);

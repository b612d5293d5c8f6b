#pragma once

#include "record/pfo-record.h"

/* One run of a plan. A variant is a program with a thread count, numbered by program and then by count. */
typedef struct
{
  guint variant;
  gboolean is_warm_up;
} PfoRecordStep;

guint pfo_record_plan_count_variants (const PfoRecordPlan *plan);

/* The warm-ups, then a round for each repeat with every variant once, shuffled. Recording a variant's repeats in a
 * block would turn the machine's drift into a false change. */
GArray *pfo_record_schedule (const PfoRecordPlan *plan, GRand *random);

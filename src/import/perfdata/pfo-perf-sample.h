/* The fields of one record, whose layout its event decides. Pointers are into the record. */
#pragma once

#include "import/perfdata/pfo-perf-file.h"

/* Who and when. */
typedef struct
{
  guint event;
  gint32 pid; /* -1 where not recorded */
  gint32 tid;
  guint64 time; /* 0 where not recorded */
} PfoPerfStamp;

typedef struct
{
  PfoPerfStamp stamp;
  guint mode;  /* PERF_RECORD_MISC_USER, … */
  guint32 cpu; /* all ones where not recorded */
  guint64 ip;
  guint64 period;

  /* Counter readings, where one event samples its whole group: the value and the id of each. */
  guint64 n_readings;
  const guint8 *reading_values;
  const guint8 *reading_ids;
  guint reading_stride; /* in words */

  guint64 n_callers;
  const guint8 *callers; /* the leaf first, with PERF_CONTEXT_* marks between */
  guint64 n_branches;
  const guint8 *branches; /* struct perf_branch_entry, where they are a call stack */

  guint64 register_abi;
  const guint8 *registers;
  guint64 stack_size;
  const guint8 *stack;
} PfoPerfSample;

/* FALSE for a damaged sample, or one of no known event. */
gboolean pfo_perf_sample_parse (const PfoPerfFile *header, const PfoPerfRecord *record, PfoPerfSample *sample);

/* Takes the stamp off the end of a kernel record that is not a sample. */
gboolean pfo_perf_record_take_stamp (const PfoPerfFile *header, PfoPerfRecord *record, PfoPerfStamp *stamp);

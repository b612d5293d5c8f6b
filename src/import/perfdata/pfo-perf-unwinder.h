/* Finds the callers in the stacks that `perf record --call-graph dwarf` copied. */
#pragma once

#include "import/perfdata/pfo-perf-locator.h"

typedef struct
{
  const PfoPerfPlace *places; /* the leaf first */
  guint depth;
  PfoStep end;
  gboolean is_supported; /* FALSE for the stack of a 32-bit program */
} PfoPerfUnwound;

typedef struct PfoPerfUnwinder PfoPerfUnwinder;

/* The locator must outlive it. */
PfoPerfUnwinder *pfo_perf_unwinder_new (PfoPerfLocator *locator);
void pfo_perf_unwinder_free (PfoPerfUnwinder *unwinder);

static inline gboolean
pfo_perf_sample_has_stack_copy (const PfoPerfSample *sample)
{
  return sample->registers != NULL && sample->stack_size > 0;
}

/* Unwinds up to PFO_UNWOUND_AT_ONCE samples. The result holds until the next call, and has an entry at the index
 * of each sample that has a copy of its stack. */
const PfoPerfUnwound *pfo_perf_unwinder_run (PfoPerfUnwinder *unwinder, const PfoPerfSample *samples, guint count);

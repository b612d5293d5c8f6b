/* What lies at a recorded address: its place, and the rule that unwinds it. Each thread has a locator of its own, whose
 * caches need no lock. */
#pragma once

#include "base/pfo-index.h"
#include "import/perfdata/pfo-perf-deferred.h"
#include "import/perfdata/pfo-perf-tasks.h"

#define PFO_PERF_CACHED_MAPPINGS 512
#define PFO_PERF_CACHED_MAPPING_BITS 20

/* What the first pass has learnt. */
typedef struct
{
  const PfoPerfFile *header;
  const PfoPerfTasks *tasks;
  PfoPerfModules *modules;
  const PfoPerfDeferred *deferred;
  guint machine; /* EM_NONE where stacks cannot be unwound */
} PfoPerfContext;

/* A process, or the kernel, at one time. */
typedef struct
{
  const PfoPerfSpace *space; /* NULL for a process that mapped nothing */
  guint64 time;
} PfoPerfMoment;

typedef struct
{
  const PfoPerfSpace *space;
  PfoPerfExtent extent;
  PfoPerfPlace module; /* its first place */
  guint64 shift;       /* from an address to its offset */
  guint64 mask;        /* 0 for a gap */
} PfoPerfCachedMapping;

typedef struct
{
  PfoPerfPlace place;
  const PfoUnwindRule *rule;
} PfoPerfCachedRule;

/* All zeros, with a context, is a new locator. */
typedef struct
{
  const PfoPerfContext *context;

  /* Neighbouring samples mostly share their process. */
  gint32 pid;
  const PfoPerfSpace *space;
  guint64 space_until;

  PfoPerfCachedMapping mappings[PFO_PERF_CACHED_MAPPINGS];
  PfoPerfCachedRule *rules;
} PfoPerfLocator;

void pfo_perf_locator_clear (PfoPerfLocator *locator);

static inline PfoPerfMoment
pfo_perf_locator_find_process (PfoPerfLocator *locator, const PfoPerfStamp *stamp)
{
  /* Without times, every mapping counts. */
  guint64 time = stamp->time != 0 ? stamp->time : G_MAXUINT64 - 1;

  if (locator->space == NULL || locator->pid != stamp->pid || time < locator->space->born
      || time >= locator->space_until)
    {
      locator->pid = stamp->pid;
      locator->space = pfo_perf_tasks_find_space (locator->context->tasks, stamp->pid, time, &locator->space_until);
    }
  return (PfoPerfMoment){ locator->space, time };
}

void pfo_perf_cached_mapping_fill (PfoPerfCachedMapping *cached, PfoPerfMoment moment, guint64 address);

/* PFO_PERF_PLACE_UNKNOWN where nothing was mapped. */
static inline PfoPerfPlace
pfo_perf_locator_find_place (PfoPerfLocator *locator, PfoPerfMoment moment, guint64 address)
{
  guint64 hash = pfo_hash_mix ((guintptr) moment.space, address >> PFO_PERF_CACHED_MAPPING_BITS);
  PfoPerfCachedMapping *cached = &locator->mappings[(hash >> 32) % PFO_PERF_CACHED_MAPPINGS];

  if (G_UNLIKELY (cached->space != moment.space || address < cached->extent.start || address > cached->extent.last
                  || moment.time < cached->extent.since))
    pfo_perf_cached_mapping_fill (cached, moment, address);
  return cached->module | ((address + cached->shift) & cached->mask);
}

/* Sets each of `rules` for its place, or to NULL where the binary has none. Many at once are quicker. */
void pfo_perf_locator_find_rules (PfoPerfLocator *locator, const PfoPerfPlace *places, const PfoUnwindRule **rules,
                                  guint count);

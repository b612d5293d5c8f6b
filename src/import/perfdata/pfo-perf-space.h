/* What one process had mapped, at every moment of its life. Once sealed, any thread may read it. */
#pragma once

#include <glib.h>

typedef struct
{
  guint64 start;
  guint64 end;
  guint64 offset; /* of `start` within the module */
  guint64 time;
  guint module;
  guint order;   /* tells which came last of those with one time */
  guint64 reach; /* the highest end of this mapping and those that start below it */
} PfoPerfMapping;

typedef struct PfoPerfSpace PfoPerfSpace;

struct PfoPerfSpace
{
  GArray *mappings;
  const PfoPerfSpace *parent; /* whose mappings at `born` it started with */
  guint64 born;
  const PfoPerfSpace *earlier; /* the process that had its pid before */
  gboolean awaits_program;     /* the next file that it maps is its program */
};

PfoPerfSpace *pfo_perf_space_new (const PfoPerfSpace *parent, guint64 born);
void pfo_perf_space_free (PfoPerfSpace *space);

/* Mappings must come in order of time. */
void pfo_perf_space_map (PfoPerfSpace *space, PfoPerfMapping mapping);
void pfo_perf_space_seal (PfoPerfSpace *space);

/* The addresses from `start` to `last`, at any time from `since`. */
typedef struct
{
  guint64 start;
  guint64 last;
  guint64 since;
} PfoPerfExtent;

/* The newest mapping of `address` at `time`, or NULL. The same answer holds for all of `extent`, which may be empty. */
const PfoPerfMapping *pfo_perf_space_find (const PfoPerfSpace *space, guint64 address, guint64 time,
                                           PfoPerfExtent *extent);

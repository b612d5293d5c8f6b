/* Work for all processors. The calling thread works too, and does it all where no other can be started. */
#pragma once

#include <glib.h>

#define PFO_MAX_WORKERS 8

typedef void (*PfoTaskFunc) (gpointer data);

/* Calls both, at the same time where `is_large` says that a thread pays, and otherwise in order. */
void pfo_parallel_both (PfoTaskFunc first, PfoTaskFunc second, gpointer data, gboolean is_large);

typedef void (*PfoRangeFunc) (guint first, guint end, gpointer data);

/* Cuts `n` small steps into ranges, and calls `func` for each. */
void pfo_parallel_for (guint n, PfoRangeFunc func, gpointer data);

#define PFO_PIPELINE_SLOTS (4 * PFO_MAX_WORKERS)

/* Pieces of work that are begun and ended in order on the calling thread, and worked on by any thread in between. Each
 * has one of PFO_PIPELINE_SLOTS slots to itself meanwhile. */
typedef struct
{
  gboolean (*begin) (guint slot, gpointer data);          /* FALSE where there is no more */
  void (*work) (guint slot, guint worker, gpointer data); /* `worker` is below PFO_MAX_WORKERS */
  gboolean (*end) (guint slot, gpointer data);            /* FALSE drops the pieces that are not yet ended */
  gboolean is_uneven; /* one piece can take as long as dozens, which may then run ahead of it */
} PfoPipeline;

void pfo_pipeline_run (const PfoPipeline *pipeline, gpointer data);

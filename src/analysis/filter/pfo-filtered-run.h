/* What a filter makes of a run, worked out once for all views of a context. */
#pragma once

#include "analysis/filter/pfo-filter.h"
#include "analysis/pfo-context.h"

typedef struct
{
  PfoRun *run;
  GPtrArray *notes; /* char *: the steps that the run cannot obey */
} PfoFilteredRun;

/* As pfo_filter_apply(). `n_together` is the number of runs that a view filters at once. */
PfoFilteredRun *pfo_filtered_run_new (PfoContext *context, const PfoRun *run, const PfoFilter *filter,
                                      PfoInline inlined, guint n_together, const PfoJob *job, GError **error);
void pfo_filtered_run_unref (PfoFilteredRun *filtered);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoFilteredRun, pfo_filtered_run_unref)

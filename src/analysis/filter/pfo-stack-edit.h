/* The steps of a filter that rewrite stacks. */
#pragma once

#include "analysis/filter/pfo-filter.h"

/* By function of `run`: whether it is what a focus, exclude, merge or collapse step names. Free with g_free(). */
guint8 *pfo_stack_edit_mark_targets (const PfoRun *run, const PfoFilterStep *step);

/* Gives `derived`, which has the frames of `run`, the nodes that the filter leaves. Returns, by node of `run`, the new
 * node that takes its samples, or PFO_NONE where they are dropped. Free with g_free(). */
PfoId *pfo_stack_edit_apply (const PfoFilter *filter, const PfoRun *run, PfoRun *derived);

/* The steps of a history in words. */
#pragma once

#include "analysis/history/pfo-history.h"
#include "present/table/pfo-table.h"

/* The short hash of a run's commit, where that tells it from the rest of the series; else its name. */
char *pfo_history_dup_label (const PfoHistory *history, guint run);

/* The subject of a run's commit, or NULL. */
const char *pfo_history_get_subject (const PfoHistory *history, guint run);

/* The largest step, or that there is none. */
char *pfo_history_dup_headline (const PfoHistory *history);

/* "hash became 52 ms slower at 9f3c1a2" */
char *pfo_step_dup_headline (const PfoHistory *history, const PfoStep *step);
/* Whole sentences: the commit's subject, the cost on each side, and what is in doubt. `line` may be NULL. */
char *pfo_step_dup_remarks (const PfoHistory *history, const PfoStep *step, const PfoLineCause *line);
/* "hash ▲ 52 ms · 9f3c1a2" */
char *pfo_step_dup_flag (const PfoHistory *history, const PfoStep *step);

PfoUnit pfo_step_get_unit (const PfoHistory *history, const PfoStep *step);

/* The paired test for rounds whose number depended on their results. It is a confidence sequence: its interval holds
 * after every round at once, so it may be watched, stopped and continued at will. docs/verdicts.md has the method. */
#pragma once

#include "analysis/compare/pfo-statistics.h"
#include "analysis/pfo-scope.h"

/* One shuffled round: a repeat of each side, counted within its run. */
typedef struct
{
  guint before, after;
} PfoRound;

/* The PfoRound that two runs were both in. NULL unless there are two, and the recording was free to stop. */
GArray *pfo_sequential_list_rounds (const PfoScope *scope, guint before, guint after);

/* Half the width of the interval of the mean of `n` differences, at a two-sided `level`. It is infinite in the first
 * few rounds. */
double pfo_sequential_margin (guint n, double variance, double level);

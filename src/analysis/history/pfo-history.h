/* A series of runs, such as commits, and the steps in the cost of its functions. No run is the baseline. */
#pragma once

#include "analysis/compare/pfo-compare.h"
#include "analysis/history/pfo-series.h"
#include "analysis/history/pfo-steps.h"
#include "analysis/lines/pfo-line-changes.h"

#define PFO_HISTORY_LEAST_RUNS (2 * PFO_STEP_SUPPORT)

typedef struct
{
  const PfoMatching *matching;
  const PfoScope *scope;
  PfoBasis basis;
  gboolean has_own_commits; /* most runs are of a commit that no other is of */
  guint *order;             /* all of the scope's runs, as the series has them */
  guint *points;            /* those whose program did not fail. A step's places are indices into these */
  guint n_points;
  GPtrArray *costs;    /* PfoCosts of the functions, by run */
  gboolean by_elapsed; /* the steps of the whole run are in wall time; else in the basis */
  gboolean was_busy;   /* the runs have wall times, but those follow the load of the machine */
  double whole;        /* the median total, in the basis */
  double elapsed;      /* the median wall time */

  /* PfoStep, the largest first. Its `series` is a group of the matching, or PFO_NONE for a step of the whole run that
   * no function explains. */
  GArray *steps;
} PfoHistory;

/* Fails where too few runs are sound, or they have nothing but shares. */
PfoHistory *pfo_history_new (const PfoMatching *matching, PfoBasis basis, gboolean by_commit, GError **error);
/* NULL unless the runs are a series that has a history. Runs of commits are put in the order of those. */
PfoHistory *pfo_history_new_of_series (const PfoMatching *matching, PfoBasis basis);
void pfo_history_free (PfoHistory *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoHistory, pfo_history_free)

#define pfo_history_step(history, index) (&g_array_index ((history)->steps, PfoStep, (index)))

/* The size of a step in percent of a run. */
double pfo_history_get_stake (const PfoHistory *history, const PfoStep *step);

/* The line that explains a step between the two runs around it. Fills and returns `line`, or returns NULL. */
const PfoLineCause *pfo_history_find_line (const PfoHistory *history, const PfoStep *step, PfoLineCause *line);

/* The largest step that enough runs confirm, or NULL. */
const PfoStep *pfo_history_get_main_step (const PfoHistory *history);

/* Whether the runs have commits, and a later run has an earlier one. */
gboolean pfo_history_is_out_of_order (const PfoHistory *history);

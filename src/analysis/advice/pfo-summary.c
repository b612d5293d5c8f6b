#include "analysis/advice/pfo-summary.h"

#include "base/pfo-sort.h"
#include "symbols/pfo-category.h"
#include "symbols/pfo-compile-options.h"

#include <string.h>

/* Below this the start of a program, cold caches and a rising clock rate may be much of what is measured.
 * Repeats show how much that varies, so less will do. */
#define LEAST_SECONDS 1
#define LEAST_REPEATED_SECONDS 0.2
#define LEAST_AFFINITY 90
#define LEAST_FAILING_SHARE 5
/* ONE View takes a fifth of the points off for a missing frame pointer, and a quarter for threads that migrate. */
#define PASSING_POINTS 79
#define MOST_OF_GAIN 0.8

static const char *const reported_names[] = {
  [PFO_CHECK_LENGTH] = "lvl0_profiled_time",         [PFO_CHECK_OPTIMISATION] = "lvl0_optimization_level",
  [PFO_CHECK_DEBUG_INFO] = "lvl0_utilitary_options", [PFO_CHECK_TARGET] = "lvl0_architecture_options",
  [PFO_CHECK_AFFINITY] = "lvl1_affinity_stability",
};

/* The rest of the last word that starts with `prefix`, or NULL. */
static char *
dup_last_option (const char *options, const char *prefix)
{
  const char *found = g_strrstr (options, prefix);

  return found != NULL ? g_strndup (found + strlen (prefix), strcspn (found + strlen (prefix), " ")) : NULL;
}

gboolean
pfo_options_lack_target (const char *options)
{
  g_autofree char *target = dup_last_option (options, " -march=");

  return g_strcmp0 (target, "x86-64") == 0 && strstr (options, " -mavx") == NULL;
}

gboolean
pfo_options_hold_back_vectors (const char *options)
{
  g_autofree char *level = dup_last_option (options, " -O");

  if (level == NULL || strstr (options, " -ftree-vectorize") != NULL)
    return pfo_options_are_unoptimised (options);
  return strchr ("01gz", level[0]) != NULL || (g_str_has_prefix (options, "GNU ") && strchr ("2s", level[0]) != NULL);
}

gboolean
pfo_reported_check_passes (const PfoAdvice *check)
{
  return !(check->figure < PASSING_POINTS);
}

static void
take_reported (PfoSummary *summary, const PfoScope *scope, guint run)
{
  const PfoScopeRepeat *repeats = pfo_scope_first_repeat (scope, run);

  for (PfoMetricKind kind = 0; kind < PFO_N_METRICS; kind++)
    {
      double sum = 0;

      for (guint i = 0; i < scope->runs[run].n_repeats; i++)
        sum += pfo_run_get_metric (repeats[i].data, kind);
      summary->metrics[kind] = sum / scope->runs[run].n_repeats;
    }
  for (guint i = 0; i < repeats->data->advice->len; i++)
    {
      const PfoAdvice *row = pfo_run_advice (repeats->data, i);
      PfoCheckKind kind = 0;

      if (row->kind != PFO_ADVICE_CHECK || row->text == NULL)
        continue;
      while (kind < PFO_N_CHECKS && g_strcmp0 (row->subject, reported_names[kind]) != 0)
        kind++;
      if (kind < PFO_N_CHECKS)
        summary->checks[kind] = (PfoCheck){ TRUE, pfo_reported_check_passes (row), NAN, row };
      else if (row->subject != NULL)
        g_ptr_array_add (summary->other_checks, (gpointer) row);
    }
}

static void
offer (PfoSummary *summary, PfoMetricKind kind, double value)
{
  if (isnan (summary->metrics[kind]) && isfinite (value))
    summary->metrics[kind] = value;
}

/* The fewest loops that bring most of the speed-up of all. */
static double
count_loops_to_tune (const double *gains, guint n_loops, double all)
{
  g_autoptr (GArray) ranks = pfo_rank (gains, n_loops);
  double saved = 0;
  guint count = 0;

  while (count < ranks->len && saved / (100 - saved) < MOST_OF_GAIN * all / (100 - all))
    saved += gains[g_array_index (ranks, guint32, count++)];
  return count > 0 ? (double) count : (double) NAN;
}

static void
add_loop_metrics (PfoSummary *summary, const PfoLoopAdvice *advice, guint run)
{
  g_autofree double *gains = g_new0 (double, advice->n_loops);
  double in_loops = NAN, innermost = 0, vectorised = NAN, gain = 0;
  gboolean is_advised = FALSE;

  for (guint32 id = 0; id < advice->n_loops; id++)
    {
      const PfoLoopFacts *facts = pfo_loop_facts (advice, run, id);

      if (facts->loop == NULL)
        continue;
      /* A paste with folded rows gives no share for some loops, and then no sum. */
      if (facts->loop->parent == PFO_NONE && isnan (facts->share))
        return;
      in_loops = fmax (in_loops, 0) + (facts->loop->parent == PFO_NONE ? facts->share : 0);
      innermost += facts->is_innermost ? facts->own_share : 0;
      if (facts->vectors != PFO_VECTORS_UNKNOWN)
        vectorised = fmax (vectorised, 0) + (facts->vectors == PFO_VECTORS_MOSTLY ? facts->own_share : 0);
      gain += gains[id] = pfo_loop_facts_get_vector_gain (facts);
      is_advised |= facts->loop->instructions > 0 || gains[id] > 0;
    }
  if (isnan (in_loops))
    return;
  offer (summary, PFO_METRIC_LOOPS_TIME, in_loops);
  offer (summary, PFO_METRIC_INNERMOST_TIME, innermost);
  offer (summary, PFO_METRIC_VECTORISED_TIME, vectorised);
  if (is_advised && gain < 100 && isnan (summary->metrics[PFO_METRIC_IF_VECTORISED]))
    {
      offer (summary, PFO_METRIC_IF_VECTORISED, 100 / (100 - gain));
      offer (summary, PFO_METRIC_LOOPS_TO_VECTORISE, count_loops_to_tune (gains, advice->n_loops, gain));
    }
}

static void
offer_check (PfoSummary *summary, PfoCheckKind kind, gboolean passes, double figure)
{
  PfoCheck *check = &summary->checks[kind];

  if (check->reported != NULL)
    check->figure = figure;
  else if (!isnan (figure))
    *check = (PfoCheck){ TRUE, passes, figure };
}

/* Only the program's own code counts, since the user cannot rebuild the rest. */
static void
check_build (PfoSummary *summary, const PfoMatching *matching, const PfoBuckets *categories, guint run)
{
  g_autoptr (PfoBuckets) functions = pfo_buckets_new_by (matching, PFO_BY_FUNCTION, NULL);
  g_autofree double *shares = pfo_buckets_mean (functions, run, PFO_ROLE_SHARE);
  const PfoRun *data = pfo_scope_first_repeat (matching->scope, run)->data;
  double own = 0, with_options = 0, with_target = 0, unoptimised = 0, generic = 0, without_lines = 0;

  for (guint32 group = 0; shares != NULL && group < matching->n_groups; group++)
    {
      PfoPlace place;

      if (!(shares[group] > 0)
          || g_strcmp0 (g_ptr_array_index (categories->names, pfo_buckets_of_group (categories, matching, group)),
                        PFO_CATEGORY_APPLICATION)
                 != 0)
        continue;
      place = pfo_matching_get_place (matching, group, run);
      own += shares[group];
      without_lines += place.file == NULL ? shares[group] : 0;
      if (place.compile_options == NULL)
        continue;
      with_options += shares[group];
      unoptimised += pfo_options_are_unoptimised (place.compile_options) ? shares[group] : 0;
      with_target += strstr (place.compile_options, " -march=") != NULL ? shares[group] : 0;
      generic += pfo_options_lack_target (place.compile_options) ? shares[group] : 0;
    }
  if (own == 0)
    return;
  offer (summary, PFO_METRIC_OWN_CODE_TIME, own);
  if (with_options > 0)
    offer_check (summary, PFO_CHECK_OPTIMISATION, unoptimised < LEAST_FAILING_SHARE, unoptimised);
  /* GCC records the target that it chose by itself; of other compilers, options without one tell nothing. */
  if (with_target > 0)
    offer_check (summary, PFO_CHECK_TARGET, generic < LEAST_FAILING_SHARE, generic);
  /* Other formats have no source lines whatever the build. */
  if (g_str_equal (data->format, "perf-data"))
    offer_check (summary, PFO_CHECK_DEBUG_INFO, without_lines < LEAST_FAILING_SHARE, without_lines);
}

/* Clang records no flags, but a loop in the old encoding of vectors shows the target too. */
static void
check_narrow_loops (PfoSummary *summary, const PfoLoopAdvice *advice, guint run)
{
  double narrow = 0;

  for (guint32 id = 0; id < advice->n_loops; id++)
    {
      const PfoIssue *issue = pfo_loop_facts_find_issue (pfo_loop_facts (advice, run, id), PFO_ADVICE_NARROW);

      if (issue != NULL && !isnan (issue->whole.figure))
        narrow += pfo_loop_facts (advice, run, id)->own_share;
    }
  if (!summary->checks[PFO_CHECK_TARGET].is_known && narrow >= LEAST_FAILING_SHARE)
    offer_check (summary, PFO_CHECK_TARGET, FALSE, narrow);
}

static const PfoAdvice *
find_row (const PfoRun *data, PfoAdviceKind kind)
{
  for (guint i = 0; i < data->advice->len; i++)
    if (pfo_run_advice (data, i)->kind == kind)
      return pfo_run_advice (data, i);
  return NULL;
}

static void
summary_init (PfoSummary *summary, const PfoMatching *matching, const PfoBuckets *categories,
              const PfoLoopAdvice *advice, guint run, gboolean is_filtered)
{
  const PfoScopeRun *figures = &matching->scope->runs[run];
  const PfoAdvice *only_loops = find_row (pfo_scope_first_repeat (matching->scope, run)->data, PFO_ADVICE_ONLY_LOOPS);
  double length = fmax (figures->elapsed, figures->seconds);

  *summary = (PfoSummary){ .other_checks = g_ptr_array_new () };
  take_reported (summary, matching->scope, run);
  for (PfoMetricKind kind = 0; is_filtered && kind < PFO_N_METRICS; kind++)
    summary->metrics[kind] = NAN;
  if (figures->clock == PFO_CLOCK_CPU)
    offer (summary, PFO_METRIC_ACTIVE_THREADS, figures->seconds / figures->elapsed);
  if (only_loops == NULL || only_loops->count > 0)
    add_loop_metrics (summary, advice, run);
  if (only_loops == NULL)
    check_build (summary, matching, categories, run);
  check_narrow_loops (summary, advice, run);
  if (!is_filtered)
    offer_check (summary, PFO_CHECK_LENGTH, length >= (figures->n_repeats > 1 ? LEAST_REPEATED_SECONDS : LEAST_SECONDS),
                 length);
  /* One thread loses little by a move, as it has no other to keep in step with. */
  if (pfo_scope_count_workers (matching->scope, run) > 1 || summary->checks[PFO_CHECK_AFFINITY].reported != NULL)
    offer_check (summary, PFO_CHECK_AFFINITY, summary->metrics[PFO_METRIC_AFFINITY] >= LEAST_AFFINITY,
                 summary->metrics[PFO_METRIC_AFFINITY]);
}

static void
summary_clear (gpointer summary)
{
  g_ptr_array_unref (((PfoSummary *) summary)->other_checks);
}

GArray *
pfo_summaries_new (const PfoMatching *matching, const GPtrArray *category_rules, const PfoLoopAdvice *advice,
                   const PfoFilter *filter)
{
  g_autoptr (PfoBuckets) categories = pfo_buckets_new_by (matching, PFO_BY_CATEGORY, category_rules);
  GArray *summaries = g_array_set_size (g_array_new (FALSE, FALSE, sizeof (PfoSummary)), matching->scope->n_runs);

  g_array_set_clear_func (summaries, summary_clear);
  for (guint run = 0; run < summaries->len; run++)
    summary_init (&g_array_index (summaries, PfoSummary, run), matching, categories, advice, run,
                  pfo_filter_get_n_steps (filter) > 0);
  return summaries;
}

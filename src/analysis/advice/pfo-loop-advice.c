#include "analysis/advice/pfo-loop-advice.h"

#include "base/pfo-sort.h"
#include "symbols/pfo-category.h"

/* Percent of a loop's instructions. A stray vector move makes no loop partly vectorised. */
#define PARTLY_FROM 20
#define MOSTLY_FROM 50
#define CLEAR_DIFFERENCE 25
#define JUDGED_FROM 20 /* samples */
#define LEAST_OWN_PART 0.05
/* An issue without a ceiling ranks as if this part of the loop could go. */
#define UNKNOWN_SAVING 0.2

static void
issue_clear (gpointer issue)
{
  g_array_unref (((PfoIssue *) issue)->lines);
}

const PfoIssue *
pfo_loop_facts_find_issue (const PfoLoopFacts *facts, PfoAdviceKind kind)
{
  for (guint i = 0; i < pfo_loop_facts_count_issues (facts); i++)
    if (pfo_loop_facts_issue (facts, i)->whole.kind == kind)
      return pfo_loop_facts_issue (facts, i);
  return NULL;
}

const PfoAdvice *
pfo_loop_facts_next_row (const PfoLoopFacts *facts, PfoAdviceKind kind, const PfoAdvice *previous)
{
  for (guint i = 0; facts->loop != NULL && i < facts->loop->n_advice; i++)
    {
      const PfoAdvice *row = pfo_run_advice (facts->data, facts->loop->first_advice + i);

      if (row->kind == kind && (previous == NULL || row > previous))
        return row;
    }
  return NULL;
}

static double
add (double a, double b)
{
  return isnan (a) ? b : isnan (b) ? a : a + b;
}

static double
weigh_row (const PfoAdvice *row)
{
  return fmax (row->kind == PFO_ADVICE_CALL ? row->figure : row->share, 0);
}

static void
add_line (GArray *lines, guint line)
{
  guint at = 0;

  while (at < lines->len && g_array_index (lines, guint, at) < line)
    at++;
  if (at == lines->len || g_array_index (lines, guint, at) != line)
    g_array_insert_val (lines, at, line);
}

static PfoIssue
gather_issue (const PfoLoopFacts *facts, const PfoAdvice *first)
{
  g_autoptr (GHashTable) subjects = g_hash_table_new (NULL, NULL);
  PfoIssue issue = { *first, g_array_new (FALSE, FALSE, sizeof (guint)) };
  double share = NAN, figure = NAN;
  guint count = 0;

  for (const PfoAdvice *row = first; row != NULL; row = pfo_loop_facts_next_row (facts, first->kind, row))
    {
      if (weigh_row (row) > weigh_row (&issue.whole))
        issue.whole = *row;
      if (row->line > 0)
        add_line (issue.lines, row->line);
      g_hash_table_add (subjects, (gpointer) row->subject);
      count += row->count;
      share = add (share, row->share);
      figure = add (figure, row->figure);
    }
  if (issue.lines->len > 0 && issue.whole.line == 0)
    {
      issue.whole.file = facts->loop->file;
      issue.whole.line = g_array_index (issue.lines, guint, 0);
    }
  issue.n_subjects = g_hash_table_size (subjects);
  issue.whole.count = count;
  issue.whole.share = share > 100 ? 100 : share;
  if (first->kind == PFO_ADVICE_CALL)
    issue.whole.figure = figure > 100 ? 100 : figure;
  return issue;
}

static int
compare_issues (gconstpointer first, gconstpointer second)
{
  const PfoAdvice *a = first, *b = second;
  double x = a->kind == PFO_ADVICE_CALL && !isnan (a->figure) ? 200 : fmax (a->saving, 0);
  double y = b->kind == PFO_ADVICE_CALL && !isnan (b->figure) ? 200 : fmax (b->saving, 0);

  return (x < y) - (x > y);
}

static void
gather_issues (PfoLoopFacts *facts)
{
  for (guint i = 0; i < facts->loop->n_advice; i++)
    {
      const PfoAdvice *row = pfo_run_advice (facts->data, facts->loop->first_advice + i);
      PfoIssue issue;

      if (!pfo_advice_is_issue (row->kind) || pfo_loop_facts_find_issue (facts, row->kind) != NULL)
        continue;
      if (facts->issues == NULL)
        g_array_set_clear_func (facts->issues = g_array_new (FALSE, FALSE, sizeof (PfoIssue)), issue_clear);
      issue = gather_issue (facts, row);
      g_array_append_val (facts->issues, issue);
      facts->gain = fmax (facts->gain, facts->own_share * issue.whole.saving / 100);
    }
  if (facts->issues != NULL)
    g_array_sort (facts->issues, compare_issues);
}

/* Raises `heaviest` for each row in which the repeat has a loop with more cost of its own. */
static void
choose_loops (PfoLoopAdvice *advice, guint index, double *heaviest)
{
  const PfoBuckets *buckets = advice->loops->buckets;
  const PfoScopeRepeat *repeat = &buckets->scope->repeats[index];
  const PfoColumns *columns = &repeat->profile->loops;

  for (PfoId id = 0; id < repeat->data->loops->len; id++)
    {
      guint32 bucket = buckets->of[index][id];
      PfoLoopFacts *facts = bucket != PFO_NONE ? pfo_loop_facts (advice, repeat->run, bucket) : NULL;
      double own = fmax (pfo_columns_get (columns, PFO_ROLE_OWN_SHARE, id), 0);
      double vectors = pfo_columns_get (columns, PFO_ROLE_VECTOR_SHARE, id);

      if (facts == NULL || (facts->loop != NULL && own <= heaviest[bucket]))
        continue;
      heaviest[bucket] = own;
      facts->data = repeat->data;
      facts->loop = pfo_run_loop (repeat->data, id);
      facts->is_innermost = id + 1 == repeat->data->loops->len || facts->loop[1].parent != id;
      facts->is_judged = facts->loop->instructions > 0 && !(own / 100 * repeat->profile->n_samples < JUDGED_FROM);
      facts->vector_share = vectors;
      facts->vector_bits = pfo_columns_get (columns, PFO_ROLE_VECTOR_WIDTH, id);
      facts->vectors = isnan (vectors)         ? PFO_VECTORS_UNKNOWN
                       : vectors > MOSTLY_FROM ? PFO_VECTORS_MOSTLY
                       : vectors > PARTLY_FROM ? PFO_VECTORS_PARTLY
                                               : PFO_VECTORS_NONE;
    }
}

static void
add_run (PfoLoopAdvice *advice, guint run)
{
  const PfoBuckets *buckets = advice->loops->buckets;
  const PfoScopeRun *figures = &buckets->scope->runs[run];
  g_autofree double *shares = pfo_buckets_mean (buckets, run, PFO_ROLE_SHARE);
  g_autofree double *own_shares = pfo_buckets_mean (buckets, run, PFO_ROLE_OWN_SHARE);
  g_autofree double *heaviest = g_new0 (double, advice->n_loops);

  for (guint i = 0; i < figures->n_repeats; i++)
    choose_loops (advice, figures->first_repeat + i, heaviest);
  for (guint32 id = 0; id < advice->n_loops; id++)
    {
      PfoLoopFacts *facts = pfo_loop_facts (advice, run, id);

      facts->share = shares != NULL ? shares[id] : (double) NAN;
      facts->own_share = own_shares != NULL ? own_shares[id] : facts->is_innermost ? facts->share : (double) NAN;
      facts->gain = NAN;
      /* How an outer loop counts its rounds is not what it is known for. */
      if (!facts->is_innermost && facts->own_share < LEAST_OWN_PART * facts->share)
        facts->vectors = PFO_VECTORS_UNKNOWN;
      /* A filter leaves loops without samples. */
      if (shares != NULL && isnan (facts->share) && isnan (facts->own_share))
        facts->loop = NULL;
      if (facts->loop != NULL)
        gather_issues (facts);
    }
}

PfoLoopAdvice *
pfo_loop_advice_new (const PfoLoopMatching *loops)
{
  PfoLoopAdvice *advice = g_new (PfoLoopAdvice, 1);

  *advice = (PfoLoopAdvice){ loops, loops->buckets->scope->n_runs, loops->loops->len };
  advice->facts = g_new0 (PfoLoopFacts, (gsize) advice->n_runs * advice->n_loops);
  for (guint run = 0; run < advice->n_runs; run++)
    add_run (advice, run);
  return advice;
}

void
pfo_loop_advice_free (PfoLoopAdvice *advice)
{
  for (gsize i = 0; i < (gsize) advice->n_runs * advice->n_loops; i++)
    g_clear_pointer (&advice->facts[i].issues, g_array_unref);
  g_free (advice->facts);
  g_free (advice);
}

gboolean
pfo_loop_vectors_differ (const PfoLoopFacts *a, const PfoLoopFacts *b)
{
  if (a->loop == NULL || b->loop == NULL)
    return FALSE;
  if (a->vectors == PFO_VECTORS_MOSTLY && b->vectors == PFO_VECTORS_MOSTLY)
    return fabs (a->vector_bits - b->vector_bits) > 0;
  return (a->vectors == PFO_VECTORS_MOSTLY || b->vectors == PFO_VECTORS_MOSTLY) && a->vectors != PFO_VECTORS_UNKNOWN
         && b->vectors != PFO_VECTORS_UNKNOWN && fabs (a->vector_share - b->vector_share) >= CLEAR_DIFFERENCE;
}

const char *
pfo_loop_facts_get_options (const PfoLoopFacts *facts)
{
  return pfo_run_function (facts->data, facts->loop->function)->compile_options;
}

double
pfo_loop_facts_get_vector_gain (const PfoLoopFacts *facts)
{
  static const PfoAdviceKind kinds[] = { PFO_ADVICE_SCALAR, PFO_ADVICE_NARROW, PFO_ADVICE_REMAINDER };
  double gain = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      const PfoIssue *issue = pfo_loop_facts_find_issue (facts, kinds[i]);

      if (issue != NULL)
        gain = fmax (gain, facts->own_share * issue->whole.saving / 100);
    }
  return gain;
}

double
pfo_loop_facts_get_reach (const PfoLoopFacts *facts)
{
  const PfoIssue *call = pfo_loop_facts_find_issue (facts, PFO_ADVICE_CALL);

  return fmin (fmax (facts->own_share, 0) + (call != NULL ? fmax (call->whole.figure, 0) : 0), 100);
}

static gboolean
can_be_changed (const PfoLoop *loop, const char *category)
{
  return g_strcmp0 (category, PFO_CATEGORY_APPLICATION) == 0
         || (g_strcmp0 (category, PFO_CATEGORY_LIBRARY) == 0 && loop->file != NULL);
}

GArray *
pfo_loop_advice_rank (const PfoLoopAdvice *advice, guint run, const PfoMatching *matching, const PfoBuckets *categories)
{
  g_autofree double *weights = g_new (double, advice->n_loops);

  for (guint32 id = 0; id < advice->n_loops; id++)
    {
      const PfoLoopFacts *facts = pfo_loop_facts (advice, run, id);
      /* What an outer loop calls is mostly the rest of the program. */
      double stake = facts->is_innermost ? pfo_loop_facts_get_reach (facts) : fmax (facts->own_share, 0);
      guint32 group = pfo_loop_group (advice->loops, id)->group;
      gboolean counts =
          facts->issues != NULL
          && (categories == NULL
              || can_be_changed (facts->loop, g_ptr_array_index (categories->names,
                                                                 pfo_buckets_of_group (categories, matching, group))));

      weights[id] = counts ? fmax (facts->gain, UNKNOWN_SAVING * stake) : (double) NAN;
    }
  return pfo_rank (weights, advice->n_loops);
}

guint
pfo_scope_choose_advised_run (const PfoScope *scope, const char *name)
{
  guint named = name != NULL ? pfo_scope_find_run (scope, name) : PFO_NONE;

  if (named != PFO_NONE)
    return named;
  return scope->runs[0].workers < scope->runs[scope->n_runs - 1].workers ? 0 : scope->n_runs - 1;
}

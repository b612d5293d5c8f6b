/* What each run says of each row of loops: its use of vectors, its issues, and what curing them could save. */
#pragma once

#include "analysis/match/pfo-loop-matching.h"

/* The rows of one kind of advice, taken together. */
typedef struct
{
  PfoAdvice whole; /* with the line and the subject of the weightiest row */
  GArray *lines;   /* guint, rising, in `whole.file` */
  guint n_subjects;
} PfoIssue;

typedef enum
{
  PFO_VECTORS_UNKNOWN,
  PFO_VECTORS_NONE,
  PFO_VECTORS_PARTLY,
  PFO_VECTORS_MOSTLY,
} PfoVectorUse;

/* The code is that of the repeat and, of several loops in one row, the loop that has the most samples of its own. */
typedef struct
{
  const PfoRun *data;
  const PfoLoop *loop; /* NULL where the run does not list it */
  double share, own_share;
  PfoVectorUse vectors;
  double vector_share, vector_bits;
  gboolean is_innermost;
  gboolean is_judged; /* it was analysed, with enough samples that a missing issue is not there */
  GArray *issues;     /* PfoIssue: calls first, then the largest saving; NULL where there is none */
  double gain; /* percent of the run that curing the weightiest issue saves at most; NAN where none has a ceiling */
} PfoLoopFacts;

typedef struct
{
  const PfoLoopMatching *loops; /* which must outlive this */
  guint n_runs, n_loops;
  PfoLoopFacts *facts;
} PfoLoopAdvice;

PfoLoopAdvice *pfo_loop_advice_new (const PfoLoopMatching *loops);
void pfo_loop_advice_free (PfoLoopAdvice *advice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoLoopAdvice, pfo_loop_advice_free)

#define pfo_loop_facts(advice, run, id) (&(advice)->facts[(gsize) (run) * (advice)->n_loops + (id)])

static inline guint
pfo_loop_facts_count_issues (const PfoLoopFacts *facts)
{
  return facts->issues != NULL ? facts->issues->len : 0;
}

#define pfo_loop_facts_issue(facts, i) (&g_array_index ((facts)->issues, PfoIssue, (i)))

/* Each gives NULL where there is none. The second also finds what is no issue, and goes on after `previous`. */
const PfoIssue *pfo_loop_facts_find_issue (const PfoLoopFacts *facts, PfoAdviceKind kind);
const PfoAdvice *pfo_loop_facts_next_row (const PfoLoopFacts *facts, PfoAdviceKind kind, const PfoAdvice *previous);

/* Whether the two use vectors in clearly different ways. */
gboolean pfo_loop_vectors_differ (const PfoLoopFacts *a, const PfoLoopFacts *b);

/* Those of the function that holds it, or NULL. */
const char *pfo_loop_facts_get_options (const PfoLoopFacts *facts);

/* Percent of the run that wider vectors would save at most; 0 where they would not help. */
double pfo_loop_facts_get_vector_gain (const PfoLoopFacts *facts);

/* Percent of the run that lies in the loop's own code and under its calls. */
double pfo_loop_facts_get_reach (const PfoLoopFacts *facts);

/* The loops of a run that have issues (guint32), the most promising first. Given the matching's `categories`, it leaves
 * out those of the C library, MPI and the like, which their user cannot change. */
GArray *pfo_loop_advice_rank (const PfoLoopAdvice *advice, guint run, const PfoMatching *matching,
                              const PfoBuckets *categories);

/* Advice is wanted for the latest build: the run named `name`, else the last one, or of a scaling series the first. */
guint pfo_scope_choose_advised_run (const PfoScope *scope, const char *name);

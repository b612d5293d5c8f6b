/* A partition of each run's functions, or of its loops, into the rows of a table; and the rows' figures. */
#pragma once

#include "analysis/match/pfo-matching.h"

typedef struct
{
  const PfoScope *scope; /* which must outlive the buckets */
  guint n;
  guint32 **of; /* [repeat][function or loop]; PFO_NONE leaves it out */
  gboolean of_loops;
  GPtrArray *names; /* of modules, categories, namespaces or paths; one may be NULL */
  GArray *parents;  /* guint32, where namespaces or folders form a tree; else NULL */
  gboolean nests;   /* the figures of a bucket take in those of the buckets below it */
  gboolean borrows;
  PfoColumns
      *columns; /* by repeat: the figures of buckets that are lines or source loops, and ignore `of`; else NULL */
  gboolean with_callees;       /* what is compared is the total cost */
  const PfoMatching *matching; /* where the buckets are its groups; else NULL */
  const GArray *doubts;        /* PfoDoubt, likewise */
} PfoBuckets;

/* None yet, with every function or loop left out. */
PfoBuckets *pfo_buckets_new (const PfoScope *scope, gboolean of_loops);

/* Bucket numbers are those of the matching's groups, or of its modules. `category_rules` may be NULL. */
PfoBuckets *pfo_buckets_new_by (const PfoMatching *matching, PfoGrouping by, const GPtrArray *category_rules);
void pfo_buckets_free (PfoBuckets *buckets);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoBuckets, pfo_buckets_free)

/* The bucket that a group's first member is in. */
guint32 pfo_buckets_of_group (const PfoBuckets *buckets, const PfoMatching *matching, guint32 group);

const PfoColumns *pfo_buckets_get_columns (const PfoBuckets *buckets, guint repeat);

/* Each of the following gives one figure for each bucket, to be freed with g_free(); or NULL where there is no such
 * column. */

double *pfo_buckets_sum (const PfoBuckets *buckets, guint repeat, PfoRole role);

/* The counts of any of the repeat's events. */
double *pfo_buckets_count (const PfoBuckets *buckets, guint repeat, const PfoProfile *profile);

/* Over a run's repeats. A cost that some repeats do not list counts as nothing in those. */
double *pfo_buckets_mean (const PfoBuckets *buckets, guint run, PfoRole role);

/* The same for the report's own column with that title. */
double *pfo_buckets_mean_other (const PfoBuckets *buckets, guint run, const char *title);

/* The time of the mean worker, and the slowest thread's time over that. */
double *pfo_buckets_per_worker (const PfoBuckets *buckets, guint run);
double *pfo_buckets_imbalance (const PfoBuckets *buckets, guint run);

/* Never NULL: the highest share in any run; next to 0 for what has only a total; NAN for what no run lists. */
double *pfo_buckets_weigh (const PfoBuckets *buckets);

/* The stated count, else the number of threads seen; 0 where unknown. */
guint pfo_scope_count_workers (const PfoScope *scope, guint run);

const PfoColumn *pfo_columns_find_other (const PfoColumns *columns, const char *title);

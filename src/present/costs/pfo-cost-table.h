/* What the tables of functions, loops, modules, comparison and scaling share: rows that stand for buckets, and the
 * columns of their figures. */
#pragma once

#include "analysis/compare/pfo-compare.h"
#include "analysis/lines/pfo-line-costs.h"
#include "analysis/match/pfo-loop-matching.h"
#include "present/pfo-view-builder.h"

typedef struct
{
  const PfoBuckets *buckets; /* NULL where the table has no such rows */
  guint32 *row_of;           /* by bucket; PFO_NO_ROW where it is left out */
} PfoRowSet;

typedef enum
{
  PFO_SET_MAIN,
  PFO_SET_MEMBERS,
  PFO_SET_LOOPS,
  PFO_N_SETS,
} PfoRowSetKind;

typedef struct
{
  PfoViewBuilder *builder;
  PfoTable *table;
  PfoGrouping by;
  PfoBuckets *main;
  PfoBuckets *members;    /* NULL unless merged rows unfold */
  PfoLoopMatching *loops; /* NULL unless functions unfold to loops */
  PfoLineCosts *lines;    /* by line or by loop: it owns `main`. Else NULL */
  PfoRowSet sets[PFO_N_SETS];
  guint32 unlisted_row;
  gboolean prefers_seconds; /* to shares, where the request names no metric */
} PfoCostTable;

typedef enum
{
  PFO_NEST_NOTHING = 0,
  PFO_NEST_MEMBERS = 1 << 0,
  PFO_NEST_LOOPS = 1 << 1,
} PfoNesting;

void pfo_cost_table_init (PfoCostTable *self, PfoViewBuilder *builder, PfoGrouping by, PfoNesting nesting);
void pfo_cost_table_clear (PfoCostTable *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PfoCostTable, pfo_cost_table_clear)

/* Rows. */

/* A row for each main bucket whose weight is not NAN, the largest first, with what is nested in it. */
void pfo_cost_table_add_rows (PfoCostTable *self, const double *weights);
/* `parent` may be PFO_NO_ROW. */
void pfo_cost_table_add_loop_row (PfoCostTable *self, guint32 id, guint32 parent);
void pfo_cost_table_add_unlisted_row (PfoCostTable *self);

/* The share that a run's report does not list; NAN where it lists no costs at all. */
double pfo_scope_get_unlisted (const PfoScope *scope, guint run);
gboolean pfo_scope_has_unlisted (const PfoScope *scope);

/* The row key and the name of a module's or category's bucket. */
char *pfo_bucket_dup_key (const PfoMatching *matching, const PfoBuckets *buckets, PfoGrouping by, guint32 bucket);
const char *pfo_bucket_get_label (const PfoBuckets *buckets, PfoGrouping by, guint32 bucket);
PfoGrouping pfo_key_get_grouping (const char *key);
/* PFO_NONE where no bucket has the key. */
guint32 pfo_buckets_find_key (const PfoMatching *matching, const PfoBuckets *buckets, PfoGrouping by, const char *key);

/* Columns, in the order in which they usually stand. */

/* A NULL `title` names what the rows are. */
void pfo_cost_table_add_name_columns (PfoCostTable *self, const char *title);
/* Every figure that the runs have. That with the id `metric`, if any, is shown with a bar. */
void pfo_cost_table_add_figures (PfoCostTable *self, const char *metric);
/* Whether some kind of report has a figure with that id. */
gboolean pfo_metric_is_known (const char *id);
void pfo_cost_table_add_source_columns (PfoCostTable *self);

/* Copies figures by bucket into the rows of one set. */
void pfo_row_set_fill (const PfoRowSet *set, PfoTableColumn *column, const double *values);

/* One run's changes against the baseline. All the columns start hidden; `percent` and `below` are NULL unless they
 * were asked for. */
typedef struct
{
  PfoTableColumn *delta, *percent, *verdict, *low, *high, *below;
  double common_factor;
} PfoChangeColumns;

/* Gives one PfoChangeColumns for each run, the baseline's empty; free with g_free(). NULL when cancelled. */
PfoChangeColumns *pfo_cost_table_add_changes (PfoCostTable *self, PfoBasis basis, gboolean in_full, GError **error);

/* As JSON spells it. */
const char *pfo_basis_to_string (PfoBasis basis);
PfoUnit pfo_basis_get_unit (PfoBasis basis);
PfoUnit pfo_basis_get_change_unit (PfoBasis basis);

/* The figures of one table (a profile's functions, or its loops), a column at a time. NAN means absent. */
#pragma once

#include <glib.h>
#include <math.h>

/* Shares are in percent of the run. Self cost is a function with its loops but without its callees, or a loop with
 * its inner loops; own cost leaves the loops out; total cost has the callees in. Saved by number: only append. */
typedef enum
{
  PFO_ROLE_SHARE,
  PFO_ROLE_SECONDS,
  PFO_ROLE_COUNT, /* in the event's own unit: periods, instructions, bytes */
  PFO_ROLE_SAMPLES,
  PFO_ROLE_OWN_SHARE,
  PFO_ROLE_OWN_SECONDS,
  PFO_ROLE_TOTAL_SHARE,
  PFO_ROLE_THREADS,
  PFO_ROLE_MAX_THREAD_SECONDS,
  PFO_ROLE_DEVIATION_SECONDS, /* across threads, so it says nothing about noise */
  PFO_ROLE_CALLS,
  PFO_ROLE_VECTOR_SHARE, /* percent of instructions */
  PFO_ROLE_VECTOR_WIDTH, /* bits */
  PFO_ROLE_VECTOR_GAIN,  /* estimated speed-up if fully vectorised */
  PFO_ROLE_OTHER,        /* no code understands it; it is shown under its own title */
} PfoRole;

typedef enum
{
  PFO_MERGE_SUM,
  PFO_MERGE_MAX,
  PFO_MERGE_NONE,
} PfoMerge;

typedef struct
{
  PfoRole role;
  PfoMerge merge;
  char *title;      /* PFO_ROLE_OTHER only: the report's heading, without the run's name */
  char *unit;       /* PFO_ROLE_OTHER only: "%", "s" or NULL */
  GArray *numbers;  /* double; may be shorter than the table */
  GPtrArray *texts; /* cells that are no numbers, owned by the run's strings; NULL until there is one */
} PfoColumn;

typedef struct
{
  PfoColumn *by_role[PFO_ROLE_OTHER]; /* NULL where the report has no such column */
  GPtrArray *all;                     /* PfoColumn, those above included */
} PfoColumns;

static inline double
pfo_column_get (const PfoColumn *column, guint row)
{
  return column != NULL && row < column->numbers->len ? g_array_index (column->numbers, double, row) : (double) NAN;
}

static inline double
pfo_columns_get (const PfoColumns *columns, PfoRole role, guint row)
{
  return pfo_column_get (columns->by_role[role], row);
}

const char *pfo_column_get_text (const PfoColumn *column, guint row);

void pfo_columns_init (PfoColumns *columns);
void pfo_columns_clear (PfoColumns *columns);

/* Each finds the column or adds it. */
PfoColumn *pfo_columns_ensure (PfoColumns *columns, PfoRole role);
PfoColumn *pfo_columns_ensure_other (PfoColumns *columns, const char *title, const char *unit, PfoMerge merge);

void pfo_column_set (PfoColumn *column, guint row, double value);
/* Joins `value` to what the cell holds by the column's merge rule. NAN changes nothing. */
void pfo_column_add (PfoColumn *column, guint row, double value);
/* `text` must come from pfo_run_intern(). */
void pfo_column_set_text (PfoColumn *column, guint row, const char *text);

/* As above, on the role's column, which a NAN does not create. */
void pfo_columns_set (PfoColumns *columns, PfoRole role, guint row, double value);
void pfo_columns_add (PfoColumns *columns, PfoRole role, guint row, double value);

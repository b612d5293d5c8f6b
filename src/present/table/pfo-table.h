#pragma once

#include <json-glib/json-glib.h>

#include "analysis/compare/pfo-compare.h"
#include "model/pfo-row-key.h"

/* The one table type. A view fills it once; after that it is only read, from any thread. */

#define PFO_NO_ROW G_MAXUINT32
#define PFO_NO_RUN (-1)

/* Strings are borrowed from the runs, or come from pfo_table_intern(). Any but `name` may be NULL. */
typedef struct
{
  const char *name; /* whole; a cell shortens it */
  const char *key;  /* NULL: made from `group` on demand. Read it through pfo_table_dup_key() */
  const char *module;
  const char *file;
  guint32 line, last_line; /* 0: unknown */
  guint32 parent;          /* an earlier row, or PFO_NO_ROW */
  guint32 group;           /* the function in the table's matching that this row is or lies in, or PFO_NO_ROW */
  guint32 depth : 24;      /* 0 at the top */
  guint32 kind : 6;        /* PfoRowKind */
  guint32 has_children : 1;
  guint32 is_plain : 1; /* its function has one symbol, which is also its name: a search need look no further */
} PfoRow;

typedef enum
{
  /* Columns that read the row itself. */
  PFO_UNIT_NAME,
  PFO_UNIT_MODULE,
  PFO_UNIT_SOURCE, /* file:line, a link */
  /* Columns of `texts`. */
  PFO_UNIT_TEXT,
  /* Columns of `numbers`. */
  PFO_UNIT_PERCENT,
  PFO_UNIT_POINTS, /* a difference of shares */
  PFO_UNIT_SECONDS,
  PFO_UNIT_COUNT,
  PFO_UNIT_NUMBER,
  PFO_UNIT_FACTOR,   /* 1.5× */
  PFO_UNIT_FRACTION, /* 0.75 in JSON and CSV, 75.0% for people */
  PFO_UNIT_VERDICT,  /* a PfoVerdict */
} PfoUnit;

typedef enum
{
  PFO_COLUMN_HIDDEN = 1 << 0, /* offered by the column chooser; JSON and CSV always have it */
  PFO_COLUMN_BAR = 1 << 1,    /* a bar in the cell, full at `scale` */
  PFO_COLUMN_HEAT = 1 << 2,   /* a tinted cell; 0 is the worst, `scale` the best */
  PFO_COLUMN_SIGNED = 1 << 3, /* a change: drawn with a sign and an arrow, and more is worse */
  PFO_COLUMN_CHANGE = 1 << 4, /* JSON has it under `changes`, not `values` */
  PFO_COLUMN_COST = 1 << 5,   /* an absent figure reads "below 1%" or "not listed" */
  PFO_COLUMN_SCREEN = 1 << 6, /* left out of JSON */
} PfoColumnFlags;

typedef struct PfoTableColumn PfoTableColumn;
struct PfoTableColumn
{
  const char *id;    /* the JSON field, the same for every run: "share" */
  const char *key;   /* unique in the table: "share:gcc" */
  const char *title; /* without the run's name: "Share". Where it is empty, the run's name is the heading */
  int run;           /* an index into the table's runs, or PFO_NO_RUN */
  PfoUnit unit;
  PfoColumnFlags flags;
  double scale;
  double step;        /* the table's `time_step` */
  guint order;        /* in which it was added. CSV keeps it, wherever the column was moved */
  double *numbers;    /* by row; NAN is absent */
  const char **texts; /* by row; NULL is absent */

  /* Optional, for a column of texts: by row, what JSON has in place of the text. */
  JsonNode *const *nodes;

  /* Optional. The change is drawn in this column's cells, after the figure; a verdict colours or mutes it. */
  const PfoTableColumn *change;
  const PfoTableColumn *verdict;
  const PfoTableColumn *low, *high; /* bounds of this column's figure */
};

typedef struct
{
  const char *name;
  guint index;  /* its place in the study */
  guint colour; /* the run's place in the palette */
  gboolean is_baseline;
  gboolean is_focus; /* the headline is about it, so it stays where not all runs fit */
  double threshold;  /* the smallest share that the report would list; NAN where unknown */
  const PfoScopeRun *figures;
  PfoRunChange *change; /* against the baseline, in a view of changes; else NULL */
  JsonObject *fields;   /* what the view adds to the run's JSON. Nothing reads it back */
} PfoTableRun;

typedef struct
{
  PfoRow *rows; /* depth first, in the view's own order */
  guint n_rows;
  PfoTableColumn **columns;
  guint n_columns;
  PfoTableRun *runs;
  guint n_runs;
  PfoMatching *matching; /* may be NULL */
  JsonObject *fields;    /* more top-level JSON members */
  double time_step;      /* the scope's */
  gboolean is_bottom_up; /* of a call tree: its roots are where the cost lies */
  int depth_base;        /* JSON's `depth` of a top row; -1, the default, leaves the field out */
} PfoTable;

void pfo_table_free (PfoTable *table);

/* Building: add all rows, depth first, then the columns. */

PfoTable *pfo_table_new (guint n_runs);
void pfo_table_set_matching (PfoTable *table, PfoMatching *matching);

/* Keeps `data`, from which rows borrow strings, until the table goes. */
void pfo_table_keep (PfoTable *table, gpointer data, GDestroyNotify destroy);
const char *pfo_table_intern (PfoTable *table, const char *text);
const char *pfo_table_intern_key (PfoTable *table, const PfoRowKey *key);
const char *pfo_table_printf (PfoTable *table, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Makes room for so many rows at once, which spares a large table the copies of growing. */
void pfo_table_reserve (PfoTable *table, guint n_rows);

/* The new row is number n_rows - 1. The pointer holds until the next call. */
PfoRow *pfo_table_add_row (PfoTable *table, PfoRowKind kind, guint32 parent, const char *name);

/* Adds a row with the name, module and source of a function of the table's matching. */
PfoRow *pfo_table_add_group_row (PfoTable *table, PfoRowKind kind, guint32 parent, guint32 group);

/* Gives the same to a row that is already there. */
void pfo_table_set_row_group (const PfoTable *table, PfoRow *row, guint32 group);

/* Every cell starts absent. */
PfoTableColumn *pfo_table_add_column (PfoTable *table, const char *id, const char *title, int run, PfoUnit unit,
                                      PfoColumnFlags flags);

/* Unhides a column, where there is one. */
void pfo_table_show_column (PfoTable *table, const char *id, int run);

/* Puts the column with that id, where there is one, at `place`, or last. */
void pfo_table_move_column (PfoTable *table, const char *id, int run, guint place);
/* Drops unreferenced columns that stayed empty, and gives those without a `scale` the largest figure of their id.
 * pfo_view_build() calls it. */
void pfo_table_finish (PfoTable *table);

/* Reading. */

gboolean pfo_table_has_cell (const PfoTable *table, guint32 row, const PfoTableColumn *column);
const PfoTableColumn *pfo_table_find_column (const PfoTable *table, const char *id, int run);
const PfoTableColumn *pfo_table_find_column_by_key (const PfoTable *table, const char *key);

/* "Share" with one run, "gcc: Share" with several. */
char *pfo_table_dup_heading (const PfoTable *table, const PfoTableColumn *column);

/* A function has the same key in every view. */
char *pfo_table_dup_key (const PfoTable *table, guint32 row);

/* The first row with this key, else the first that lies in the function with this key, else PFO_NO_ROW. */
guint32 pfo_table_find_key (const PfoTable *table, const char *key);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoTable, pfo_table_free)

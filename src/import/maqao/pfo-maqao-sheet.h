/* A MAQAO table of functions and loops, whichever form it came in. Pages, pastes and CSV files each fill a sheet, and
 * one function turns a sheet into runs. */
#pragma once

#include "import/pfo-reader.h"

#define PFO_MAQAO_FORMAT "maqao"
#define PFO_MAQAO_ALL_RUNS G_MAXUINT

typedef enum
{
  PFO_MAQAO_FIGURE,
  PFO_MAQAO_WALL_RATIO, /* the slowest thread's time, as a percent of wall time */
  PFO_MAQAO_CATEGORIES, /* "MPI (%): 90.63 System (%): 9.38" */
  PFO_MAQAO_OPTIONS,
  PFO_MAQAO_ONE_REPEAT, /* on a stability page, a figure that functions also have as a mean */
} PfoMaqaoUse;

typedef struct
{
  const char *title; /* without run and unit; NULL for a column to pass over */
  const char *unit;
  PfoRole role;
  PfoMerge merge;
  PfoMaqaoUse use;
  guint run; /* or PFO_MAQAO_ALL_RUNS */
} PfoMaqaoColumn;

typedef enum
{
  PFO_MAQAO_LEAF,
  PFO_MAQAO_OPEN,   /* its loops follow */
  PFO_MAQAO_FOLDED, /* it has loops that the paste does not show */
} PfoMaqaoFold;

typedef struct
{
  const char *file;
  guint line;
  guint last_line;
} PfoMaqaoRange;

/* Rows lie depth first. */
typedef struct
{
  const char *name; /* of a function */
  const char *module;
  const char *options;
  gboolean is_loop;
  gint64 id;    /* MAQAO's own, unique within a module; for a function only in CSV files */
  guint parent; /* the row that holds a loop */
  gboolean guessed;
  PfoMaqaoFold fold;
  PfoMaqaoRange source;
  PfoMaqaoRange *sources; /* by run, where they differ; else NULL */
  double exact_share;     /* the first run's, unrounded; or NAN */
  const char **cells;     /* by column; may be fewer */
  guint n_cells;
  PfoId built; /* its function or loop in the run built last, or PFO_NONE */
} PfoMaqaoRow;

typedef struct
{
  const char *name; /* or NULL */
  guint processes;  /* 0 where unknown */
  guint threads;    /* for each process */
  guint observed_threads;
  double profiled; /* NAN where the rows must tell */
  double elapsed;
  GArray *facts;                 /* PfoFact */
  double metrics[PFO_N_METRICS]; /* NAN where unknown */
  PfoMetricKind ceiling;         /* that the next "Potential Speedup" is of; else PFO_N_METRICS */
} PfoMaqaoRun;

typedef struct
{
  GStringChunk *strings;
  GArray *runs;    /* PfoMaqaoRun */
  GArray *columns; /* PfoMaqaoColumn */
  GArray *rows;    /* PfoMaqaoRow */
  const char *application;
  const char *scaling; /* "weak", "strong" or NULL */
  double threshold;
  gboolean loops_are_inclusive; /* before 2.20.3 a loop's figures leave out its inner loops */
  gboolean seconds_are_means;   /* before 2.15 a function's time is a mean over the threads that ran it */
  gboolean is_stability;
  gboolean has_siblings; /* the other runs of its report are in other sheets */
} PfoMaqaoSheet;

#define pfo_maqao_run(sheet, index) (&g_array_index ((sheet)->runs, PfoMaqaoRun, (index)))
#define pfo_maqao_column(sheet, index) (&g_array_index ((sheet)->columns, PfoMaqaoColumn, (index)))
#define pfo_maqao_row(sheet, index) (&g_array_index ((sheet)->rows, PfoMaqaoRow, (index)))

PfoMaqaoSheet *pfo_maqao_sheet_new (void);
void pfo_maqao_sheet_free (PfoMaqaoSheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoMaqaoSheet, pfo_maqao_sheet_free)

/* A copy that lives as long as the sheet. NULL gives NULL. */
const char *pfo_maqao_sheet_keep (PfoMaqaoSheet *sheet, const char *text);

guint pfo_maqao_sheet_ensure_run (PfoMaqaoSheet *sheet, const char *name);
void pfo_maqao_sheet_add_fact (PfoMaqaoSheet *sheet, guint run, const char *key, const char *value);

/* Appends a row that holds `cells` from index `first`. The pointer lasts until the next row. */
PfoMaqaoRow *pfo_maqao_sheet_add_row (PfoMaqaoSheet *sheet, const GPtrArray *cells, guint first);

/* The run's column of that role, or PFO_NONE. */
guint pfo_maqao_sheet_find_column (const PfoMaqaoSheet *sheet, PfoRole role, guint run);

/* Both take PFO_NONE as `column`, and give "" or NAN for what is not there. */
const char *pfo_maqao_row_text (const PfoMaqaoRow *row, guint column);
double pfo_maqao_row_number (const PfoMaqaoRow *row, guint column);

/* Reads `a.c:16-24,b.h:3-3` or `/src/a.c: 16-24 /src/a.c: 35-103`, in which inlined code is mixed. Gives the span
 * of the ranges in `wanted` (a base name), or without it the largest stretch, outside headers if there is one. */
PfoMaqaoRange pfo_maqao_sheet_parse_ranges (PfoMaqaoSheet *sheet, const char *text, const char *wanted);

gboolean pfo_maqao_range_contains (const PfoMaqaoRange *outer, const PfoMaqaoRange *inner);

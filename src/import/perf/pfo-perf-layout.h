/* The columns of a `perf report` or `perf diff` table, and the cutting of its rows. Headings need not line up with the
 * rows, and spaces may have collapsed, so cells are found from both ends and from the "[.]" mark, not by position. */
#pragma once

#include "import/pfo-scan.h"

typedef enum
{
  /* Figures: a group of events prints one for each event. */
  PFO_PERF_SELF,
  PFO_PERF_CHILDREN,
  PFO_PERF_SAMPLES,
  PFO_PERF_PERIOD,
  PFO_PERF_OTHER_SHARE,
  /* Figures of perf diff. */
  PFO_PERF_BASELINE,
  PFO_PERF_BASE_PERIOD,
  PFO_PERF_DELTA,
  PFO_PERF_RATIO,
  PFO_PERF_FORMULA,
  /* Keys. */
  PFO_PERF_COMMAND,
  PFO_PERF_THREAD,
  PFO_PERF_MODULE,
  PFO_PERF_SYMBOL,
  PFO_PERF_SOURCE_LINE,
  PFO_PERF_SOURCE_FILE,
  PFO_PERF_IPC,
  PFO_PERF_LEVEL, /* under --hierarchy: whichever key the row's depth stands for */
  PFO_PERF_OTHER,
  PFO_PERF_N_KINDS,
} PfoPerfKind;

typedef struct
{
  PfoPerfKind kind;
  char *title;
  gsize end; /* the offset in the heading at which the title ends */

  /* Of the last row that was cut. */
  PfoSpan cell;    /* its text is NULL where the row has no such cell */
  double *figures; /* one for each event; NAN where the row has none */
} PfoPerfColumn;

typedef struct
{
  PfoPerfColumn *columns;
  guint n_columns;
  PfoPerfColumn *by_kind[PFO_PERF_N_KINDS]; /* the first of each kind, or NULL */
  guint n_events;
  char *separator; /* of `-t`, or NULL */
  GArray *levels;  /* PfoPerfKind for each depth of --hierarchy, or NULL */

  /* Of the last row that was cut. */
  char mark;    /* '.' or 'k'; 0 where it has no symbol */
  gsize indent; /* where its first figure ends */

  GString *scratch;
} PfoPerfLayout;

static inline gboolean
pfo_perf_kind_is_figure (PfoPerfKind kind)
{
  return kind < PFO_PERF_COMMAND;
}

/* Each returns NULL where the line is no heading, or no row with a symbol. */
PfoPerfLayout *pfo_perf_layout_new_for_heading (const char *line, guint n_events);
PfoPerfLayout *pfo_perf_layout_new_for_row (const char *line, guint n_events);
void pfo_perf_layout_free (PfoPerfLayout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoPerfLayout, pfo_perf_layout_free)

#define PFO_PERF_MARKS ".kKguH"

/* The "[.] " before a symbol, or NULL. */
const char *pfo_perf_find_mark (const char *text);

/* Fills the columns from a row. The cells last as long as the line. Returns FALSE where it is no row of this layout. */
gboolean pfo_perf_layout_cut (PfoPerfLayout *layout, const char *line);

/* The same for the columns from `first` on, where `text` holds only those. */
gboolean pfo_perf_layout_cut_from (PfoPerfLayout *layout, guint first, const char *text);

static inline PfoSpan
pfo_perf_layout_get_cell (const PfoPerfLayout *layout, PfoPerfKind kind)
{
  return layout->by_kind[kind] != NULL ? layout->by_kind[kind]->cell : (PfoSpan){ NULL, 0 };
}

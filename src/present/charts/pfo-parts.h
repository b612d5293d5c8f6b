/* A program's modules, categories, namespaces or files, as one request shows them. */
#pragma once

#include "analysis/breakdown/pfo-breakdown.h"
#include "present/charts/pfo-chart-spec.h"
#include "present/charts/pfo-part-words.h"
#include "present/costs/pfo-cost-table.h"

/* What gets a colour of its own: a part with all that it holds, or a function that lies in none of those. */
typedef struct
{
  guint32 part;  /* or PFO_NONE */
  guint32 group; /* of a function; else PFO_NONE */
  double weight; /* its highest share in any run */
  PfoPaint paint;
} PfoSlice;

typedef struct
{
  const PfoViewBuilder *builder;
  PfoGrouping by;
  PfoBuckets *own;   /* each function in its innermost part, unless it is out of sight */
  PfoBuckets whole;  /* the same, where a part's figures take in those below it */
  double *weights;   /* by part: its highest share in any run */
  guint32 root;      /* the part that is drilled into, or PFO_NONE */
  guint32 trunk;     /* the slices lie in it: the root, or a part below it that holds nearly all */
  GArray *slices;    /* PfoSlice, the heaviest first */
  GString *left_out; /* the names of the parts that are; NULL where none is */
} PfoParts;

/* Shows all parts. */
PfoParts *pfo_parts_new (const PfoViewBuilder *builder, PfoGrouping by);
/* By modules, unless one of those holds nearly all, and namespaces or files tell more. */
PfoParts *pfo_parts_new_telling (const PfoViewBuilder *builder);
void pfo_parts_free (PfoParts *parts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoParts, pfo_parts_free)

/* `text` is a part's key, its name or the last steps of its path. The key of what these parts lack gives PFO_NONE,
 * since a request keeps it from one breakdown to the next; an unknown name is an error. */
gboolean pfo_parts_find (const PfoParts *parts, const char *text, guint32 *part, GError **error);
void pfo_parts_enter (PfoParts *parts, guint32 part);
void pfo_parts_leave_out (PfoParts *parts, guint32 part);

/* PFO_NONE where the function is out of sight. */
guint32 pfo_parts_get_holder (const PfoParts *parts, guint32 group);
/* A part's name without that of `outer`, in which it lies; its whole name for PFO_NONE. */
const char *pfo_parts_get_label (const PfoParts *parts, guint32 part, guint32 outer);
gboolean pfo_parts_is_named (const PfoParts *parts, guint32 part);

char *pfo_slice_dup_label (const PfoParts *parts, const PfoSlice *slice);
char *pfo_slice_dup_key (const PfoParts *parts, const PfoSlice *slice);
/* Each slice's cost in a run, in the basis's unit; NAN where the run lacks it. */
double *pfo_parts_measure_slices (const PfoParts *parts, guint run, PfoBasis basis);

/* The filters in force: an ordered list of steps that turns a run into a derived run, so that every view obeys them
 * without knowing of them. Steps name their targets by text, so one filter fits every run of a study. */
#pragma once

#include "model/pfo-error.h"
#include "model/pfo-run.h"

typedef enum
{
  PFO_FILTER_THREAD,          /* keep one thread: `id`; in a run without that id, the threads called `name` */
  PFO_FILTER_PROCESS,         /* keep one process or rank, likewise */
  PFO_FILTER_TIME,            /* keep [`start`, `end`), in seconds from the start of the run */
  PFO_FILTER_FOCUS,           /* keep the stacks through a function, which becomes their root */
  PFO_FILTER_EXCLUDE,         /* drop the stacks through a function */
  PFO_FILTER_MERGE,           /* give a function's cost and callees to its caller */
  PFO_FILTER_COLLAPSE_MODULE, /* give the cost of calls within `module` to the function that entered it */
  PFO_FILTER_FOLD_RECURSION,  /* a function stands once on each stack */
} PfoFilterKind;

typedef struct
{
  PfoFilterKind kind;
  const char *name;   /* a function (its symbol, or its name as a table shows it), thread or process; or NULL */
  const char *module; /* NULL fits any */
  gint64 id;
  double start, end;
} PfoFilterStep;

typedef enum
{
  PFO_INLINE_DEFAULT, /* the view's choice: see pfo_filter_apply() */
  PFO_INLINE_HIDE,    /* an inlined frame's cost belongs to the symbol that holds it */
  PFO_INLINE_SHOW,    /* it belongs to the innermost frame */
} PfoInline;

/* Every function that takes a const filter accepts NULL for an empty one. */
typedef struct PfoFilter PfoFilter;

PfoFilter *pfo_filter_new (void);
void pfo_filter_free (PfoFilter *filter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoFilter, pfo_filter_free)

/* Copies `step`. A thread, process or time step replaces the last of its kind, and a duplicate is ignored. */
void pfo_filter_add (PfoFilter *filter, const PfoFilterStep *step);
void pfo_filter_remove (PfoFilter *filter, guint index);
guint pfo_filter_get_n_steps (const PfoFilter *filter);
const PfoFilterStep *pfo_filter_get_step (const PfoFilter *filter, guint index);

/* The first step of that kind, or NULL. */
const PfoFilterStep *pfo_filter_find (const PfoFilter *filter, PfoFilterKind kind);

void pfo_filter_set_inline (PfoFilter *filter, PfoInline inlined);
PfoInline pfo_filter_get_inline (const PfoFilter *filter);

/* Plain text for a chip, such as "Focus: parse". */
char *pfo_filter_step_label (const PfoFilterStep *step);

/* The labels of all steps in one line for a caption, or NULL where there are none. */
char *pfo_filter_describe (const PfoFilter *filter);

/* A floating variant, for any thread. Reading accepts NULL or any variant, and leaves out what it does not understand.
 */
GVariant *pfo_filter_to_variant (const PfoFilter *filter);
PfoFilter *pfo_filter_from_variant (GVariant *variant);

/* Returns a frozen run: a new reference to `run` where nothing changes. `inlined` stands in where the filter says
 * PFO_INLINE_DEFAULT; if both do, the run stays as it was read. Shares of the result are of what is left. A step that
 * the run's data cannot obey is skipped, with a sentence added to `notes` (nullable, of owned strings). */
PfoRun *pfo_filter_apply (const PfoFilter *filter, PfoRun *run, PfoInline inlined, GPtrArray *notes, const PfoJob *job,
                          GError **error);

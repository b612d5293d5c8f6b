#pragma once

#include "model/pfo-run.h"
#include "model/pfo-strings.h"

#define PFO_N_DETAILS (PFO_DETAIL_FULL + 1)

typedef struct _PfoRunPrivate
{
  gatomicrefcount references;
  gboolean frozen;
  PfoDeriveFlags derived_with;
  PfoStrings *strings;

  /* Each index holds the first `size` entries of its array, and catches up when it is next asked. */
  PfoIndex module_index;
  PfoIndex function_indexes[2]; /* of those without and with a key file, so that a few of one kind are cheap */
  PfoIndex frame_index;
  PfoIndex node_index;
  PfoIndex thread_index;
  GPtrArray *key_files; /* by function: the file that is part of its identity; may be short */
  guint strings_at_last_function;
  guint n_vouched; /* the functions that there were then */

  GHashTable *node_weights; /* by a profile's array of samples, where freezing summed them */

  GMutex detail_lock;
  PfoDetailFunc detail_func;
  gpointer detail_data;
  GDestroyNotify detail_destroy;
  PfoRun *detailed[PFO_N_DETAILS];
} PfoRunPrivate;

PfoRun *pfo_run_new_sharing (PfoStrings *strings);
void pfo_run_drop_indexes (PfoRun *run);

/* The first checks ids and structure, the second the figures in columns. */
gboolean pfo_run_validate (const PfoRun *run, GError **error);
gboolean pfo_run_validate_figures (const PfoRun *run, GError **error);

/* As pfo_run_ref_node_weights(), and the run keeps them. Only while it is being frozen. */
const GArray *pfo_run_keep_node_weights (const PfoRun *run, const PfoProfile *profile);

/* Fill the profile's columns, thread costs and lines from its samples. They stop short once the job is cancelled. */
void pfo_run_sum_samples (const PfoRun *run, PfoProfile *profile, const PfoJob *job);
void pfo_run_sum_lines (const PfoRun *run, PfoProfile *profile, const PfoJob *job);
void pfo_run_sum_loops (const PfoRun *run, PfoProfile *profile, const PfoJob *job);

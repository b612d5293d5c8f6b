/* What the user makes of runs: their order, names, repeats and baseline, and what was joined, noted and pinned.
 * A study belongs to one thread. A copy is cheap, since runs are shared: give one to a worker, or keep one for undo. */
#pragma once

#include "model/pfo-report.h"

/* What the user calls a run: one column of every table. Each of its repeats is one execution, a PfoRun. */
typedef struct
{
  char *name;
  guint colour; /* an index into the palette, which follows the run when it moves */
  gboolean hidden;
  gboolean named;     /* the user chose the name, so further inputs under it are repeats */
  guint workers;      /* set by the user; 0 leaves it to the runs */
  char *revision;     /* the git revision that the user says it was built from, or NULL */
  GPtrArray *repeats; /* frozen PfoRun; never empty */

  /* While the name follows from the input, which is until it is saved or renamed: */
  char *input;    /* that input's path, else NULL */
  char *own_name; /* the report's name for the run, where it has several */
} PfoStudyRun;

/* Overrides matching for one symbol: symbols of one `group` are one row, so a group of one splits a symbol off. */
typedef struct
{
  char *symbol;
  char *module; /* or NULL */
  char *group;
} PfoAlias;

typedef struct
{
  char *title;
  char *note;
  GVariant *request; /* a{sv}: the view, as pfo-request.h writes it */
} PfoSlide;

typedef struct
{
  GPtrArray *runs;    /* PfoStudyRun */
  guint baseline;     /* an index into `runs` */
  char *event;        /* NULL for each run's default */
  char *title;        /* or NULL */
  GPtrArray *aliases; /* PfoAlias */
  GPtrArray *slides;  /* PfoSlide */
  GHashTable *notes;  /* row key to text */
  GPtrArray *source_folders;
  GHashTable *source_choices; /* a report's path to the local file that the user chose for it */
  GPtrArray *category_rules;  /* strings, in the form that the symbols layer reads */
  GPtrArray *warnings;        /* sentences, each beginning with its input's name */

  GPtrArray *inputs; /* the paths of what was read into it, which no output may replace. Not saved. */

  /* Where recordings opened into this study find their binaries. Not saved. */
  char *sysroot;
  GStrv symbol_folders;
  gboolean allow_network;
} PfoStudy;

#define pfo_study_run(study, index) ((PfoStudyRun *) g_ptr_array_index ((study)->runs, (index)))
#define pfo_study_run_repeat(run, index) ((const PfoRun *) g_ptr_array_index ((run)->repeats, (index)))

PfoStudy *pfo_study_new (void);
PfoStudy *pfo_study_copy (const PfoStudy *study);
void pfo_study_free (PfoStudy *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoStudy, pfo_study_free)

/* Runs. Edits keep the baseline on the same run, or move it to the first where that one goes. */

/* Appends a run with the first free colour. A name that is taken gets a number: "perf (2)". */
PfoStudyRun *pfo_study_add_run (PfoStudy *study, const char *name, const PfoRun *repeat);
/* Names the runs that follow their input, adding parent folders where two would clash. */
void pfo_study_settle_names (PfoStudy *study);
/* Returns PFO_NONE where no run has the name. */
guint pfo_study_find_run (const PfoStudy *study, const char *name);
/* Returns FALSE where the name is empty or another run's. */
gboolean pfo_study_rename_run (PfoStudy *study, guint index, const char *name);
/* A name that is taken gets a number. */
void pfo_study_rename_run_freely (PfoStudy *study, guint index, const char *name);
void pfo_study_move_run (PfoStudy *study, guint from, guint to);
void pfo_study_remove_run (PfoStudy *study, guint index);
/* Makes the repeats of run `from` repeats of run `into`. */
void pfo_study_group_runs (PfoStudy *study, guint into, guint from);
/* Gives each repeat a run of its own. */
void pfo_study_ungroup_run (PfoStudy *study, guint index);
/* Puts `repeat` wherever `old` stands. */
void pfo_study_replace_repeat (PfoStudy *study, const PfoRun *old, const PfoRun *repeat);
/* Every repeat of every run, in order. The array holds references. */
GPtrArray *pfo_study_list_repeats (const PfoStudy *study);
/* The user's count, else the first run's; 0 where unknown. */
guint pfo_study_run_get_workers (const PfoStudyRun *run);

GPtrArray *pfo_study_dup_aliases (const PfoStudy *study);
/* A NULL `group` removes the symbol's alias. */
void pfo_study_set_alias (PfoStudy *study, const char *symbol, const char *module, const char *group);
/* A NULL or empty `text` removes the note. */
void pfo_study_set_note (PfoStudy *study, const char *row_key, const char *text);
/* Sinks a floating `request`. */
PfoSlide *pfo_study_add_slide (PfoStudy *study, const char *title, const char *note, GVariant *request);
void pfo_study_add_source_folder (PfoStudy *study, const char *folder);
void pfo_study_warn (PfoStudy *study, const char *input, const char *warning);

/* Adds all that `other` holds. Into an empty study it also brings the baseline, event and title. */
void pfo_study_append (PfoStudy *study, const PfoStudy *other);

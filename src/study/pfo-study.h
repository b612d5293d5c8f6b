/* What the user makes of runs: their order, names, repeats and baseline, and what was joined, noted and pinned.
 * A study belongs to one thread. A copy is cheap, since runs are shared: give one to a worker, or keep one for undo. */
#pragma once

#include "model/pfo-report.h"

/* One column of every table: a run, or the repeats of one. */
typedef struct
{
  char *name;
  guint colour; /* an index into the palette, which follows the entry when it moves */
  gboolean hidden;
  gboolean named;     /* the user chose the name, so further inputs under it are repeats */
  guint workers;      /* set by the user; 0 leaves it to the runs */
  GPtrArray *repeats; /* frozen PfoRun; never empty */

  /* While the name follows from the input, which is until it is saved or renamed: */
  char *input;    /* that input's path, else NULL */
  char *own_name; /* the report's name for the run, where it has several */
} PfoEntry;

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

/* The text of a source file as one run saw it. */
typedef struct
{
  PfoRun *run; /* one of an entry's repeats */
  char *file;  /* as the run names it */
  GBytes *text;
} PfoSourceText;

typedef struct
{
  GPtrArray *entries; /* PfoEntry */
  guint baseline;     /* an index into `entries` */
  char *event;        /* NULL for each run's default */
  char *title;        /* or NULL */
  GPtrArray *aliases; /* PfoAlias */
  GPtrArray *slides;  /* PfoSlide */
  GHashTable *notes;  /* row key to text */
  GPtrArray *source_folders;
  GHashTable *source_choices; /* a report's path to the local file that the user chose for it */
  GPtrArray *sources;         /* PfoSourceText */
  GPtrArray *category_rules;  /* strings, in the form that the symbols layer reads */
  GPtrArray *warnings;        /* sentences, each beginning with its input's name */

  /* Where recordings opened into this study find their binaries. Not saved. */
  char *sysroot;
  GStrv symbol_folders;
  gboolean allow_network;
} PfoStudy;

#define pfo_study_entry(study, index) ((PfoEntry *) g_ptr_array_index ((study)->entries, (index)))
#define pfo_entry_run(entry, index) ((const PfoRun *) g_ptr_array_index ((entry)->repeats, (index)))

PfoStudy *pfo_study_new (void);
PfoStudy *pfo_study_copy (const PfoStudy *study);
void pfo_study_free (PfoStudy *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoStudy, pfo_study_free)

/* Entries. Edits keep the baseline on the same entry, or move it to the first where that one goes. */

/* Appends an entry with the first free colour. A name that is taken gets a number: "perf (2)". */
PfoEntry *pfo_study_add_entry (PfoStudy *study, const char *name, const PfoRun *run);
/* Names the entries that follow their input, adding parent folders where two would clash. */
void pfo_study_settle_names (PfoStudy *study);
/* Returns PFO_NONE where no entry has the name. */
guint pfo_study_find_entry (const PfoStudy *study, const char *name);
/* Returns FALSE where the name is empty or another entry's. */
gboolean pfo_study_rename_entry (PfoStudy *study, guint index, const char *name);
/* A name that is taken gets a number. */
void pfo_study_rename_entry_freely (PfoStudy *study, guint index, const char *name);
void pfo_study_move_entry (PfoStudy *study, guint from, guint to);
void pfo_study_remove_entry (PfoStudy *study, guint index);
/* Makes the runs of entry `from` repeats of entry `into`. */
void pfo_study_group_entries (PfoStudy *study, guint into, guint from);
/* Gives each repeat an entry of its own. */
void pfo_study_ungroup_entry (PfoStudy *study, guint index);
/* Puts `run` wherever `old` stands; the source kept for `old` passes to it. */
void pfo_study_replace_run (PfoStudy *study, const PfoRun *old, const PfoRun *run);
/* Every run of every entry, in order. The array holds references. */
GPtrArray *pfo_study_list_runs (const PfoStudy *study);
/* The user's count, else the first run's; 0 where unknown. */
guint pfo_entry_get_workers (const PfoEntry *entry);

/* A NULL `group` removes the symbol's alias. */
void pfo_study_set_alias (PfoStudy *study, const char *symbol, const char *module, const char *group);
/* A NULL or empty `text` removes the note. */
void pfo_study_set_note (PfoStudy *study, const char *row_key, const char *text);
/* Sinks a floating `request`. */
PfoSlide *pfo_study_add_slide (PfoStudy *study, const char *title, const char *note, GVariant *request);
void pfo_study_add_source_folder (PfoStudy *study, const char *folder);
void pfo_study_set_source_text (PfoStudy *study, const PfoRun *run, const char *file, GBytes *text);
/* The text kept for that run; for a NULL `run`, for any. Returns NULL where there is none. */
GBytes *pfo_study_get_source_text (const PfoStudy *study, const PfoRun *run, const char *file);
void pfo_study_warn (PfoStudy *study, const char *input, const char *warning);

/* Adds all that `other` holds. Into an empty study it also brings the baseline, event and title. */
void pfo_study_append (PfoStudy *study, const PfoStudy *other);

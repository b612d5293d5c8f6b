/* Recording programs with perf. */
#pragma once

#include "analysis/compare/pfo-gate.h"
#include "study/pfo-study.h"

#define PFO_RECORD_DEFAULT_EVENT "cpu-clock"
#define PFO_RECORD_DEFAULT_FREQUENCY 999
#define PFO_RECORD_DEFAULT_MAX_ROUNDS 40
#define PFO_RECORD_DEFAULT_STACK_BYTES 8192
#define PFO_RECORD_MAX_STACK_BYTES 65528
#define PFO_RECORD_THREADS_MARK "{threads}"

typedef enum
{
  PFO_STACKS_FRAME_POINTERS,
  PFO_STACKS_DWARF,
  PFO_STACKS_NONE,
} PfoStackMode;

typedef struct
{
  char *name;      /* of its runs; NULL for the program's base name */
  GStrv arguments; /* `{threads}` in any of them stands for the thread count */
} PfoRecordProgram;

/* The plan owns its members. */
typedef struct
{
  GPtrArray *programs; /* PfoRecordProgram */
  int pid;             /* a running process, in place of programs; else 0 */
  char *folder;        /* NULL for the current one */
  GStrv environment;   /* NAME=VALUE, added to ours; nullable */
  char *event;         /* as `perf record -e` takes it; NULL for the default */
  guint frequency;     /* samples a second */
  double duration;     /* seconds after which each run is ended; 0 for no limit */
  PfoStackMode stacks;
  guint stack_bytes;     /* that DWARF stacks copy; 0 for the default */
  guint expected_status; /* an exit status that, like 0, is no failure */

  guint repeats;
  double until;      /* in place of `repeats`: until a change of so many percent is shown or ruled out; else 0 */
  guint max_rounds;  /* with `until` */
  double max_time;   /* seconds for all rounds; 0 for no limit */
  PfoStudy *earlier; /* whose runs of the same names get the new rounds; or NULL */

  /* Where binaries and debug files are looked for, as in a study. */
  char *sysroot;
  GStrv symbol_folders;
  gboolean allow_network;

  GArray *thread_counts;  /* guint; empty for no sweep */
  gboolean warm_up;       /* where there are several runs, run each program once first */
  gboolean uses_terminal; /* the programs get our standard input and output, and only their errors are passed on */
} PfoRecordPlan;

/* What the caller sees of a recording, and how it ends one early. Any member may be NULL. */
typedef struct
{
  /* Called on the working thread with what the programs print: bytes, not always whole lines or valid UTF-8. */
  void (*output) (const char *bytes, gsize length, gpointer data);
  gpointer data;
  /* Ends the recording and keeps what it holds, where cancelling the job keeps nothing. A process that was attached to
   * runs on. */
  GCancellable *stop;
  /* With `until`, called on the working thread after each round. The first program is the baseline. */
  void (*round) (const PfoGate *gate, const PfoMatching *matching, gpointer data);
} PfoRecordWatch;

/* With the defaults, and no program. */
PfoRecordPlan *pfo_record_plan_new (void);
void pfo_record_plan_free (PfoRecordPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoRecordPlan, pfo_record_plan_free)

void pfo_record_plan_add_program (PfoRecordPlan *plan, const char *name, const char *const *arguments);

/* Reads "1,2,4"; an empty text means no sweep. */
gboolean pfo_record_plan_set_threads (PfoRecordPlan *plan, const char *text, GError **error);

/* Reads "fp", "dwarf", "dwarf,BYTES" or "none". */
gboolean pfo_record_plan_set_stacks (PfoRecordPlan *plan, const char *text, GError **error);

const char *pfo_record_plan_get_event (const PfoRecordPlan *plan);

/* Says what is wrong with the plan, or that perf is missing. Runs nothing. pfo_record() calls it too. */
gboolean pfo_record_plan_check (const PfoRecordPlan *plan, GError **error);

/* Runs the plan, and blocks. The study has a run for each program and thread count, with its repeats; a program that
 * failed is among its warnings. The job's stage names the run in progress. */
PfoStudy *pfo_record (const PfoRecordPlan *plan, const PfoRecordWatch *watch, const PfoJob *job, GError **error);

/* Adds what pfo_record() returned to a study: as further repeats where the plan continues one, else as new runs. */
void pfo_record_add_to_study (PfoStudy *study, const PfoStudy *recorded, const PfoRecordPlan *plan);

/* A plan that continues the study's last recording. Its commands come from the study, which may be a stranger's: show
 * them to the user before running it. */
PfoRecordPlan *pfo_record_plan_new_for_more (const PfoStudy *study, GError **error);
gboolean pfo_record_can_add_rounds (const PfoStudy *study);

/* One line that a shell would split into `words`. */
char *pfo_record_quote_words (const char *const *words);

/* A sentence on how to get whole stacks, which leaves out what was tried for this run. */
const char *pfo_record_advise_on_stacks (const PfoRun *run);

/* One execution of a program, as a report tells it. A reader fills a run, pfo_run_freeze() checks it, and from then on
 * nothing changes, so any thread may read it. Every string in a run comes from pfo_run_intern(): equal strings of one
 * run are one pointer, and all are valid UTF-8. */
#pragma once

#include "model/pfo-advice.h"
#include "model/pfo-error.h"
#include "model/pfo-profile.h"

/* Enumerations and structs here are saved by number and by field: only append. */
typedef struct
{
  const char *name; /* as reports show it: "libc.so.6", "[kernel.kallsyms]" */
  const char *path; /* or NULL */
  const char *build_id;
  guint32 flags; /* PfoModuleFlags */
} PfoModule;

typedef enum
{
  PFO_MODULE_EXECUTABLE = 1 << 0, /* the report says that it is a program, not a library */
  PFO_MODULE_KERNEL = 1 << 1,
  PFO_MODULE_UNVERIFIED = 1 << 2, /* its symbols come from a binary whose build id could not be checked */
} PfoModuleFlags;

typedef enum
{
  PFO_FUNCTION_KERNEL = 1 << 0,  /* marked [k], which tells where no module is named */
  PFO_FUNCTION_INLINED = 1 << 1, /* known only as an inlined frame */
} PfoFunctionFlags;

typedef struct
{
  const char *symbol; /* as the report spells it */
  const char *file;   /* or NULL */
  const char *compile_options;
  PfoId module;        /* or PFO_NONE */
  guint32 line;        /* 0 where unknown */
  guint32 last_line;   /* 0 where unknown */
  guint32 flags;       /* PfoFunctionFlags */
  guint32 code_hash;   /* of its instructions, without their addresses */
  guint32 code_length; /* in instructions; 0 where the hash is unknown */
} PfoFunction;

/* Loops lie depth first, and those of one function together. */
typedef struct
{
  PfoId function;
  PfoId parent;     /* an earlier loop, or PFO_NONE */
  const char *name; /* "Loop 18" in every language; see pfo_loop_get_number() */
  const char *file;
  guint32 line;
  guint32 last_line;
  guint32 guessed; /* its place in the nest is a guess */

  guint32 first_advice; /* its rows in the run's advice */
  guint32 n_advice;

  /* Of one iteration of the machine code, without inner loops. None is known where `instructions` is 0. */
  guint32 instructions;
  double operations; /* on floating-point numbers */
  double bytes_loaded;
  double bytes_stored;
} PfoLoop;

/* The number that ends its name, which is all that identifies it. */
guint pfo_loop_get_number (const PfoLoop *loop);

typedef struct
{
  PfoId function;
  guint32 line;
  guint64 address; /* within the module; 0 where unknown */
  const char *file;
  guint32 inlined; /* inlined into its caller in the stack */
  guint32 loop;    /* the innermost loop at its address, plus 1; 0 for none */
} PfoFrame;

/* Stacks share their common roots: a stack is the path from a node up. Parents come first. */
typedef struct
{
  PfoId parent; /* the caller, or PFO_NONE */
  PfoId frame;
} PfoNode;

typedef struct
{
  const char *name; /* or NULL */
  const char *host; /* or NULL */
  gint32 pid;       /* each -1 where unknown */
  gint32 tid;
  gint32 rank;
} PfoThread;

/* A time that a thread spent off the processor, in nanoseconds since the run began. */
typedef struct
{
  PfoId thread;
  guint32 preempted; /* it could have run */
  guint64 start;
  guint64 end;
} PfoWait;

/* Keys that code understands. Any other key is a heading from the report, shown as it is. */
#define PFO_FACT_COMMAND "command"
#define PFO_FACT_HOST "host"
#define PFO_FACT_PROCESSOR "processor"
#define PFO_FACT_SYSTEM "system"
#define PFO_FACT_DATE "date"
#define PFO_FACT_DIRECTORY "directory"
#define PFO_FACT_TOOL "tool"
#define PFO_FACT_COMMIT "commit"   /* the hash, followed by "-dirty" where the checkout had changes */
#define PFO_FACT_SUBJECT "subject" /* the first line of that commit's message */
#define PFO_FACT_SCALING "scaling" /* "weak" or "strong" */

typedef struct
{
  const char *key;
  const char *value;
} PfoFact;

typedef struct
{
  const char *event;
  double count;
} PfoCounter;

/* How a program was run, and how it ended. Each member is 0 where that is unknown. */
typedef struct
{
  guint32 exit_status; /* unless it was the expected one */
  guint32 signal;      /* that ended it */
  guint32 expected_status;
  guint32 session;       /* a random number that the rounds of one recording share */
  guint32 round;         /* from 1 */
  guint32 is_open_ended; /* the number of rounds depended on their results */
  double until;          /* the change, in percent, that the recording was to show or rule out */
  double duration;       /* the seconds after which it was to be ended */
  guint32 frequency;
  guint32 without_stacks;
  guint32 stack_bytes;     /* copied with each sample for DWARF unwinding */
  const char *environment; /* what was added to it, as words for a shell */
  guint64 commit_time;     /* of PFO_FACT_COMMIT, in seconds since 1970 */
} PfoExecution;

typedef enum
{
  PFO_DETAIL_SOURCE,  /* each function's file, line and compile options */
  PFO_DETAIL_INLINED, /* for a call tree: inlined frames, which are shown; one sample a stack; no totals */
  PFO_DETAIL_FULL,    /* also loops and instructions; inlined frames are hidden */
} PfoDetail;

typedef struct _PfoRun PfoRun;

/* Works out what a recording left for later, from the binaries. Returns a frozen run made by pfo_run_derive(), in which
 * functions keep their ids. Calls for one run never overlap. */
typedef PfoRun *(*PfoDetailFunc) (const PfoRun *run, PfoDetail detail, gpointer data, const PfoJob *job,
                                  GError **error);

struct _PfoRun
{
  const char *name;   /* where the report names its runs; else NULL. Runs of one name in a report are repeats. */
  const char *format; /* "perf-report", "maqao", "pprof", … */
  const char *origin; /* the path that it was read from; NULL for a paste */
  guint workers;      /* threads over all processes; 0 where unknown */
  double elapsed;     /* wall time; NAN where unknown */
  guint default_profile;
  gboolean show_inlined; /* self cost goes to the innermost inlined frame, not to the symbol that holds it */
  PfoExecution execution;

  GArray *modules;     /* PfoModule */
  GArray *functions;   /* PfoFunction */
  GArray *loops;       /* PfoLoop */
  GArray *frames;      /* PfoFrame */
  GArray *nodes;       /* PfoNode */
  GArray *threads;     /* PfoThread */
  GArray *waits;       /* PfoWait */
  GArray *facts;       /* PfoFact */
  GArray *counters;    /* PfoCounter */
  GArray *advice;      /* PfoAdvice: the loops', and the checks of the experiment */
  GArray *metrics;     /* PfoMetric */
  GPtrArray *profiles; /* PfoProfile, one for each event; none in `perf stat` output */

  GHashTable *sources; /* see source/pfo-run-sources.h; or NULL */

  struct _PfoRunPrivate *priv;
};

/* Each gives a pointer that holds until the array grows. */
#define pfo_run_module(run, id) (&g_array_index ((run)->modules, PfoModule, (id)))
#define pfo_run_function(run, id) (&g_array_index ((run)->functions, PfoFunction, (id)))
#define pfo_run_loop(run, id) (&g_array_index ((run)->loops, PfoLoop, (id)))
#define pfo_run_advice(run, id) (&g_array_index ((run)->advice, PfoAdvice, (id)))
#define pfo_run_frame(run, id) (&g_array_index ((run)->frames, PfoFrame, (id)))
#define pfo_run_node(run, id) (&g_array_index ((run)->nodes, PfoNode, (id)))
#define pfo_run_thread(run, id) (&g_array_index ((run)->threads, PfoThread, (id)))

#define pfo_run_has_failed(run) \
  (((const PfoRun *) (run))->execution.exit_status != 0 || ((const PfoRun *) (run))->execution.signal != 0)

PfoRun *pfo_run_new (const char *format);
PfoRun *pfo_run_ref (const PfoRun *run);
void pfo_run_unref (PfoRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoRun, pfo_run_unref)

/* Building. A negative `length` means a string; NULL gives NULL. Bytes that are not UTF-8 become U+FFFD. */
const char *pfo_run_intern (PfoRun *run, const char *text, gssize length);
/* Starts the cache miss that interning this text will have, so that other work can go on meanwhile. */
void pfo_run_expect_text (const PfoRun *run, const char *text, gsize length);

/* Each `ensure` finds the equal entry or adds it. Strings passed to them must be interned. */
PfoId pfo_run_ensure_module (PfoRun *run, const char *name);
/* A function is its symbol, its module and, for formats in which only the file tells namesakes apart, `file`. */
PfoId pfo_run_ensure_function (PfoRun *run, const char *symbol, PfoId module, const char *file);
PfoId pfo_run_ensure_frame (PfoRun *run, const PfoFrame *frame);
PfoId pfo_run_ensure_node (PfoRun *run, PfoId parent, PfoId frame);
PfoId pfo_run_ensure_thread (PfoRun *run, const PfoThread *thread);

/* Adds a row even where an equal one stands, as overloads need. Any array may also be appended to directly. */
PfoId pfo_run_add_function (PfoRun *run, const char *symbol, PfoId module);
PfoId pfo_run_add_loop (PfoRun *run, const PfoLoop *loop);

/* These intern their strings. A profile of cpu-clock or task-clock gets its seconds from its event count. */
PfoProfile *pfo_run_ensure_profile (PfoRun *run, const char *event);
void pfo_run_set_fact (PfoRun *run, const char *key, const char *value);
void pfo_run_add_counter (PfoRun *run, const char *event, double count);
void pfo_run_set_metric (PfoRun *run, PfoMetricKind kind, double value);
/* `loop` is PFO_NONE for a check of the experiment. Give one loop all of its rows before the next. */
void pfo_run_add_advice (PfoRun *run, PfoId loop, const PfoAdvice *advice);
const char *pfo_run_intern_loop_name (PfoRun *run, guint number);

void pfo_run_set_detail_func (PfoRun *run, PfoDetailFunc func, gpointer data, GDestroyNotify destroy);

/* Checks every id and figure, and completes each profile:
 * - One with samples and no share column gets counts, shares, total shares, thread figures, `thread_costs` and `lines`
 *   from them. `event_count` defaults to their weight; set `seconds` and `clock` where weights are times.
 * - Shares follow from counts and `event_count`, or from seconds; seconds follow from shares and `seconds`.
 * - `default_profile`, where the reader left it at PFO_NONE, becomes the first that has any cost.
 * Freezing twice does nothing. After a failure, or cancelling, the run can only be dropped. */
gboolean pfo_run_freeze (PfoRun *run, const PfoJob *job, GError **error);

typedef enum
{
  PFO_DERIVE_STACKS = 1 << 0, /* copy frames, nodes and samples */
  PFO_DERIVE_COSTS = 1 << 1,  /* copy columns, loops, fragments, edges, lines, instructions and thread costs */
  /* Copy only the functions' columns and the thread costs. Freezing sums the lines and loops. */
  PFO_DERIVE_FUNCTION_COSTS = 1 << 2,
  /* Share the stacks, columns and thread costs that the other flags would copy. They must stay as they are. */
  PFO_DERIVE_SHARED = 1 << 3,
  PFO_DERIVE_SELF_ONLY = 1 << 4, /* freezing sums only the functions' self costs */
} PfoDeriveFlags;

/* An unfrozen copy with the same ids, which shares the strings of the frozen `run`. It always has the modules,
 * functions, threads, waits, facts, counters, advice, metrics and each profile's totals. Without PFO_DERIVE_COSTS,
 * freezing sums the samples again, against the old `event_count` unless that is reset to NAN. */
PfoRun *pfo_run_derive (const PfoRun *run, PfoDeriveFlags flags);

/* Reading a frozen run. */

/* `run` itself where it has nothing more to tell. Slow the first time, then cached; safe from any thread. */
PfoRun *pfo_run_get_detailed (const PfoRun *run, PfoDetail detail, const PfoJob *job, GError **error);

/* NULL gives the default. "cycles" also finds "cycles:Pu" and "cpu/cycles/P". Returns NULL where there is none. */
const PfoProfile *pfo_run_find_profile (const PfoRun *run, const char *event);
const char *pfo_run_get_fact (const PfoRun *run, const char *key);
/* NAN where the run lacks it. */
double pfo_run_get_metric (const PfoRun *run, PfoMetricKind kind);
/* NULL where the function has no module. */
const char *pfo_run_get_module_name (const PfoRun *run, PfoId function);

/* Adds to `weights` the total cost of sets of functions, each stack counting once for a set. `set_of` gives each
 * function's set, or PFO_NONE. */
void pfo_run_sum_totals_by (const PfoRun *run, const PfoProfile *profile, const guint32 *set_of, guint n_sets,
                            PfoColumn *weights);

/* The costs that one event measured in a run. Ids index the arrays of the run (pfo-run.h). */
#pragma once

#include "base/pfo-index.h"
#include "model/pfo-columns.h"
#include "model/pfo-samples.h"

/* The unit of a profile whose counts are numbers of samples, whatever its event. */
#define PFO_UNIT_OF_SAMPLES "samples"

/* Enumerations and structs here are saved by number and by field: only append. */
typedef enum
{
  PFO_CLOCK_NONE,
  PFO_CLOCK_CPU,      /* added up over threads */
  PFO_CLOCK_PROFILED, /* MAQAO's: the busiest thread's */
  PFO_CLOCK_WALL,
  PFO_CLOCK_OFF_CPU, /* spent waiting, added up over threads */
} PfoClock;

typedef enum
{
  PFO_TREE_CALLERS, /* a node's children called it */
  PFO_TREE_CALLEES, /* a node's children were called by it */
} PfoTreeKind;

/* A node of the pruned graph under a `perf report` entry, or of MAQAO's call chains. A root is the entry itself.
 * Fragments are not stacks: never add them across roots. What a node's children lack of its share was pruned. */
typedef struct
{
  PfoId parent; /* an earlier fragment, or PFO_NONE */
  PfoId function;
  double share; /* percent of the run */
  guint32 inlined;
} PfoFragment;

/* Of formats that know a call graph but no stacks: callgrind, gprof. */
typedef struct
{
  PfoId caller;
  PfoId callee;
  double share; /* the callee's total cost under this caller */
  double calls;
} PfoEdge;

/* Self cost by source line. */
typedef struct
{
  PfoId function;
  guint32 line;
  const char *file; /* or NULL */
  double share;
  double count;
} PfoLineCost;

typedef struct
{
  PfoId function;
  guint32 line;
  guint64 address;
  const char *text;
  const char *file; /* or NULL */
  double share;     /* percent of the run */
} PfoInstruction;

/* Self cost by thread. */
typedef struct
{
  PfoId thread;
  PfoId function; /* PFO_NONE for the thread as a whole */
  double share;   /* percent of the run */
  double seconds; /* that thread's own time */
} PfoThreadCost;

#define PFO_SUMMED_ROLES                                                                         \
  (1U << PFO_ROLE_SHARE | 1U << PFO_ROLE_SECONDS | 1U << PFO_ROLE_COUNT | 1U << PFO_ROLE_SAMPLES \
   | 1U << PFO_ROLE_TOTAL_SHARE | 1U << PFO_ROLE_THREADS | 1U << PFO_ROLE_MAX_THREAD_SECONDS     \
   | 1U << PFO_ROLE_DEVIATION_SECONDS)

typedef struct
{
  const char *event; /* "cpu-clock", "Ir"; NULL where the report names none */
  const char *unit;  /* of counts, such as "bytes"; or NULL */
  PfoClock clock;

  /* NAN where unknown. */
  double n_samples;
  double event_count; /* the count that 100% stands for */
  double seconds;     /* the time that 100% stands for */
  double lost;
  double threshold; /* a function that is not listed holds less than this share; 0 where all are listed */
  double listed;    /* the sum of the functions' shares, set on freezing */

  /* A function is listed where it has a share or a total share. One with neither is known only as a frame. */
  PfoColumns functions;
  PfoColumns loops;

  PfoSamples *samples;
  gboolean timed;      /* the samples are single, have times, and are in order of time within a thread */
  gboolean has_stacks; /* some sample has a caller; set on freezing */
  gboolean is_summed; /* the thread costs and the PFO_SUMMED_ROLES of functions come from the samples alone; likewise */
  GArray *fragments;  /* PfoFragment, parents first */
  PfoTreeKind fragment_kind;
  gboolean fragments_guessed;
  GArray *edges;        /* PfoEdge */
  GArray *lines;        /* PfoLineCost; a line may recur, and then adds up */
  GArray *instructions; /* PfoInstruction; those of one function together, by address */
  GArray *thread_costs; /* PfoThreadCost */

  PfoIndex sample_index; /* private */
} PfoProfile;

PfoProfile *pfo_profile_new (const char *event);
void pfo_profile_free (PfoProfile *profile);

/* Adds to the one sample of that stack and thread, so that memory grows with distinct stacks. Set `n_samples`
 * yourself. A recording appends to `samples` instead. */
void pfo_profile_add_weight (PfoProfile *profile, PfoId node, PfoId thread, double weight);

/* TRUE for events that count nanoseconds of CPU time: cpu-clock and task-clock, with any modifiers. */
gboolean pfo_event_is_cpu_time (const char *event);

/* TRUE for the event of `perf record --off-cpu`, which counts nanoseconds of waiting. */
gboolean pfo_event_is_off_cpu_time (const char *event);

const char *pfo_clock_to_string (PfoClock clock);

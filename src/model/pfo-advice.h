/* What slows a loop down, and figures of a run as a whole. Saved as codes and figures; `present` has the wording. */
#pragma once

#include <glib.h>

/* Saved by number: only append. Where `figure` and `subject` mean something, the comment says what. */
typedef enum
{
  PFO_ADVICE_SCALAR,      /* figure: bits of an element; subject: a rare call that stands in the way */
  PFO_ADVICE_NARROW,      /* figure: bits of its vectors */
  PFO_ADVICE_DIVISION,    /* of floating-point numbers, or a square root */
  PFO_ADVICE_MODULO,      /* a division of integers */
  PFO_ADVICE_CALL,        /* subject: the callee; figure: percent of the run spent under the call */
  PFO_ADVICE_STRIDE,      /* figure: bytes between elements, absent where only the running program knows */
  PFO_ADVICE_INDIRECT,    /* an address comes from memory */
  PFO_ADVICE_CHASE,       /* an address comes from the previous iteration's load */
  PFO_ADVICE_RECURRENCE,  /* figure: cycles of the chain between iterations */
  PFO_ADVICE_REDUCTION,   /* the same, where the chain is a sum, a minimum or a maximum */
  PFO_ADVICE_ACCUMULATOR, /* a vectorised reduction that waits for its one accumulator */
  PFO_ADVICE_ALIASED,     /* a reduction that is stored and loaded again in each iteration */
  PFO_ADVICE_SPILL,       /* figure: hot instructions of the loop */
  PFO_ADVICE_PRECISION,   /* conversions between float and double */
  PFO_ADVICE_CONVERSION,  /* other conversions */
  PFO_ADVICE_BRANCHES,    /* figure: paths through the loop, where a report counts those */
  PFO_ADVICE_REMAINDER,   /* figure: percent of the source loop's time that is spent outside its vector version */

  /* Only reports have these. */
  PFO_ADVICE_UNFUSED,
  PFO_ADVICE_INTEGER,
  PFO_ADVICE_OUTER,
  PFO_ADVICE_UNALIGNED,
  PFO_ADVICE_SHUFFLE,
  PFO_ADVICE_OTHER,

  /* These are no issues. */
  PFO_ADVICE_REMARK,         /* why the compiler did not vectorise; subject: its name for the reason */
  PFO_ADVICE_STALE_REMARKS,  /* subject: a file of remarks that belongs to another build */
  PFO_ADVICE_BROKEN_REMARKS, /* subject: a file of remarks that cannot be read */
  PFO_ADVICE_UNDECODED,      /* instructions that the disassembler does not know */
  PFO_ADVICE_REPORTED,       /* a paragraph of the report's advice; subject: its title */
  PFO_ADVICE_CHECK,          /* of the experiment, by the report; subject: its name; figure: percent of its points */
  PFO_ADVICE_ONLY_LOOPS,     /* the page lists no cost outside loops; count: 1 where it lists all of those */
  PFO_N_ADVICE_KINDS
} PfoAdviceKind;

/* A stride of no more than this is taken for an array of structs. */
#define PFO_STRUCT_BYTES 64

/* One issue on one source line. An issue on several lines has a row for each, whose counts and shares add up. */
typedef struct
{
  guint32 kind;  /* PfoAdviceKind */
  guint32 count; /* of instructions, or what the report counts */
  guint32 line;  /* 0 where unknown */
  const char *file;
  const char *subject;
  const char *text; /* a report's or a compiler's own words; else NULL */
  const char *remedy;
  double figure;
  double share;  /* percent of the loop's own samples that fell on these instructions */
  double saving; /* percent of the loop's own time that curing the whole issue saves at most */
} PfoAdvice;

#define PFO_ADVICE_INIT(of_kind) ((PfoAdvice){ .kind = (of_kind), .figure = NAN, .share = NAN, .saving = NAN })

static inline gboolean
pfo_advice_is_issue (PfoAdviceKind kind)
{
  return kind <= PFO_ADVICE_OTHER;
}

/* Saved by key. */
typedef enum
{
  PFO_METRIC_ACTIVITY, /* percent of the threads' lives spent on a processor */
  PFO_METRIC_ACTIVE_THREADS,
  PFO_METRIC_AFFINITY,      /* percent of the threads' time spent on each one's commonest CPU */
  PFO_METRIC_OWN_CODE_TIME, /* it and the next five in percent */
  PFO_METRIC_LOOPS_TIME,
  PFO_METRIC_INNERMOST_TIME,
  PFO_METRIC_VECTORISED_TIME,
  PFO_METRIC_ACCESS_EFFICIENCY,
  PFO_METRIC_OPTIONS_SCORE,
  PFO_METRIC_IF_VECTORISED,      /* each "if" is the speed-up that it would bring at most */
  PFO_METRIC_LOOPS_TO_VECTORISE, /* how many bring four fifths of it */
  PFO_METRIC_IF_FLOATS_VECTORISED,
  PFO_METRIC_LOOPS_TO_VECTORISE_FLOATS,
  PFO_METRIC_IF_NO_INTEGERS,
  PFO_METRIC_LOOPS_TO_RID_OF_INTEGERS,
  PFO_METRIC_IF_ONLY_FLOATS,
  PFO_METRIC_LOOPS_TO_LEAVE_FLOATS,
  PFO_METRIC_IF_SIMPLE_FLOW,
  PFO_METRIC_IF_NO_WAITING,
  PFO_METRIC_IF_BALANCED,
  PFO_METRIC_SCALING_GAP,
  PFO_N_METRICS
} PfoMetricKind;

const char *pfo_metric_get_key (PfoMetricKind kind);

typedef struct
{
  const char *key;
  double value;
} PfoMetric;

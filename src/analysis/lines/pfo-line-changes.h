/* How the lines of one function changed between two runs, and which of them explains the function's change. */
#pragma once

#include "analysis/compare/pfo-compare.h"
#include "analysis/lines/pfo-line-costs.h"

/* The same noise test as that of functions, on the rows of a PfoLineCosts. */
typedef struct
{
  PfoBuckets *of_functions;
  PfoCosts *functions[2], *lines[2];
  PfoPair pair;
  gboolean lacks_lines[2]; /* that side has cost, but none on any line; no line then has a change */
} PfoLineTest;

void pfo_line_test_init (PfoLineTest *test, const PfoLineCosts *costs, guint before, guint after, PfoBasis basis);
void pfo_line_test_clear (PfoLineTest *test);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PfoLineTest, pfo_line_test_clear)

/* The change of a row's self cost, or of its cost with callees in any `costs` of the same runs. */
PfoChange pfo_line_test_compare (const PfoLineTest *test, guint32 bucket);
PfoChange pfo_line_test_compare_totals (const PfoLineTest *test, const PfoLineCosts *costs, guint32 bucket);

/* The change of a whole function with its callees. Its delta is NAN where that is unknown. */
PfoChange pfo_line_test_compare_function_totals (const PfoLineTest *test, guint32 group);

/* A line explains its function's change where its own is within these parts of it. */
#define PFO_CAUSE_LEAST_PART 0.5
#define PFO_CAUSE_MOST_PART 1.5

typedef enum
{
  PFO_EDIT_LEAD_NONE,
  PFO_EDIT_LEAD_NEARBY, /* it only lies close to the line that changed */
  PFO_EDIT_LEAD_OWN,    /* it is in the function, and holds a part of its change */
  PFO_EDIT_LEAD_CALL,   /* it is in a caller, and most of the change is in the calls from it */
  PFO_EDIT_LEAD_NAME,   /* it calls a function of that name, though no stack shows it */
} PfoEditLead;

typedef struct
{
  PfoEditLead kind;
  guint32 group;
  guint run; /* the later run, unless the line was removed */
  PfoLinePlace place;
  PfoEdit edit;
  double delta; /* of the function's cost under that line, where the stacks tell */
} PfoEditedLine;

typedef enum
{
  PFO_CAUSE_NONE,   /* no line is known that changed as the function did */
  PFO_CAUSE_SPREAD, /* the line changed most, but explains little, or is within noise */
  PFO_CAUSE_SHIFT,  /* it changed far more than the function: cost has moved between lines */
  PFO_CAUSE_LINE,   /* it explains the change */
} PfoCauseKind;

typedef struct
{
  PfoCauseKind kind;
  guint32 group;
  PfoChange whole;       /* of the function */
  gboolean is_one_sided; /* only one of the runs has the function */
  PfoEditedLine behind;  /* where no edited line explains the change by its own cost */

  /* Unless the kind is PFO_CAUSE_NONE: */
  PfoLineId id;
  guint run;          /* the later run, unless only the earlier has the line */
  PfoLinePlace place; /* in that run; it lives as long as the scope */
  gboolean is_loop;   /* the line stands for the loop that begins there */
  PfoEdit edit;
  PfoChange change;
  PfoLinePlace sampled; /* the line that `change` is seen on, where samples fell on the next instruction; else none */
} PfoLineCause;

/* `costs` holds the lines of the function `group`, with its rest and its edits. */
PfoLineCause pfo_line_test_find_cause (const PfoLineTest *test, const PfoLineCosts *costs, guint32 group);

/* The same in one call. The matching's scope needs PFO_SCOPE_FULL. */
PfoLineCause pfo_line_find_cause (const PfoMatching *matching, guint32 group, guint before, guint after,
                                  PfoBasis basis);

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

/* The change of a row's self cost, or of its cost with callees. */
PfoChange pfo_line_test_compare (const PfoLineTest *test, guint32 bucket);
PfoChange pfo_line_test_compare_totals (const PfoLineTest *test, const PfoLineCosts *costs, guint32 bucket);

/* The change of a whole function with its callees. Its delta is NAN where that is unknown. */
PfoChange pfo_line_test_compare_function_totals (const PfoLineTest *test, guint32 group);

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

  /* Unless the kind is PFO_CAUSE_NONE: */
  PfoLineId id;
  guint run;          /* the later run, unless only the earlier has the line */
  PfoLinePlace place; /* in that run; it lives as long as the scope */
  gboolean is_loop;   /* the line stands for the loop that begins there */
  PfoEdit edit;
  PfoChange change;
  guint nearest_edit; /* for a line that was not edited: one close by that was, in the same run; or 0 */
} PfoLineCause;

/* `costs` holds the lines of the function `group`, with its rest. */
PfoLineCause pfo_line_test_find_cause (const PfoLineTest *test, const PfoLineCosts *costs, guint32 group);

/* The same in one call. The matching's scope needs PFO_SCOPE_FULL. */
PfoLineCause pfo_line_find_cause (const PfoMatching *matching, guint32 group, guint before, guint after,
                                  PfoBasis basis);

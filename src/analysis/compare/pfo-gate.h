/* Whether a run lost more than a threshold against the baseline: yes, no, or too noisy to tell. */
#pragma once

#include "analysis/compare/pfo-compare.h"

/* From best to worst. */
typedef enum
{
  PFO_GATE_PASS,
  PFO_GATE_INCONCLUSIVE,
  PFO_GATE_FAIL,
} PfoGateResult;

/* Percentages are of the baseline. */
typedef struct
{
  PfoGateResult result;
  double threshold;
  PfoBasis basis;
  guint run;
  PfoRunChange change;
  double low, high;              /* the interval of the run's main change, in percent; NAN where there is none */
  double rows_percent;           /* the net change of the functions that changed beyond noise */
  guint n_rows;                  /* how many those are */
  double offset_percent;         /* where that is a loss: what the others gained beyond noise, as a negative; else 0 */
  guint32 top_row;               /* the group that explains that sum; PFO_NONE where they all but cancel out */
  double top_delta, top_percent; /* its change; the percent is of its own cost, or NAN */
  gboolean by_rows;              /* they decided a failure that the whole run did not */
  gboolean is_settled;           /* a change of `threshold` in either direction is shown or ruled out */
  /* Where inconclusive: about how many a side would decide it. 0 where none in reach would, or without an interval. */
  guint repeats_needed;
} PfoGate;

/* Judges every run, and gives the worst. Fails with nothing but shares, and where a recorded program failed. */
gboolean pfo_gate_check (PfoGate *gate, const PfoMatching *matching, PfoBasis basis, double threshold, GError **error);

/* One run. `basis` is resolved. */
PfoGate pfo_gate_check_run (const PfoMatching *matching, guint run, PfoBasis basis, double threshold);

/* The threshold that the runs were recorded to decide, or 0. */
double pfo_gate_get_recorded_threshold (const PfoScope *scope);
/* With that threshold. FALSE where there is none, or it cannot be applied. */
gboolean pfo_gate_check_recorded (PfoGate *gate, const PfoMatching *matching, PfoBasis basis);

/* Reads "2.5" or "2.5%". The error names `option`. */
gboolean pfo_gate_parse_threshold (const char *option, const char *text, double *threshold, GError **error);

/* JSON's word. */
const char *pfo_gate_result_to_string (PfoGateResult result);

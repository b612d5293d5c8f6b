/* Whether a function of one run is another function of a second run, under a new name. docs/comparison.md has the
 * rules. */
#pragma once

#include "analysis/match/pfo-suspects.h"
#include "symbols/pfo-symbol-key.h"

/* One suspect on one side, with what is slow to work out about it. */
typedef struct PfoWitness PfoWitness;

PfoWitness *pfo_witness_new (const PfoSuspects *suspects, const PfoSuspect *suspect, guint side);
void pfo_witness_free (PfoWitness *self);
const PfoSuspect *pfo_witness_get_suspect (const PfoWitness *self);

typedef struct
{
  PfoMatchReason reasons; /* none where the evidence is too little to join them */
  gboolean is_refuted;    /* they are known to be two functions */
  double strength;        /* to choose among several candidates */
} PfoEvidence;

/* `a` is of side 0 and `b` of side 1. The suspects' calls must have been found. */
PfoEvidence pfo_evidence_weigh (PfoWitness *a, PfoWitness *b);

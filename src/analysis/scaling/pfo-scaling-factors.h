/* Why a run falls short of ideal scaling, by the POP project's model. docs/scaling.md has the formulas. */
#pragma once

#include "analysis/scaling/pfo-scaling.h"

typedef enum
{
  PFO_FACTOR_BALANCE,       /* workers have unequal work; serial code is the extreme case */
  PFO_FACTOR_COMMUNICATION, /* even the busiest one communicates, waits or is off the processor */
  PFO_FACTOR_COMPUTATION,   /* the same work takes more time in all */
  PFO_N_FACTORS,
} PfoFactor;

typedef struct
{
  /* 1 is ideal. Their product, over that of the first run, is the run's efficiency. */
  double efficiencies[PFO_N_FACTORS];
  /* Parts of the run's time, which add up to 1 − efficiency. One is negative where the first run lost more to it. */
  double losses[PFO_N_FACTORS];
} PfoScalingFactors;

/* Returns FALSE unless that run and the first have times by thread. */
gboolean pfo_scaling_get_factors (const PfoScaling *scaling, const PfoBuckets *categories, guint run,
                                  PfoScalingFactors *factors);

/* Whether time in this category is spent on other workers, not on the work. */
gboolean pfo_category_is_parallel_overhead (const char *category);

#pragma once

/* Choices that several analyses share. Their numbers are stored in slides, so new members go last. */

typedef enum
{
  PFO_MATCH_SMART, /* one piece of source is one row, whatever the compiler called it */
  PFO_MATCH_EXACT, /* the same symbol in the same module */
} PfoMatchMode;

typedef enum
{
  PFO_BY_FUNCTION,
  PFO_BY_MODULE,
  PFO_BY_CATEGORY,
  PFO_BY_NAMESPACE,
  PFO_BY_FILE,
  PFO_BY_LINE,
  PFO_BY_LOOP,
} PfoGrouping;

typedef enum
{
  PFO_COST_SELF,
  PFO_COST_TOTAL, /* with callees */
} PfoCostKind;

typedef enum
{
  PFO_BASIS_AUTO, /* the first of the others that all runs have in a like unit */
  PFO_BASIS_SECONDS,
  PFO_BASIS_EVENTS,
  PFO_BASIS_SHARE,
} PfoBasis;

typedef enum
{
  PFO_TIME_AUTO, /* slowest for recordings, mean for reports */
  PFO_TIME_MEAN,
  PFO_TIME_SLOWEST,
} PfoScalingTime;

typedef enum
{
  PFO_VERDICT_UNTESTED,
  PFO_VERDICT_WITHIN_NOISE,
  PFO_VERDICT_WITH_RUN, /* moved only as everything did */
  PFO_VERDICT_SLOWER,
  PFO_VERDICT_FASTER,
} PfoVerdict;

/* What the deck makes of each rule of the findings. */
#pragma once

#include <glib.h>

typedef enum
{
  PFO_STEP_TOLD = 1 << 0,     /* an earlier slide has the finding's figures, so the step goes without its sentence */
  PFO_STEP_MEASURES = 1 << 1, /* it mends the measurement, not the program */
  PFO_STEP_DOUBTS = 1 << 2,   /* its sentence stands on the slide of how sure the figures are */
  PFO_STEP_MINOR = 1 << 3,    /* it comes after all others */
} PfoStepFlags;

/* Untranslated. */
typedef struct
{
  const char *rule;
  const char *words; /* a %s is the function or part that the finding links to */
  PfoStepFlags flags;
  const char *title; /* of a slide that opens with this step, where the words have no %s */
} PfoDeckStep;

/* NULL for a rule that is shown in its own words. */
const PfoDeckStep *pfo_deck_step_find (const char *rule);

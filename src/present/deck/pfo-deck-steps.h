/* What the deck makes of each rule of the findings. */
#pragma once

#include <glib.h>

typedef enum
{
  PFO_STEP_MEASURES = 1 << 0, /* it mends the measurement, not the program */
  PFO_STEP_DOUBTS = 1 << 1,   /* its sentence stands on the slide of how sure the figures are */
  PFO_STEP_MINOR = 1 << 2,    /* it comes after all others */
} PfoStepFlags;

/* Untranslated. */
typedef struct
{
  const char *rule;
  const char *words; /* a %s is the function or part that the finding links to */
  const char *title; /* of a slide that opens with this step; NULL: "Start with" its subject */
  const char *why;   /* stands in for the finding's sentence, whose figures an earlier slide has; or NULL */
  PfoStepFlags flags;
  const char *topic; /* NULL: any */
} PfoDeckStep;

/* NULL for a finding that is shown in its own words. `topic` may be NULL. */
const PfoDeckStep *pfo_deck_step_find (const char *rule, const char *topic, gboolean has_subject);

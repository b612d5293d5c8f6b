#pragma once

#include "analysis/pfo-options.h"
#include "model/pfo-row-key.h"

/* The words and the kind of row of a grouping into parts. */
typedef struct
{
  PfoRowKind kind;
  const char *title; /* "Modules" */
  const char *unnamed, *unnamed_headline;
  const char *by_share, *by_time; /* titles of charts */
} PfoPartWords;

/* Untranslated. */
const PfoPartWords *pfo_grouping_get_words (PfoGrouping by);

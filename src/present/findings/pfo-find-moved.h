/* Cost that only moved, which would pass for the largest change and its opposite. */
#pragma once

#include "analysis/compare/pfo-compare.h"
#include "present/findings/pfo-findings.h"

/* Two libraries that do one kind of work, in the baseline ([0]) and in the other run ([1]). */
typedef struct
{
  const char *category; /* NULL where no library took the place of another */
  guint32 modules[2];
} PfoLibrarySwap;

/* `pair` is of functions. Marks in `moved` the groups whose change is such a move. */
PfoLibrarySwap pfo_find_moved_in_pair (PfoFindings *findings, const PfoPair *pair, const PfoPair *categories,
                                       guint8 *moved);

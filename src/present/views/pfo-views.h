/* Every view, in the order of the pages. views/pfo-view-NAME.c defines pfo_NAME_view. */
#pragma once

#include "present/pfo-view-builder.h"

/* clang-format off */
#define PFO_VIEWS(X) \
  X (overview) \
  X (functions) \
  X (loops) \
  X (threads) \
  X (modules) \
  X (categories) \
  X (part) \
  X (calls) \
  X (compare) \
  X (differences) \
  X (source) \
  X (history) \
  X (scaling) \
  X (findings) \
  X (certainty) \
  X (next) \
  X (summary) \
  X (advice) \
  X (runs) \
  X (details) \
  X (lines) \
  X (disassembly) \
  X (callers) \
  X (callees) \
  X (timeline)
/* clang-format on */

#define PFO_DECLARE_VIEW(name) extern const PfoViewType pfo_##name##_view;
PFO_VIEWS (PFO_DECLARE_VIEW)

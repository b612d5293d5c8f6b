#pragma once

#include "present/pfo-view-builder.h"

/* A whole view of a program's parts: their table, one stacked bar for each run, and a treemap. */
gboolean pfo_view_build_breakdown (PfoViewBuilder *builder, PfoGrouping by, GError **error);

/* The choices of the option `by`. */
extern const PfoOptionChoice pfo_breakdown_choices[];

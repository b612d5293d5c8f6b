/* A call tree as a table and as a flame graph. */
#pragma once

#include "analysis/calltree/pfo-call-changes.h"
#include "analysis/calltree/pfo-calltree.h"
#include "present/charts/pfo-chart-spec.h"
#include "present/pfo-view-builder.h"

void pfo_call_table_add_rows (PfoTable *table, const PfoCallTree *tree, PfoRowKind kind);
void pfo_call_table_add_columns (PfoViewBuilder *builder, const PfoCallTree *tree);
void pfo_call_table_add_changes (PfoViewBuilder *builder, const PfoCallTree *tree, const PfoCallChanges *changes,
                                 guint run, PfoBasis basis);

/* Adds the flame graph of a tree to the view, and sets the headline. */
gboolean pfo_view_add_flame (PfoViewBuilder *builder, const PfoCallTree *tree, GError **error);

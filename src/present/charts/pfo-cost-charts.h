/* Charts of where the cost lies, shared by the overview and the views of functions and modules. */
#pragma once

#include "analysis/compare/pfo-buckets.h"
#include "present/charts/pfo-chart-spec.h"
#include "present/pfo-view-builder.h"

/* A name as it would be read aloud: pfo_symbol_shorten() without the marks of what that left out. */
char *pfo_name_dup_within (const char *name, guint max_chars);
/* The same, short enough for a chart or a sentence. */
char *pfo_name_dup_short (const char *name);
/* A path as short as that, which keeps its end. */
char *pfo_path_dup_short (const char *path);

PfoChartUnit pfo_unit_to_chart (PfoUnit unit);

/* Adds the series of one run. */
guint32 pfo_chart_add_run (PfoChartSpec *spec, const PfoTableRun *run);
/* Adds a series for each of the table's runs, so that a run's number is its series'. */
void pfo_chart_add_run_series (PfoChartSpec *spec, const PfoTable *table);

/* Adds a chart row that stands for a table row. */
guint32 pfo_chart_add_table_row (PfoChartSpec *spec, const PfoTable *table, guint32 row);

/* Bars of the columns with that id, for the largest rows of one kind that `search` (nullable) leaves. */
PfoChartSpec *pfo_chart_top_rows (const PfoTable *table, PfoRowKind kind, const char *id, const char *title,
                                  const char *search);

/* How much of each run its hottest functions cover. */
PfoChartSpec *pfo_chart_coverage (const PfoViewBuilder *builder, const PfoBuckets *functions);

/* What the tables of lines and of source loops share: their rows, and the columns of their text. */
#pragma once

#include "present/costs/pfo-cost-table.h"

/* Of a line of the function `group`, as `run` has it. It borrows its strings. */
PfoRowKey pfo_line_get_key (const PfoMatching *matching, guint32 group, guint run, const PfoLinePlace *place);

/* Adds a row for a line of the function `group`. */
PfoRow *pfo_line_table_add_line (PfoViewBuilder *builder, const PfoLineCosts *costs, guint32 group, PfoLineId id);

/* The line that the key of a line or of a loop stands for; no line where it stands for none in `group`. */
PfoLineId pfo_line_table_find_key (const PfoLineCosts *costs, guint32 group, const char *text);

/* Each run's line and text where they differ from the row's, and how the line was edited from the run `before` to
 * `after`. `ids` has a PfoLineId for each row so far. Without `everywhere`, only a run with a share there gets any. */
void pfo_line_table_add_texts (PfoViewBuilder *builder, const PfoLineCosts *costs, const GArray *ids, guint before,
                               guint after, gboolean everywhere);

/* A column with the function of each row. */
void pfo_line_table_add_functions (PfoViewBuilder *builder);

/* Shares, times and counts, with those of callees. `row_of` is by bucket. */
void pfo_line_table_add_figures (PfoViewBuilder *builder, const PfoLineCosts *costs, const guint32 *row_of,
                                 gboolean is_shown);

void pfo_line_table_refuse (GError **error);

/* For a cost table by line or by loop. */

gboolean pfo_request_is_by_lines (const PfoRequest *request);
PfoLineCosts *pfo_cost_table_sum_lines (const PfoCostTable *table);
/* Fails where a run has no lines or loops to compare. */
gboolean pfo_cost_table_check_lines (const PfoCostTable *table, GError **error);
void pfo_cost_table_add_line_row (PfoCostTable *table, guint32 bucket);
/* After all the figures. */
void pfo_cost_table_finish_lines (PfoCostTable *costs, guint focus);

/* Cost by source line. */
#include "present/views/pfo-views.h"

#include <glib/gi18n.h>

#include "base/pfo-sort.h"
#include "present/source/pfo-line-table.h"
#include "present/source/pfo-source-words.h"

static gboolean
build (PfoViewBuilder *builder, GError **error)
{
  const PfoScope *scope = builder->scope;
  PfoTable *table = builder->table;
  g_autofree guint8 *subject = NULL;
  guint other = scope->baseline + 1 < scope->n_runs ? scope->n_runs - 1 : 0;
  guint32 group;

  if ((builder->request->function != NULL || builder->request->selection != NULL)
      && (subject = pfo_view_mark_subject (builder, &group, error)) == NULL)
    return FALSE;

  g_autoptr (PfoLineCosts) costs = pfo_line_costs_new (
      builder->matching, &(PfoLineOptions){ scope->baseline, PFO_NONE, subject }, builder->job, error);

  if (costs == NULL)
    return FALSE;
  if (costs->rows->len == 0)
    {
      pfo_line_table_refuse (error);
      return FALSE;
    }

  g_autofree double *weights = pfo_buckets_weigh (costs->buckets);
  g_autofree guint32 *row_of = g_new (guint32, costs->rows->len);
  g_autoptr (GArray) ranks = pfo_rank (weights, costs->rows->len);
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (PfoLineId));

  memset (row_of, 0xff, costs->rows->len * sizeof *row_of);
  for (guint i = 0; i < ranks->len; i++)
    {
      const PfoLineRow *line = pfo_line_costs_row (costs, g_array_index (ranks, guint32, i));

      row_of[g_array_index (ranks, guint32, i)] = i;
      pfo_line_table_add_line (builder, costs, line->group, line->id);
      g_array_append_val (ids, line->id);
    }
  pfo_table_add_column (table, "name", _ ("Line"), PFO_NO_RUN, PFO_UNIT_NAME, 0);
  pfo_line_table_add_functions (builder);
  pfo_line_table_add_figures (builder, costs, row_of, TRUE);
  pfo_line_table_add_texts (builder, costs, ids, scope->baseline, other, FALSE);
  pfo_table_add_column (table, "module", _ ("Module"), PFO_NO_RUN, PFO_UNIT_MODULE, PFO_COLUMN_HIDDEN);
  pfo_table_add_column (table, "file", _ ("Source"), PFO_NO_RUN, PFO_UNIT_SOURCE, PFO_COLUMN_HIDDEN);
  if (ranks->len > 0)
    pfo_view_set_headline (builder->view,
                           scope->n_runs > 1 ? _ ("The hottest line is %s, with up to %s of a run")
                                             : _ ("The hottest line is %s, with %s of the run"),
                           table->rows[0].name, pfo_percent (weights[g_array_index (ranks, guint32, 0)]));
  if (pfo_scope_is_told_in_seconds (scope))
    pfo_view_set_basis (builder, pfo_clock_describe (scope->runs[0].clock));
  pfo_view_describe_sources (builder, costs, other);
  return TRUE;
}

const PfoViewType pfo_lines_view = {
  .name = "lines",
  .title = N_ ("Source Lines"),
  .summary = N_ ("List source lines"),
  .options = PFO_OPTIONS ({ "function", PFO_OPTION_TEXT, N_ ("Show only this function") }),
  .build = build,
  .detail = PFO_SCOPE_FULL,
};

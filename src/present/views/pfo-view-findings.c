/* Findings in words, each with the view that shows its evidence. */
#include "present/views/pfo-views.h"

#include <glib/gi18n.h>

#include "present/findings/pfo-findings.h"

static gboolean
build (PfoViewBuilder *builder, GError **error)
{
  g_autoptr (PfoFindings) findings = pfo_findings_new (builder);
  PfoTable *table = builder->table;
  PfoTableColumn *stakes, *runs, *rules, *repeats;

  for (guint i = 0; i < findings->all->len; i++)
    {
      PfoFinding *finding = g_ptr_array_index (findings->all, i);
      PfoRow *row = pfo_table_add_row (table, PFO_ROW_FINDING, PFO_NO_ROW, pfo_table_intern (table, finding->sentence));

      row->file = finding->file;
      row->line = finding->line;
      g_ptr_array_add (builder->view->links, g_steal_pointer (&finding->link));
    }
  pfo_table_add_column (table, "name", _ ("Finding"), PFO_NO_RUN, PFO_UNIT_NAME, 0);
  stakes = pfo_table_add_column (table, "stake", _ ("At stake"), PFO_NO_RUN, PFO_UNIT_PERCENT, PFO_COLUMN_BAR);
  runs = pfo_table_add_column (table, "run", _ ("Run"), PFO_NO_RUN, PFO_UNIT_TEXT, PFO_COLUMN_HIDDEN);
  rules = pfo_table_add_column (table, "rule", _ ("Rule"), PFO_NO_RUN, PFO_UNIT_TEXT, PFO_COLUMN_HIDDEN);
  repeats = pfo_table_add_column (table, "repeat", _ ("Repeat"), PFO_NO_RUN, PFO_UNIT_COUNT, PFO_COLUMN_HIDDEN);
  for (guint i = 0; i < findings->all->len; i++)
    {
      const PfoFinding *finding = g_ptr_array_index (findings->all, i);

      stakes->numbers[i] = finding->stake;
      runs->texts[i] = table->runs[finding->run].name;
      rules->texts[i] = finding->rule;
      repeats->numbers[i] = finding->repeat > 0 ? finding->repeat : (double) NAN;
    }
  if (builder->scope->n_runs > 1 && !findings->is_series)
    pfo_view_set_basis_of_changes (builder, findings->basis, TRUE);
  if (table->n_rows == 0)
    pfo_view_add_note (builder->view, _ ("Nothing stands out in these runs."));
  return TRUE;
}

const PfoViewType pfo_findings_view = {
  .name = "findings",
  .title = N_ ("Findings"),
  .summary = N_ ("Say what matters, the weightiest first"),
  .flags = PFO_VIEW_SENTENCES,
  .build = build,
  .detail = PFO_SCOPE_FULL,
  .deck = { PFO_DECK_PART_RESULT, 2, PFO_DECK_ONLY_TO_READ },
};

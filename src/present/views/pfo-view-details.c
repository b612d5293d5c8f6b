/* One row of a table of costs, turned on its side. */
#include "present/views/pfo-views.h"

#include <glib/gi18n.h>

#include "base/pfo-sort.h"
#include "present/table/pfo-cell.h"
#include "present/costs/pfo-cost-table.h"
#include "present/wording/pfo-format.h"
#include "present/wording/pfo-match-remarks.h"

/* More spellings than this are counted, not listed. */
#define MAX_SPELLINGS 8

typedef struct
{
  PfoTable *table;
  GPtrArray *lines; /* for each of the table's rows, its texts by run */
} Facts;

/* Adds the row on its first text. */
static void
set_fact (Facts *facts, const char *label, guint run, const char *text)
{
  guint32 row = 0;

  if (text == NULL || text[0] == '\0')
    return;
  while (row < facts->table->n_rows && !g_str_equal (facts->table->rows[row].name, label))
    row++;
  if (row == facts->table->n_rows)
    {
      pfo_table_add_row (facts->table, PFO_ROW_FACT, PFO_NO_ROW, pfo_table_intern (facts->table, label));
      g_ptr_array_add (facts->lines, g_new0 (const char *, facts->table->n_runs));
    }
  ((const char **) g_ptr_array_index (facts->lines, row))[run] = pfo_table_intern (facts->table, text);
}

/* The spread over threads says nothing of a row that has only one. */
static gboolean
is_idle_figure (const PfoTable *costs, guint32 row, const PfoTableColumn *column)
{
  static const char *const spreads[] = { "max_thread_seconds", "deviation_seconds", "imbalance", NULL };
  const PfoTableColumn *threads = pfo_table_find_column (costs, "threads", column->run);

  return g_strv_contains (spreads, column->id) && threads != NULL && threads->numbers[row] <= 1;
}

static void
add_figures (Facts *facts, const PfoTable *costs, guint32 row)
{
  for (guint i = 0; i < costs->n_columns; i++)
    {
      const PfoTableColumn *column = costs->columns[i];
      g_autofree char *text = NULL;

      if (column->run == PFO_NO_RUN || column->unit == PFO_UNIT_VERDICT || (column->flags & PFO_COLUMN_SCREEN)
          || is_idle_figure (costs, row, column))
        continue;
      if (pfo_table_has_cell (costs, row, column) || g_str_equal (column->id, "share"))
        set_fact (facts, column->title, (guint) column->run, text = pfo_table_dup_cell_text (costs, row, column));
    }
}

static void
add_repeats (Facts *facts, const PfoBuckets *buckets, guint32 bucket, PfoBasis basis, guint run)
{
  g_autoptr (PfoCosts) costs = pfo_costs_new (buckets, run, basis);
  g_autoptr (GString) text = g_string_new (NULL);
  double mean = costs->means[bucket], margin = pfo_costs_get_margin (costs, bucket);
  PfoUnit unit = pfo_basis_get_unit (basis);
  PfoFigureStyle style = { .step = facts->table->time_step };

  if (isnan (margin))
    return;
  g_string_printf (text, _ ("%s to %s"), pfo_format_styled (fmax (mean - margin, 0), unit, style).text,
                   pfo_format_styled (mean + margin, unit, style).text);
  /* xgettext:no-c-format */
  set_fact (facts, _ ("95% interval of the mean"), run, text->str);
  g_string_truncate (text, 0);
  for (guint i = 0; i < costs->n_repeats; i++)
    g_string_append_printf (text, "%s%s", i > 0 ? "; " : "",
                            pfo_format_styled (costs->repeats[i][bucket], unit, style).text);
  set_fact (facts, _ ("Single runs"), run, text->str);
}

static char *
dup_symbols (const PfoMatching *matching, guint32 group, guint run)
{
  g_autoptr (GPtrArray) symbols = g_ptr_array_new ();
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < matching->groups[group].n_members && symbols->len <= MAX_SPELLINGS; i++)
    {
      const PfoMember *member = pfo_matching_member (matching, group, i);
      const char *symbol = pfo_member_function (matching, member)->symbol;

      if (matching->scope->repeats[member->repeat].run != run
          || g_ptr_array_find_with_equal_func (symbols, symbol, g_str_equal, NULL))
        continue;
      g_string_append_printf (text, "%s%s", symbols->len > 0 ? ", " : "", symbols->len < MAX_SPELLINGS ? symbol : "…");
      g_ptr_array_add (symbols, (gpointer) symbol);
    }
  return g_string_free (text, FALSE);
}

static void
add_place (Facts *facts, const PfoMatching *matching, const PfoRow *row, guint run)
{
  PfoPlace place = pfo_matching_get_place (matching, row->group, run);
  g_autofree char *symbols = dup_symbols (matching, row->group, run);
  g_autofree char *source = NULL;

  if (symbols[0] == '\0')
    return;
  if (row->kind != PFO_ROW_FUNCTION)
    place = (PfoPlace){ row->module, row->file, place.compile_options, row->line, row->last_line };
  if (row->kind == PFO_ROW_LOOP)
    set_fact (facts, _ ("Function"), run, matching->groups[row->group].name);
  else if (row->kind == PFO_ROW_FUNCTION
           && (matching->groups[row->group].is_merged || !g_str_equal (symbols, row->name)))
    set_fact (facts, _ ("Symbol"), run, symbols);
  set_fact (facts, _ ("Module"), run, place.module);
  if (place.file != NULL)
    set_fact (facts, _ ("Source"), run, source = pfo_source_to_string (place.file, place.line, place.last_line));
  set_fact (facts, _ ("Compile options"), run, place.compile_options);
  if (row->kind == PFO_ROW_FUNCTION)
    set_fact (facts, _ ("Instructions"), run, pfo_match_describe_code (matching, row->group, run));
}

static void
describe_row (PfoViewBuilder *builder, const PfoCostTable *costs, guint32 index, PfoBasis basis)
{
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);
  const PfoRow *row = &costs->table->rows[index];
  PfoTable *table = builder->table;
  Facts facts = { table, lines };

  add_figures (&facts, costs->table, index);
  for (const PfoRowSet *set = costs->sets; set < costs->sets + PFO_N_SETS; set++)
    for (guint32 b = 0; set->buckets != NULL && b < set->buckets->n; b++)
      for (guint run = 0; set->row_of[b] == index && run < table->n_runs; run++)
        if (builder->scope->runs[run].n_repeats > 1)
          add_repeats (&facts, set->buckets, b, basis, run);
  for (guint run = 0; row->group != PFO_NO_ROW && run < table->n_runs; run++)
    add_place (&facts, builder->matching, row, run);

  pfo_table_add_column (table, "name", _ ("Figure"), PFO_NO_RUN, PFO_UNIT_NAME, 0);
  for (guint i_run = 0; i_run < table->n_runs; i_run++)
    {
      PfoTableColumn *column = pfo_table_add_column (table, "text", "", (int) i_run, PFO_UNIT_TEXT, 0);

      for (guint i = 0; i < lines->len; i++)
        column->texts[i] = ((const char **) g_ptr_array_index (lines, i))[i_run];
    }

  pfo_view_set_title (builder->view, "%s", row->name);
  if (row->group != PFO_NO_ROW && row->kind != PFO_ROW_LOOP)
    {
      g_autofree char *explanation = pfo_match_dup_explanation (builder->matching, row->group);

      if (explanation != NULL)
        pfo_view_add_note (builder->view, "%s", explanation);
    }
}

/* A table with the builder's runs, and none of its rows. */
static PfoTable *
scratch_table_new (const PfoTable *model)
{
  PfoTable *table = pfo_table_new (model->n_runs);

  table->time_step = model->time_step;
  pfo_table_set_matching (table, model->matching);
  for (guint run = 0; run < model->n_runs; run++)
    {
      table->runs[run].name = model->runs[run].name;
      table->runs[run].threshold = model->runs[run].threshold;
    }
  return table;
}

static gboolean
build (PfoViewBuilder *builder, GError **error)
{
  const char *key = builder->request->selection != NULL ? builder->request->selection : "";
  PfoRowKind kind = pfo_row_key_get_kind (key);
  PfoGrouping by = pfo_key_get_grouping (key);
  g_autoptr (PfoTable) scratch = scratch_table_new (builder->table);
  g_auto (PfoCostTable) costs = { 0 };
  g_autofree PfoChangeColumns *changes = NULL;
  g_autofree double *weights = NULL;
  PfoViewBuilder inner = *builder;
  PfoBasis basis = pfo_view_choose_basis (builder);
  guint32 bucket, row;

  inner.table = scratch;
  pfo_cost_table_init (&costs, &inner, by,
                       kind == PFO_ROW_LOOP || kind == PFO_ROW_MEMBER ? PFO_NEST_LOOPS | PFO_NEST_MEMBERS
                                                                      : PFO_NEST_NOTHING);
  bucket = key[0] != '\0' ? pfo_buckets_find_key (builder->matching, costs.main, by, key)
                          : pfo_matching_find_name (builder->matching, builder->request->function);
  if (bucket == PFO_NONE)
    {
      pfo_view_refuse_subject (builder, _ ("Select a function, loop or module to see its figures."), error);
      return FALSE;
    }
  weights = pfo_absent_new (costs.main->n);
  weights[bucket] = 1;
  pfo_cost_table_add_rows (&costs, weights);
  pfo_cost_table_add_figures (&costs, NULL);
  if (builder->scope->n_runs > 1)
    {
      if ((changes = pfo_cost_table_add_changes (&costs, basis, FALSE, error)) == NULL)
        return FALSE;
      pfo_view_set_basis_of_changes (builder, basis, FALSE);
    }
  row = pfo_table_find_key (scratch, key);
  describe_row (builder, &costs, row != PFO_NO_ROW ? row : 0, basis);
  return TRUE;
}

static gboolean
is_about_loop (const PfoRequest *request)
{
  return pfo_row_key_get_kind (request->selection) == PFO_ROW_LOOP;
}

const PfoViewType pfo_details_view = {
  .name = "details",
  .title = N_ ("Details"),
  .summary = N_ ("Show every figure of one function"),
  .flags = PFO_VIEW_OF_SELECTION,
  .options = PFO_OPTIONS ({ "function", PFO_OPTION_TEXT, N_ ("The function to show") }),
  .build = build,
  .detail = PFO_SCOPE_SOURCES,
  .needs_all = is_about_loop,
};

#include "present/charts/pfo-cost-charts.h"

#include <glib/gi18n.h>

#include "base/pfo-sort.h"
#include "present/table/pfo-arrange.h"
#include "present/table/pfo-cell.h"
#include "present/costs/pfo-cost-table.h"
#include "present/wording/pfo-format.h"

#include "symbols/pfo-symbol.h"

#define SHORT_NAME_CHARS 48
#define TOP_ROWS 12
#define SHORT_PATH_BYTES 32

char *
pfo_name_dup_within (const char *name, guint max_chars)
{
  g_autofree char *shortened = pfo_symbol_shorten (name, max_chars);
  GString *text = g_string_new (shortened + (g_str_has_prefix (shortened, "…::") ? strlen ("…::") : 0));

  g_string_replace (text, "::<…>", "", 0);
  g_string_replace (text, "<…>", "", 0);
  g_string_replace (text, "(…)", "", 0);
  return g_string_free (text, FALSE);
}

char *
pfo_name_dup_short (const char *name)
{
  return pfo_name_dup_within (name, SHORT_NAME_CHARS);
}

char *
pfo_path_dup_short (const char *path)
{
  const char *rest = path;

  while (strlen (rest) > SHORT_PATH_BYTES && strchr (rest + 1, '/') != NULL)
    rest = strchr (rest + 1, '/');
  return g_strconcat (rest != path ? "…" : "", rest, NULL);
}

PfoChartUnit
pfo_unit_to_chart (PfoUnit unit)
{
  switch (unit)
    {
    case PFO_UNIT_PERCENT:
      return PFO_CHART_UNIT_PERCENT;
    case PFO_UNIT_SECONDS:
      return PFO_CHART_UNIT_SECONDS;
    case PFO_UNIT_COUNT:
      return PFO_CHART_UNIT_COUNT;
    case PFO_UNIT_FACTOR:
      return PFO_CHART_UNIT_FACTOR;
    default:
      return PFO_CHART_UNIT_PLAIN;
    }
}

guint32
pfo_chart_add_run (PfoChartSpec *spec, const PfoTableRun *run)
{
  return pfo_chart_spec_add_series (spec,
                                    &(PfoChartSeries){ .name = run->name, .paint = PFO_PAINT (RUN, run->colour) });
}

void
pfo_chart_add_run_series (PfoChartSpec *spec, const PfoTable *table)
{
  for (guint run = 0; run < table->n_runs; run++)
    pfo_chart_add_run (spec, &table->runs[run]);
}

static char *
dup_qualified (const char *label, const PfoRow *row, const PfoRow *namesake)
{
  if (row->kind == PFO_ROW_LOOP)
    return g_strdup_printf ("%s (%s)", label, row->name);

  gboolean by_module = g_strcmp0 (row->module, namesake->module) != 0;
  const char *path = by_module ? row->module : row->file;
  g_autofree char *place =
      path != NULL ? pfo_source_to_string (pfo_base_name (path), by_module ? 0 : row->line, 0) : NULL;

  return place != NULL ? g_strdup_printf ("%s (%s)", label, place) : g_strdup (label);
}

/* A chart has no column of modules or sources, so rows of one name carry theirs in the label. */
static char *
tell_from_namesakes (PfoChartSpec *spec, const PfoTable *table, const PfoRow *row, const char *label)
{
  g_autofree char *qualified_start = g_strconcat (label, " (", NULL);

  for (guint i = 0; i < spec->rows->len; i++)
    {
      PfoChartRow *other = &g_array_index (spec->rows, PfoChartRow, i);
      gboolean is_bare = g_str_equal (other->label, label);

      if (other->table_row == PFO_CHART_NONE || !(is_bare || g_str_has_prefix (other->label, qualified_start)))
        continue;

      g_autofree char *its_label = dup_qualified (label, &table->rows[other->table_row], row);

      if (is_bare)
        other->label = pfo_chart_spec_intern (spec, its_label);
      other->symbol = NULL;
      return dup_qualified (label, row, &table->rows[other->table_row]);
    }
  return g_strdup (label);
}

guint32
pfo_chart_add_table_row (PfoChartSpec *spec, const PfoTable *table, guint32 row)
{
  const PfoRow *r = &table->rows[row];
  g_autofree char *key = pfo_table_dup_key (table, row);
  g_autofree char *label = NULL;

  if (r->kind == PFO_ROW_LOOP)
    {
      g_autofree char *function =
          pfo_name_dup_within (table->matching->groups[r->group].name, SHORT_NAME_CHARS * 2 / 3);
      g_autofree char *place =
          r->file != NULL && r->line > 0 ? pfo_source_to_string (pfo_base_name (r->file), r->line, 0) : NULL;

      /* What tells two loops apart comes first, since a label is cut at its end. */
      label = g_strdup_printf ("%s · %s", place != NULL ? place : r->name, function);
    }
  else
    label = r->kind == PFO_ROW_FILE ? pfo_path_dup_short (r->name) : pfo_name_dup_short (r->name);

  g_autofree char *distinct = tell_from_namesakes (spec, table, r, label);
  guint32 chart_row = pfo_chart_spec_add_row (spec, distinct, key);

  PfoChartRow *added = &g_array_index (spec->rows, PfoChartRow, chart_row);

  added->table_row = row;
  if (r->kind == PFO_ROW_FUNCTION && g_str_equal (distinct, label))
    added->symbol = pfo_chart_spec_intern (spec, r->name);
  return chart_row;
}

/* One pass, as ranking a million rows for a few bars would set the peak of memory. */
static guint
find_top_rows (const PfoTable *table, const GArray *rows, PfoRowKind kind, const PfoTableColumn *const *columns,
               guint32 top[TOP_ROWS])
{
  double figures[TOP_ROWS];
  guint n_top = 0;

  for (guint i = 0; i < rows->len; i++)
    {
      guint32 row = g_array_index (rows, guint32, i);
      double largest = 0;

      for (guint run = 0; run < table->n_runs && table->rows[row].kind == kind; run++)
        if (columns[run] != NULL)
          largest = fmax (largest, columns[run]->numbers[row]);
      if (largest <= (n_top == TOP_ROWS ? figures[TOP_ROWS - 1] : 0))
        continue;

      guint at = n_top < TOP_ROWS ? n_top++ : TOP_ROWS - 1;

      for (; at > 0 && figures[at - 1] < largest; at--)
        {
          figures[at] = figures[at - 1];
          top[at] = top[at - 1];
        }
      figures[at] = largest;
      top[at] = row;
    }
  return n_top;
}

/* An absent figure reads as it does in the table. */
static void
add_cell_item (PfoChartSpec *spec, guint32 chart_row, const PfoTable *table, guint32 row, const PfoTableColumn *column)
{
  PfoChartItem item = { .row = chart_row, .series = (guint32) column->run, .value = column->numbers[row] };
  PfoCell cell;

  pfo_table_get_cell (table, row, column, &cell);
  if (isnan (item.value) && cell.text[0] != '\0')
    item.text = cell.text;
  pfo_chart_spec_add_item (spec, &item);
}

PfoChartSpec *
pfo_chart_top_rows (const PfoTable *table, PfoRowKind kind, const char *id, const char *title, const char *search)
{
  g_autoptr (GArray) rows =
      pfo_table_arrange (table, &(PfoArrangement){ .search = search, .open_all = TRUE }, NULL, NULL);
  g_autofree const PfoTableColumn **columns = g_new (const PfoTableColumn *, table->n_runs);
  guint32 top[TOP_ROWS];
  PfoChartSpec *spec = pfo_chart_spec_new (PFO_CHART_BARS, title, PFO_CHART_UNIT_PERCENT);

  for (guint run = 0; run < table->n_runs; run++)
    {
      columns[run] = pfo_table_find_column (table, id, (int) run);
      if (columns[run] == NULL || columns[run]->numbers == NULL)
        {
          columns[run] = NULL;
          continue;
        }
      spec->unit = pfo_unit_to_chart (columns[run]->unit);
      spec->value_label = pfo_chart_spec_intern (spec, columns[run]->title);
    }

  guint n_top = find_top_rows (table, rows, kind, columns, top);

  pfo_chart_add_run_series (spec, table);
  for (guint i = 0; i < n_top; i++)
    {
      guint32 row = top[i];
      guint32 chart_row = pfo_chart_add_table_row (spec, table, row);

      for (guint run = 0; run < table->n_runs; run++)
        if (columns[run] != NULL)
          add_cell_item (spec, chart_row, table, row, columns[run]);
    }
  return spec;
}

/* Lines are told apart by colour alone, so of very many only the baseline's keeps its own. */
static void
add_coverage_series (PfoChartSpec *spec, const PfoViewBuilder *builder)
{
  guint baseline = builder->scope->baseline, n_others = builder->scope->n_runs - 1;
  g_autofree char *others = g_strdup_printf (ngettext ("%u other run", "%u other runs", n_others), n_others);

  pfo_chart_add_run_series (spec, builder->table);
  for (guint run = 0; n_others >= PFO_DISTINCT_COLORS && run <= n_others; run++)
    if (run != baseline)
      g_array_index (spec->series, PfoChartSeries, run) = (PfoChartSeries){
        .name = run == (baseline == 0 ? 1 : 0) ? pfo_chart_spec_intern (spec, others) : NULL,
        .paint = PFO_PAINT (NEUTRAL, 0),
      };
}

PfoChartSpec *
pfo_chart_coverage (const PfoViewBuilder *builder, const PfoBuckets *functions)
{
  PfoChartSpec *spec = pfo_chart_spec_new (PFO_CHART_LINES, _ ("Cumulative coverage"), PFO_CHART_UNIT_PERCENT);

  spec->x_label = pfo_chart_spec_intern (spec, _ ("Hottest functions"));
  spec->explanation = _ ("How much of a run its hottest functions take together");
  spec->log_x = TRUE;
  add_coverage_series (spec, builder);
  for (guint run = 0; run < builder->scope->n_runs; run++)
    {
      g_autofree double *shares = pfo_buckets_mean (functions, run, PFO_ROLE_SHARE);
      g_autoptr (GArray) ranks = pfo_rank (shares, shares != NULL ? functions->n : 0);
      double covered = 0;

      while (ranks->len > 0 && shares[g_array_index (ranks, guint32, ranks->len - 1)] <= 0)
        g_array_set_size (ranks, ranks->len - 1);
      for (guint n = 1; n <= ranks->len; n++)
        {
          g_autofree char *tooltip = NULL;

          covered += shares[g_array_index (ranks, guint32, n - 1)];
          if ((n & (n - 1)) != 0 && n != ranks->len)
            continue;
          tooltip = g_strdup_printf (
              ngettext ("%s\nThe hottest %u function covers %s", "%s\nThe hottest %u functions cover %s", n),
              builder->scope->runs[run].name, n, pfo_format_brief (covered, PFO_UNIT_PERCENT).text);
          pfo_chart_spec_add_item (spec,
                                   &(PfoChartItem){ .series = run, .x = n, .value = covered, .tooltip = tooltip });
        }
    }
  return spec;
}

#include "ui/table/pfo-table-columns.h"

#include "present/pfo-cell.h"
#include "ui/pfo-settings.h"
#include "ui/table/pfo-cell-view.h"

/* GTK builds 200 cells for each column, in sight or not. */
#define MAX_COLUMNS 24
#define MAX_RUNS 10

#define MEASURED_ROWS 200
#define SORT_ARROW_WIDTH 16

static char *
dup_setting_name (const PfoView *view, const char *id)
{
  return g_strconcat (view->request->view, "/", id, NULL);
}

static GVariant *
look_up (const char *setting, const PfoView *view, const char *id)
{
  g_autoptr (GVariant) all = g_settings_get_value (pfo_settings_get (), setting);
  g_autofree char *name = dup_setting_name (view, id);

  return g_variant_lookup_value (all, name, NULL);
}

/* A NULL `id` and `value` remove all that the view has. */
static void
store (const char *setting, const PfoView *view, const char *id, GVariant *value)
{
  g_autoptr (GVariant) all = g_settings_get_value (pfo_settings_get (), setting);
  g_autofree char *name = dup_setting_name (view, id);
  GVariantBuilder builder;
  GVariantIter iter;
  const char *other;
  GVariant *other_value;

  g_variant_builder_init (&builder, g_variant_get_type (all));
  g_variant_iter_init (&iter, all);
  while (g_variant_iter_loop (&iter, "{&s@*}", &other, &other_value))
    if (id != NULL ? !g_str_equal (other, name) : !g_str_has_prefix (other, name))
      g_variant_builder_add (&builder, "{s@*}", other, other_value);
  if (value != NULL)
    g_variant_builder_add (&builder, "{s@*}", name, value);
  g_settings_set_value (pfo_settings_get (), setting, g_variant_builder_end (&builder));
}

gboolean
pfo_columns_is_shown (const PfoView *view, const PfoTableColumn *column)
{
  g_autoptr (GVariant) choice = NULL;

  if (column->unit == PFO_UNIT_NAME || g_strcmp0 (column->id, view->request->metric) == 0)
    return TRUE;
  choice = look_up ("shown-columns", view, column->id);
  return choice != NULL ? g_variant_get_boolean (choice) : !(column->flags & PFO_COLUMN_HIDDEN);
}

void
pfo_columns_set_shown (const PfoView *view, const char *id, gboolean shown)
{
  store ("shown-columns", view, id, g_variant_new_boolean (shown));
}

void
pfo_columns_reset (const PfoView *view)
{
  store ("column-widths", view, NULL, NULL);
  store ("shown-columns", view, NULL, NULL);
}

GPtrArray *
pfo_columns_choose (const PfoView *view, PfoRunPage *page)
{
  const PfoTable *table = view->table;
  GPtrArray *columns = g_ptr_array_new ();
  g_autofree guint *n_by_run = g_new0 (guint, table->n_runs + 1);
  guint n_common = 0, widest = 1, kept = 0;

  for (guint i = 0; i < table->n_columns; i++)
    {
      PfoTableColumn *column = table->columns[i];

      if (!pfo_columns_is_shown (view, column))
        continue;
      g_ptr_array_add (columns, column);
      if (column->run == PFO_NO_RUN)
        n_common++;
      else if (++n_by_run[column->run] > widest)
        widest++;
    }
  if (columns->len <= MAX_COLUMNS && table->n_runs <= MAX_RUNS)
    page->length = table->n_runs;
  else
    {
      guint fitting = (MAX_COLUMNS - MIN (n_common, MAX_COLUMNS)) / widest;

      page->length = MIN (CLAMP (fitting, 2, MAX_RUNS) - 1, table->n_runs);
    }
  page->first = MIN (page->first, table->n_runs - page->length);

  for (guint i = 0; i < columns->len; i++)
    {
      PfoTableColumn *column = g_ptr_array_index (columns, i);
      guint run = (guint) column->run;

      if (column->run == PFO_NO_RUN || table->runs[run].is_baseline
          || (run >= page->first && run < page->first + page->length))
        columns->pdata[kept++] = column;
    }
  g_ptr_array_set_size (columns, (int) kept);
  return columns;
}

char *
pfo_columns_dup_title (const PfoTable *table, const PfoTableColumn *column)
{
  const char *run;

  if (column->run == PFO_NO_RUN || table->n_runs == 1)
    return g_strdup (column->title);
  run = table->runs[column->run].name;
  if (column->title == NULL || *column->title == '\0' || g_str_equal (column->title, run))
    return g_strdup_printf (PFO_RUN_MARK " %s", run);
  return g_strdup_printf (PFO_RUN_MARK " %s\n%s", run, column->title);
}

static int
measure_text (PangoLayout *layout, const char *text)
{
  int width;

  pango_layout_set_text (layout, text, -1);
  pango_layout_get_pixel_size (layout, &width, NULL);
  return width;
}

static void
keep_longer (char *longest, gsize size, const char *text)
{
  if (g_utf8_strlen (text, -1) > g_utf8_strlen (longest, -1))
    g_strlcpy (longest, text, size);
}

/* Of the first rows, which hold the largest figures, and of some from all over the table. */
static void
find_longest (const PfoTable *table, const PfoTableColumn *column, PfoCell *longest)
{
  guint step = 1;

  for (guint row = 0; row < table->n_rows; row += step)
    {
      PfoCell cell;

      pfo_table_get_cell (table, row, column, &cell);
      keep_longer (longest->text, sizeof longest->text, cell.text);
      keep_longer (longest->change, sizeof longest->change, cell.change);
      if (row == MEASURED_ROWS / 2)
        step = MAX (table->n_rows / (MEASURED_ROWS / 2), 1);
    }
}

int
pfo_columns_measure (const PfoView *view, const PfoTableColumn *column, GtkWidget *widget, int *change_width)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (widget, NULL);
  g_autoptr (GVariant) chosen = look_up ("column-widths", view, column->id);
  g_autofree char *title = pfo_columns_dup_title (view->table, column);
  int digit = measure_text (layout, "0");
  int heading = MIN (measure_text (layout, title), 18 * digit) + SORT_ARROW_WIDTH;
  PfoCell longest = { 0 };
  int width;

  find_longest (view->table, column, &longest);
  *change_width = longest.change[0] != '\0' ? measure_text (layout, longest.change) + digit : 0;
  if (chosen != NULL)
    return MAX (g_variant_get_int32 (chosen), 3 * digit);

  width = measure_text (layout, longest.text) + digit / 2;
  if (column->unit == PFO_UNIT_NAME)
    width = CLAMP (width + 3 * digit, 12 * digit, 28 * digit);
  else if (column->unit == PFO_UNIT_MODULE)
    width = MIN (width, (view->table->n_runs > 1 ? 15 : 22) * digit);
  else if (column->unit == PFO_UNIT_SOURCE || column->unit == PFO_UNIT_TEXT)
    width = MIN (width, 22 * digit);
  else if ((column->flags & PFO_COLUMN_BAR) && view->table->n_runs <= 2)
    width = MAX (width, 16 * digit);
  return MAX (width + *change_width, heading) + 2 * PFO_CELL_PADDING;
}

void
pfo_columns_remember_width (const PfoView *view, const PfoTableColumn *column, int width)
{
  store ("column-widths", view, column->id, g_variant_new_int32 (width));
}

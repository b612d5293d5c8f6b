/* The top of a table, set to fill a slide. */
#include "chart/pfo-slide-parts.h"

#include <glib/gi18n.h>

#include "present/table/pfo-cell.h"

/* In font sizes. */
#define ROW_HEIGHT 1.7
#define MIN_ROW_HEIGHT 1.25
#define MAX_ROW_HEIGHT 2.6
#define HEADING_LINE 1.15
#define FOOTER_HEIGHT 1.3
#define COLUMN_GAP 1.1
#define INDENT 0.8
#define MIN_NAME_WIDTH 16
#define MIN_TEXT_WIDTH 9
#define MAX_HEADING_WIDTH 7.5

#define MAX_SCALE 1.2
#define MAX_INDENTS 8
#define MAX_FIRST_COLUMNS 40

typedef struct
{
  const PfoTableColumn *column;
  double wish, least; /* widths, in the table's font size */
  double change;      /* the part of them that the change takes */
  double x, width;    /* in pixels */
} Column;

typedef struct
{
  PfoScene *scene;
  const PfoDeckSlide *slide;
  const PfoTable *table;
  GArray *columns;
  guint n_columns; /* that the view shows, of which `columns` is a part */
  guint n_rows;
  double scale;
  gboolean has_noise; /* some change is marked “≈” */
  double bar_length;  /* the same in all columns, so that runs compare */
} Grid;

#define column_at(grid, i) (&g_array_index ((grid)->columns, Column, (i)))

static double
indent_of (const Grid *grid, guint32 row, const PfoTableColumn *column)
{
  return column->unit == PFO_UNIT_NAME ? INDENT * MIN ((guint) grid->table->rows[row].depth, MAX_INDENTS) : 0;
}

static const char *
run_name_of (const Grid *grid, const PfoTableColumn *column)
{
  return column->run != PFO_NO_RUN && grid->table->n_runs > 1 ? grid->table->runs[column->run].name : NULL;
}

/* Rows of one name carry their module, whose own column is the first to go. Returns whether this one does. */
static gboolean
get_cell (const Grid *grid, guint32 row, const PfoTableColumn *column, PfoCell *cell)
{
  const PfoRow *own = &grid->table->rows[row];

  pfo_table_get_cell (grid->table, row, column, cell);
  for (guint i = 0; column->unit == PFO_UNIT_NAME && own->module != NULL && i < grid->n_rows; i++)
    {
      const PfoRow *other = &grid->table->rows[g_array_index (grid->slide->rows, guint32, i)];

      if (g_strcmp0 (other->module, own->module) != 0 && g_str_equal (other->name, own->name))
        {
          gsize length = strlen (cell->text);

          g_snprintf (cell->text + length, sizeof cell->text - length, " (%s)", pfo_base_name (own->module));
          return TRUE;
        }
    }
  return FALSE;
}

/* Of runs that do not all fit, the baseline and the one that the view is about stay longest. */
static gboolean
is_of_other_run (const PfoTable *table, const PfoTableColumn *column)
{
  return column->run != PFO_NO_RUN && !table->runs[column->run].is_baseline && !table->runs[column->run].is_focus;
}

static Column
measure_column (const Grid *grid, const PfoTableColumn *column)
{
  PfoScene *scene = grid->scene;
  PfoTextStyle heading = { .scale = 0.85, .is_bold = TRUE };
  double em = scene->theme.font_size, text = 0, change = 0;
  double title = fmax (pfo_scene_measure (scene, column->title, heading),
                       pfo_scene_measure (scene, run_name_of (grid, column), heading))
                 / em;

  for (guint i = 0; i < grid->n_rows; i++)
    {
      guint32 row = g_array_index (grid->slide->rows, guint32, i);
      PfoCell cell;

      get_cell (grid, row, column, &cell);
      text = fmax (text, pfo_scene_measure (scene, cell.text, PFO_TEXT (0)) / em + indent_of (grid, row, column));
      if (cell.change[0] != '\0')
        change = fmax (change, pfo_scene_measure (scene, cell.change, PFO_TEXT (.scale = 0.85)) / em + 0.5);
    }

  double least = column->unit == PFO_UNIT_NAME  ? fmin (text, MIN_NAME_WIDTH)
                 : column->unit > PFO_UNIT_TEXT ? text + change
                                                : fmin (text, MIN_TEXT_WIDTH);

  return (Column){ .column = column,
                   .wish = text > 0 ? fmax (text + change, title) + 0.1 : 0,
                   .least = fmax (least, fmin (title, MAX_HEADING_WIDTH)) + 0.1,
                   .change = change };
}

static double
sum_widths (const Grid *grid, gboolean wished)
{
  double sum = 0;

  for (guint i = 0; i < grid->columns->len; i++)
    sum += (wished ? column_at (grid, i)->wish : column_at (grid, i)->least) + COLUMN_GAP;
  return sum;
}

static gboolean
is_too_wide (const Grid *grid, PfoRect area)
{
  return sum_widths (grid, FALSE) * grid->scale * grid->scene->theme.font_size > area.width;
}

static void
shrink_type (Grid *grid, PfoRect area, double least)
{
  while (grid->scale > least + 0.01 && is_too_wide (grid, area))
    grid->scale -= 0.05;
}

/* Source and module give way before the type gets small, and the figures of the last runs only after. */
static void
fit_columns (Grid *grid, PfoRect area)
{
  while (grid->scale > 1.01 && sum_widths (grid, TRUE) * grid->scale * grid->scene->theme.font_size > area.width)
    grid->scale -= 0.05;
  shrink_type (grid, area, 0.85);
  for (guint i = grid->columns->len; i-- > 1 && is_too_wide (grid, area);)
    if (column_at (grid, i)->column->unit == PFO_UNIT_SOURCE || column_at (grid, i)->column->unit == PFO_UNIT_MODULE)
      g_array_remove_index (grid->columns, i);
  shrink_type (grid, area, 0.75);
  for (guint i = grid->columns->len; i-- > 1 && is_too_wide (grid, area);)
    if (is_of_other_run (grid->table, column_at (grid, i)->column))
      g_array_remove_index (grid->columns, i);
  while (grid->columns->len > 1 && is_too_wide (grid, area))
    g_array_set_size (grid->columns, grid->columns->len - 1);
}

static void
place_columns (Grid *grid, PfoRect area)
{
  double em = grid->scene->theme.font_size;
  double unit = grid->scale * em, room = area.width / unit, x = area.x + COLUMN_GAP * unit / 2;
  double least = sum_widths (grid, FALSE), wish = sum_widths (grid, TRUE);
  double granted = wish > room ? fmax ((room - least) / (wish - least), 0) : 1;
  double spare = fmax (room - wish, 0) / MAX (grid->columns->len, 1);

  for (guint i = 0; i < grid->columns->len; i++)
    {
      Column *column = column_at (grid, i);

      column->x = x;
      column->width = (column->least + granted * (column->wish - column->least) + spare) * unit;
      x += column->width + COLUMN_GAP * unit;
      if (column->column->flags & PFO_COLUMN_BAR)
        grid->bar_length = fmin (grid->bar_length, column->width - column->change * unit);
    }
}

static void
add_headings (const Grid *grid, PfoRect strip)
{
  PfoScene *scene = grid->scene;
  double em = scene->theme.font_size, bottom = strip.y + strip.height;

  for (guint i = 0; i < grid->columns->len; i++)
    {
      const Column *place = column_at (grid, i);
      const PfoTableColumn *column = place->column;
      const char *run = run_name_of (grid, column), *title = column->title;
      gboolean is_numeric = pfo_table_column_is_numeric (column);
      PfoTextStyle style = { .scale = 0.85 * grid->scale,
                             .is_bold = TRUE,
                             .align = is_numeric ? PFO_ALIGN_END : PFO_ALIGN_START };
      /* A heading stands over the figures, as far as it fits there, and not over their changes. */
      double heading = fmax (pfo_scene_measure (scene, title, style), pfo_scene_measure (scene, run, style));
      double end = fmin (fmax (place->width - place->change * grid->scale * em, heading), place->width);
      double x = place->x + (is_numeric ? end : 0), y = bottom - 0.85 * em;

      if (run != NULL)
        {
          pfo_scene_add_text (scene, run, style, x, y - (title != NULL && *title != '\0' ? HEADING_LINE * em : 0),
                              place->width);
          pfo_scene_add_painted (scene, (PfoRect){ place->x, bottom - 0.15 * em, place->width, 0.15 * em },
                                 PFO_PAINT (RUN, grid->table->runs[column->run].colour), 0);
          style.is_bold = FALSE;
          style.is_dim = TRUE;
        }
      pfo_scene_add_text (scene, title, style, x, y, place->width);
    }
  pfo_scene_add_line (scene, strip.x, bottom, strip.x + strip.width, bottom, scene->theme.dim_text, 1);
}

static PfoTextStyle
style_of (const Grid *grid, PfoTone tone, double scale, PfoAlign align)
{
  PfoTextStyle style = { .scale = scale * grid->scale, .is_dim = tone == PFO_TONE_MUTED, .align = align };

  if (tone == PFO_TONE_WORSE || tone == PFO_TONE_BETTER)
    style.color =
        pfo_theme_paint (&grid->scene->theme, tone == PFO_TONE_WORSE ? PFO_PAINT (SLOWER, 0) : PFO_PAINT (FASTER, 0));
  return style;
}

static void
add_cell (Grid *grid, guint32 row, const Column *place, PfoRect band)
{
  PfoScene *scene = grid->scene;
  const PfoTableColumn *column = place->column;
  double unit = grid->scale * scene->theme.font_size, y = pfo_rect_middle (band);
  PfoRect rect = { place->x, band.y + 0.12 * band.height, place->width - place->change * unit, 0.76 * band.height };
  g_autofree char *key = pfo_table_dup_key (grid->table, row);
  g_autofree char *whole = pfo_table_dup_cell_text (grid->table, row, column);
  const PfoRow *own = &grid->table->rows[row];
  PfoCell cell;
  gboolean is_symbol =
      !get_cell (grid, row, column, &cell) && column->unit == PFO_UNIT_NAME && own->kind == PFO_ROW_FUNCTION;
  PfoTextStyle style =
      style_of (grid, cell.tone, 1, pfo_table_column_is_numeric (column) ? PFO_ALIGN_END : PFO_ALIGN_START);

  grid->has_noise |= strstr (cell.change, "≈") != NULL;
  if (cell.bar > 0)
    {
      PfoPaint paint = PFO_PAINT (RUN, column->run != PFO_NO_RUN ? grid->table->runs[column->run].colour : 0);

      pfo_scene_add_box (scene, (PfoRect){ rect.x, rect.y, cell.bar * grid->bar_length, rect.height },
                         pfo_color_mix (pfo_theme_paint (&scene->theme, paint), scene->theme.background, 0.72), 0);
    }
  if (!isnan (cell.heat))
    {
      PfoColor tint = pfo_theme_heat (&scene->theme, 1 - cell.heat);

      pfo_scene_add_box (scene, (PfoRect){ rect.x - unit / 4, rect.y, rect.width + unit / 2, rect.height }, tint, 0);
      style.color = pfo_color_ink (tint);
    }
  pfo_rect_take_left (&rect, indent_of (grid, row, column) * unit);
  pfo_scene_add_symbol (scene, cell.text, is_symbol ? own->name : NULL, style,
                        rect.x + (style.align == PFO_ALIGN_END ? rect.width : 0), y, rect.width);
  pfo_scene_add_text (scene, cell.change, style_of (grid, cell.change_tone, 0.85, PFO_ALIGN_END),
                      place->x + place->width, y, place->change * unit);
  pfo_scene_add_label_region (
      scene, (PfoRect){ place->x - COLUMN_GAP * unit / 2, band.y, place->width + COLUMN_GAP * unit, band.height }, key,
      whole != NULL && *whole != '\0' ? whole : NULL);
}

static guint
count_runs_left_out (const Grid *grid)
{
  const PfoTable *table = grid->table;
  g_autofree guint8 *is_missed = g_new0 (guint8, table->n_runs + 1);
  guint count = 0;

  for (guint i = 0; i < table->n_columns; i++)
    if (table->columns[i]->run != PFO_NO_RUN && !(table->columns[i]->flags & PFO_COLUMN_HIDDEN))
      is_missed[table->columns[i]->run] = TRUE;
  for (guint i = 0; i < grid->columns->len; i++)
    if (column_at (grid, i)->column->run != PFO_NO_RUN)
      is_missed[column_at (grid, i)->column->run] = FALSE;
  for (guint run = 0; run < table->n_runs; run++)
    count += is_missed[run];
  return count;
}

static void
add_extent (const Grid *grid, PfoRect strip)
{
  guint n_rows = grid->slide->n_rows, n_runs = grid->table->n_runs, n_left_out = count_runs_left_out (grid);
  g_autoptr (GString) text = g_string_new (NULL);

  if (grid->n_rows < n_rows)
    g_string_append_printf (text, ngettext ("%u of %u row", "%u of %u rows", n_rows), grid->n_rows, n_rows);
  if (grid->columns->len < grid->n_columns)
    {
      g_string_append (text, text->len > 0 ? " · " : "");
      if (n_left_out > 0)
        g_string_append_printf (text, ngettext ("%u of %u run", "%u of %u runs", n_runs), n_runs - n_left_out, n_runs);
      else
        g_string_append_printf (text, ngettext ("%u of %u column", "%u of %u columns", grid->n_columns),
                                grid->columns->len, grid->n_columns);
    }
  pfo_scene_add_text (grid->scene, text->str, PFO_TEXT (.scale = 0.75, .is_dim = TRUE, .align = PFO_ALIGN_END),
                      strip.x + strip.width, pfo_rect_middle (strip), strip.width / 2);
  if (grid->has_noise)
    pfo_scene_add_text (grid->scene, _ ("≈ within noise, or too small to show"),
                        PFO_TEXT (.scale = 0.75, .is_dim = TRUE), strip.x, pfo_rect_middle (strip), strip.width / 2);
}

void
pfo_slide_add_table (PfoScene *scene, const PfoDeckSlide *slide, const char *selected_key, PfoRect area)
{
  const PfoTable *table = slide->view->table;
  g_autoptr (GArray) columns = g_array_new (FALSE, FALSE, sizeof (Column));
  double em = scene->theme.font_size;
  PfoRect headings = pfo_rect_take_top (&area, (table->n_runs > 1 ? 2 * HEADING_LINE + 0.5 : HEADING_LINE + 0.5) * em);
  double room = fmax (area.height / em - FOOTER_HEIGHT, 0), shared = room / MAX (slide->n_rows, 1);
  /* Rows that can all be shown share the height. */
  double row_height = shared >= MIN_ROW_HEIGHT ? fmin (shared, MAX_ROW_HEIGHT) : ROW_HEIGHT;
  Grid grid = { scene,
                slide,
                table,
                columns,
                .n_rows = MIN (slide->rows->len, (guint) (room / row_height + 0.01)),
                .scale = CLAMP (floor (20 * row_height / ROW_HEIGHT) / 20, 0.85, MAX_SCALE),
                .bar_length = area.width };
  guint32 selected = selected_key != NULL ? pfo_table_find_key (table, selected_key) : PFO_NO_ROW;

  for (guint i = 0; i < table->n_columns; i++)
    {
      if (table->columns[i]->flags & PFO_COLUMN_HIDDEN
          || (grid.n_columns++ >= MAX_FIRST_COLUMNS && is_of_other_run (table, table->columns[i])))
        continue;

      Column column = measure_column (&grid, table->columns[i]);

      if (column.wish > 0)
        g_array_append_val (columns, column);
      else
        grid.n_columns--;
    }
  if (columns->len == 0)
    {
      pfo_scene_add_text (scene, _ ("Nothing to show"), PFO_TEXT (.is_dim = TRUE), area.x, area.y, area.width);
      return;
    }
  fit_columns (&grid, area);
  place_columns (&grid, area);
  add_headings (&grid, headings);

  for (guint i = 0; i < grid.n_rows; i++)
    {
      guint32 row = g_array_index (slide->rows, guint32, i);
      PfoRect band = pfo_rect_take_top (&area, row_height * em);

      if (row == selected)
        pfo_scene_add_box (scene, band, pfo_color_mix (scene->theme.accent, scene->theme.background, 0.84), 0);
      pfo_scene_add_line (scene, band.x, area.y, band.x + band.width, area.y, scene->theme.grid, 1);
      for (guint c = 0; c < columns->len; c++)
        add_cell (&grid, row, column_at (&grid, c), band);
    }
  add_extent (&grid, pfo_rect_take_top (&area, (FOOTER_HEIGHT + 0.2) * em));
}

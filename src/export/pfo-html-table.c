#include "export/pfo-html-parts.h"

#include <glib/gi18n.h>

#include "base/pfo-sort.h"
#include "export/pfo-markup.h"
#include "present/table/pfo-cell-names.h"
#include "present/table/pfo-cell.h"
#include "symbols/pfo-symbol.h"

/* A browser is slow past this many cells in one table. */
#define DEFAULT_ROWS 1000
#define DEFAULT_CELLS 20000
#define MAX_INDENTS 24
#define NAME_CHARS 48

static const char *const tone_classes[] = {
  [PFO_TONE_PLAIN] = NULL, [PFO_TONE_MUTED] = "muted", [PFO_TONE_WORSE] = "worse", [PFO_TONE_BETTER] = "better"
};

static PfoColor
run_color (const PfoTable *table, const PfoTableColumn *column, const PfoTheme *theme)
{
  return pfo_theme_paint (theme, PFO_PAINT (RUN, column->run != PFO_NO_RUN ? table->runs[column->run].colour : 0));
}

static void
append_heading (GString *out, const PfoTable *table, const PfoTableColumn *column, const PfoTheme *theme)
{
  char hex[8];

  g_string_append_printf (out, "<th scope=\"col\"%s><button type=\"button\">",
                          pfo_table_column_is_numeric (column) ? " class=\"number\"" : "");
  if (column->run != PFO_NO_RUN && table->n_runs > 1)
    {
      g_string_append_printf (out, "<span class=\"run\"><i style=\"background:%s\"></i>",
                              pfo_color_to_hex (run_color (table, column, theme), hex));
      pfo_markup_append_text (out, table->runs[column->run].name);
      g_string_append (out, "</span>");
    }
  pfo_markup_append_text (out, column->title);
  g_string_append (out, "</button></th>");
}

static void
append_cell_style (GString *out, const PfoTable *table, guint32 row, const PfoTableColumn *column, const PfoCell *cell,
                   const PfoTheme *theme)
{
  char hex[8], ink[8];

  if (column->unit == PFO_UNIT_NAME && table->rows[row].depth > 0)
    g_string_append_printf (out, " style=\"--depth:%u\"", MIN ((guint) table->rows[row].depth, MAX_INDENTS));
  else if (!isnan (cell->heat))
    {
      PfoColor tint = pfo_theme_heat (theme, 1 - cell->heat);

      g_string_append_printf (out, " style=\"background:%s;color:%s\"", pfo_color_to_hex (tint, hex),
                              pfo_color_to_hex (pfo_color_ink (tint), ink));
    }
  else if (cell->bar >= 0.005)
    g_string_append_printf (
        out, " style=\"--bar:%.0f;--tint:%s\"", 100 * cell->bar,
        pfo_color_to_hex (pfo_color_mix (run_color (table, column, theme), theme->background, 0.72), hex));
}

static const char *
class_of (const PfoTableColumn *column)
{
  if (pfo_table_column_is_numeric (column))
    return "number";
  return column->unit == PFO_UNIT_NAME ? "name" : column->unit < PFO_UNIT_TEXT ? "place" : "text";
}

static void
append_cell (GString *out, const PfoTable *table, guint32 row, const PfoTableColumn *column, const char *note,
             const PfoTheme *theme)
{
  g_autofree char *whole = pfo_table_dup_cell_text (table, row, column);
  char number[G_ASCII_DTOSTR_BUF_SIZE];
  PfoCell cell;

  pfo_table_get_cell (table, row, column, &cell);
  g_string_append (out, "<td");
  pfo_markup_append_attribute (out, "class", class_of (column));
  if (pfo_table_column_is_numeric (column) && isfinite (column->numbers[row]))
    pfo_markup_append_attribute (out, "data-value",
                                 g_ascii_formatd (number, sizeof number, "%.10g", column->numbers[row]));
  if (whole != NULL
      && (column->unit < PFO_UNIT_TEXT || (column->unit > PFO_UNIT_TEXT && !g_str_equal (whole, cell.text))))
    pfo_markup_append_attribute (out, "title", whole);
  append_cell_style (out, table, row, column, &cell, theme);
  g_string_append_c (out, '>');

  /* A browser would cut a long name at its end, where the function is. */
  g_autofree char *name = column->unit == PFO_UNIT_NAME && pfo_row_is_symbol (&table->rows[row])
                                  && g_utf8_strlen (cell.text, -1) > NAME_CHARS
                              ? pfo_symbol_shorten (table->rows[row].name, NAME_CHARS)
                              : NULL;
  const char *text = name != NULL                                                       ? name
                     : column->unit == PFO_UNIT_TEXT && whole != NULL && *whole != '\0' ? whole
                                                                                        : cell.text;

  if (cell.tone == PFO_TONE_PLAIN)
    pfo_markup_append_text (out, text);
  else
    pfo_markup_append_element (out, "span", tone_classes[cell.tone], text);
  if (column->change != NULL)
    pfo_markup_append_element (out, "small", tone_classes[cell.change_tone], cell.change);
  if (column->unit == PFO_UNIT_NAME)
    pfo_markup_append_element (out, "em", "note", note);
  g_string_append (out, "</td>");
}

static void
append_row (GString *out, const PfoTable *table, guint32 row, const GPtrArray *columns, GHashTable *notes,
            const PfoTheme *theme)
{
  g_autofree char *key = g_hash_table_size (notes) > 0 ? pfo_table_dup_key (table, row) : NULL;

  g_string_append (out, "<tr");
  if (table->rows[row].depth > 0)
    g_string_append_printf (out, " data-depth=\"%u\"", (guint) table->rows[row].depth);
  g_string_append (out, table->rows[row].kind == PFO_ROW_UNLISTED ? " class=\"rest\">" : ">");
  for (guint i = 0; i < columns->len; i++)
    append_cell (out, table, row, g_ptr_array_index (columns, i), key != NULL ? g_hash_table_lookup (notes, key) : NULL,
                 theme);
  g_string_append (out, "</tr>\n");
}

/* The first rows of a call tree are all one branch. The heaviest are a tree again, as no node outweighs its parent. */
static void
keep_heaviest (const PfoTable *table, GArray *rows, guint n_kept)
{
  g_autofree double *weights = g_new0 (double, rows->len);
  g_autofree guint8 *is_kept = g_new0 (guint8, rows->len);
  guint length = 0;

  for (guint run = 0; run < table->n_runs; run++)
    {
      const PfoTableColumn *total = pfo_table_find_column (table, "total_share", (int) run);

      for (guint i = 0; i < rows->len && total != NULL; i++)
        weights[i] = fmax (weights[i], total->numbers[g_array_index (rows, guint32, i)]);
    }

  g_autoptr (GArray) ranks = pfo_rank (weights, rows->len);

  for (guint i = 0; i < MIN (n_kept, ranks->len); i++)
    is_kept[g_array_index (ranks, guint32, i)] = TRUE;
  for (guint i = 0; i < rows->len; i++)
    if (is_kept[i])
      g_array_index (rows, guint32, length++) = g_array_index (rows, guint32, i);
  g_array_set_size (rows, length);
}

void
pfo_html_append_table (GString *out, const PfoView *view, GHashTable *notes, guint top, const PfoTheme *theme)
{
  const PfoTable *table = view->table;
  g_autoptr (GArray) rows = pfo_view_arrange (view, 0);
  g_autoptr (GPtrArray) columns = g_ptr_array_new ();

  for (guint i = 0; i < table->n_columns; i++)
    if (!(table->columns[i]->flags & PFO_COLUMN_HIDDEN))
      g_ptr_array_add (columns, table->columns[i]);
  if (rows->len == 0 || columns->len == 0)
    return;

  guint n_rows = rows->len;
  guint n_shown = MIN (n_rows, top > 0 ? top : CLAMP (DEFAULT_CELLS / columns->len, 50, DEFAULT_ROWS));

  if (n_shown < n_rows && table->rows[0].kind == PFO_ROW_FRAME)
    keep_heaviest (table, rows, n_shown);

  g_string_append (out, "<div class=\"table\" tabindex=\"0\"><table");
  pfo_markup_append_attribute (out, "aria-label", view->title);
  g_string_append (out, "><thead><tr>");
  for (guint i = 0; i < columns->len; i++)
    append_heading (out, table, g_ptr_array_index (columns, i), theme);
  g_string_append (out, "</tr></thead><tbody>\n");
  for (guint i = 0; i < n_shown; i++)
    append_row (out, table, g_array_index (rows, guint32, i), columns, notes, theme);
  g_string_append (out, "</tbody></table></div>\n");

  if (n_shown < n_rows)
    {
      g_autofree char *extent = g_strdup_printf (ngettext ("%u of %u row", "%u of %u rows", n_rows), n_shown, n_rows);

      pfo_markup_append_element (out, "p", "caption", extent);
    }
}

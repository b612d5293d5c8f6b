#include "export/pfo-table-formats.h"

#include <glib/gi18n.h>

#include "present/table/pfo-cell.h"

#define MAX_INDENT 16

static void
append_escaped (GString *text, const char *plain)
{
  for (const char *c = plain; *c != '\0'; c++)
    {
      /* Underscores within a word are never emphasis, and most symbols are full of them. */
      const char *after = c + strspn (c, "_");
      gboolean within_word = *c == '_' && c > plain && g_ascii_isalnum (c[-1]) && g_ascii_isalnum (*after);

      if (within_word)
        {
          g_string_append_len (text, c, after - c);
          c = after - 1;
        }
      else if (((guchar) *c & 0xc0) != 0x80 && g_unichar_iscntrl (g_utf8_get_char (c)))
        {
          g_string_append_c (text, ' ');
          c = g_utf8_next_char (c) - 1;
        }
      else if (*c == '<')
        g_string_append (text, "&lt;");
      else if (*c == '&')
        g_string_append (text, "&amp;");
      else if (strchr ("\\`*_[]>|~$#@", *c) != NULL)
        g_string_append_printf (text, "\\%c", *c);
      else
        g_string_append_c (text, *c);
    }
}

static void
append_paragraph (GString *text, const char *before, const char *plain, const char *after)
{
  if (plain == NULL)
    return;
  g_string_append (text, before);
  append_escaped (text, plain);
  g_string_append (text, after);
}

static void
append_head (PfoTableSink *sink)
{
  for (guint c = 0; c < sink->columns->len; c++)
    {
      g_autofree char *heading = pfo_table_dup_heading (sink->table, g_ptr_array_index (sink->columns, c));

      append_paragraph (sink->text, "| ", heading, " ");
    }
  g_string_append (sink->text, "|\n");
  for (guint c = 0; c < sink->columns->len; c++)
    g_string_append (sink->text, pfo_table_column_is_numeric (g_ptr_array_index (sink->columns, c)) ? "|---:" : "|---");
  g_string_append (sink->text, "|\n");
}

static void
append_cell (PfoTableSink *sink, guint32 row, const PfoTableColumn *column)
{
  g_autofree char *whole = NULL;
  PfoCell cell;

  g_string_append (sink->text, "| ");
  for (guint i = 0; column->unit == PFO_UNIT_NAME && i < MIN ((guint) sink->table->rows[row].depth, MAX_INDENT); i++)
    g_string_append (sink->text, "&emsp;");
  pfo_table_get_cell (sink->table, row, column, &cell);
  if (column->unit == PFO_UNIT_NAME || column->unit == PFO_UNIT_TEXT)
    whole = pfo_table_dup_cell_text (sink->table, row, column);
  append_escaped (sink->text, whole != NULL ? whole : cell.text);
  append_paragraph (sink->text, " ", cell.change[0] != '\0' ? cell.change : NULL, "");
  g_string_append_c (sink->text, ' ');
}

void
pfo_table_write_markdown (PfoTableSink *sink)
{
  const PfoView *view = sink->view;
  const GPtrArray *remarks[] = { view->import_warnings, view->warnings, view->notes };

  append_paragraph (sink->text, "**", view->headline != NULL ? view->headline : view->title, "**\n\n");
  append_paragraph (sink->text, "", view->explanation, "\n\n");
  append_head (sink);
  for (guint i = 0; i < sink->rows->len && pfo_table_sink_drain (sink); i++)
    {
      for (guint c = 0; c < sink->columns->len; c++)
        append_cell (sink, g_array_index (sink->rows, guint32, i), g_ptr_array_index (sink->columns, c));
      g_string_append (sink->text, "|\n");
    }
  if (sink->n_cut > 0)
    {
      g_string_append_c (sink->text, '\n');
      g_string_append_printf (
          sink->text, ngettext ("%u more row is left out.", "%u more rows are left out.", sink->n_cut), sink->n_cut);
      g_string_append_c (sink->text, '\n');
    }
  append_paragraph (sink->text, "\n", view->caption, "\n");
  for (guint r = 0; r < G_N_ELEMENTS (remarks); r++)
    for (guint i = 0; i < remarks[r]->len; i++)
      append_paragraph (sink->text, "\n> ", g_ptr_array_index (remarks[r], i), "\n");
}

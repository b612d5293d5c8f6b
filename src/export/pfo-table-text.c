#include "export/pfo-table-formats.h"

#include <glib/gi18n.h>

#include "present/table/pfo-cell.h"
#include "present/table/pfo-cell-names.h"
#include "export/pfo-text-source.h"

#define GAP 2
#define MAX_INDENT 40
#define LEAST_NAME_WIDTH 32
#define LEAST_TEXT_WIDTH 16

typedef struct
{
  const PfoTableColumn *column;
  const char *run; /* the upper line of the heading, or "" */
  guint width;     /* of the text or figure */
  guint change_width;
} Layout;

static guint
char_width (gunichar c)
{
  return c < 0x300 ? 1 : g_unichar_iszerowidth (c) ? 0 : g_unichar_iswide (c) ? 2 : 1;
}

static guint
text_width (const char *text)
{
  guint width = 0;

  for (; *text != '\0'; text = g_utf8_next_char (text))
    width += char_width (g_utf8_get_char (text));
  return width;
}

static void
append_spaces (GString *text, guint n)
{
  while (n-- > 0)
    g_string_append_c (text, ' ');
}

/* A report's text must not steer the terminal. */
static void
append_printable (GString *text, const char *plain, guint max_width)
{
  gboolean is_cut = text_width (plain) > max_width;

  for (guint width = is_cut; *plain != '\0'; plain = g_utf8_next_char (plain))
    {
      gunichar c = g_utf8_get_char (plain);

      if ((width += char_width (c)) > max_width)
        break;
      g_string_append_unichar (text, g_unichar_iscntrl (c) ? ' ' : c);
    }
  if (is_cut)
    g_string_append (text, "…");
}

static void
append_padded (GString *text, const char *plain, guint width, gboolean to_the_right)
{
  guint padding = width - MIN (text_width (plain), width);

  append_spaces (text, to_the_right ? padding : 0);
  append_printable (text, plain, width);
  append_spaces (text, to_the_right ? 0 : padding);
}

static void
end_line (GString *text)
{
  while (text->len > 0 && text->str[text->len - 1] == ' ')
    g_string_truncate (text, text->len - 1);
  g_string_append_c (text, '\n');
}

/* Wraps at spaces; later lines are indented by `indent`. */
static void
append_wrapped (GString *text, const char *plain, guint indent, guint width)
{
  g_auto (GStrv) words = g_strsplit (plain, " ", -1);
  guint used = indent;

  for (guint i = 0; words[i] != NULL; i++)
    {
      if (i > 0 && used + text_width (words[i]) > width)
        {
          end_line (text);
          append_spaces (text, used = indent);
        }
      append_printable (text, words[i], G_MAXUINT);
      g_string_append_c (text, ' ');
      used += text_width (words[i]) + 1;
    }
  end_line (text);
}

static guint
indent_of (const PfoTable *table, guint32 row, const PfoTableColumn *column)
{
  return column->unit == PFO_UNIT_NAME ? MIN ((guint) table->rows[row].depth * 2, MAX_INDENT) : 0;
}

static guint
full_width (const Layout *layout)
{
  return layout->width + (layout->change_width > 0 ? layout->change_width + 1 : 0);
}

static Layout
measure (const PfoTableSink *sink, const PfoTableColumn *column)
{
  const PfoTable *table = sink->table;
  gboolean names_run = column->run != PFO_NO_RUN && (table->n_runs > 1 || column->title[0] == '\0');
  Layout layout = { column, names_run ? table->runs[column->run].name : "", 0, 0 };
  guint heading = MAX (text_width (column->title), text_width (layout.run));

  for (guint i = 0; i < sink->rows->len; i++)
    {
      guint32 row = g_array_index (sink->rows, guint32, i);
      PfoCell cell;

      pfo_table_get_cell (table, row, column, &cell);
      layout.width = MAX (layout.width, indent_of (table, row, column) + text_width (cell.text));
      layout.change_width = MAX (layout.change_width, text_width (cell.change));
    }
  if (full_width (&layout) < heading)
    layout.width += heading - full_width (&layout);
  return layout;
}

/* Takes from the widest columns of words until the table fits, or nothing more can be taken. Figures, and
 * what is said of a change, stay whole. */
static void
fit (Layout *layouts, guint n, guint width, guint deepest_indent)
{
  guint total = 0;

  for (guint c = 0; c < n; c++)
    total += full_width (&layouts[c]) + GAP;
  for (; total > width + GAP; total--)
    {
      Layout *widest = NULL;
      guint most_to_spare = 0;

      for (Layout *layout = layouts; layout < layouts + n; layout++)
        {
          guint least = layout->column->unit == PFO_UNIT_NAME ? LEAST_NAME_WIDTH + deepest_indent : LEAST_TEXT_WIDTH;

          if (layout->column->unit <= PFO_UNIT_TEXT && layout->column->unit != PFO_UNIT_SOURCE
              && !(layout->column->flags & PFO_COLUMN_CHANGE) && layout->width > least + most_to_spare)
            {
              widest = layout;
              most_to_spare = layout->width - least;
            }
        }
      if (widest == NULL)
        return;
      widest->width--;
    }
}

static void
append_row (PfoTableSink *sink, guint32 row, const Layout *layouts, guint n, const PfoNameMarks *marks)
{
  for (const Layout *layout = layouts; layout < layouts + n; layout++)
    {
      guint indent = indent_of (sink->table, row, layout->column);
      g_autofree char *shortened = NULL;
      PfoCell cell;

      pfo_table_get_cell (sink->table, row, layout->column, &cell);
      if (layout->column->unit == PFO_UNIT_NAME
          && (text_width (cell.text) > layout->width - indent
              || pfo_name_marks_has (marks, sink->table->rows[row].name)))
        shortened = pfo_name_marks_shorten (marks, sink->table->rows[row].name, layout->width - indent);
      append_spaces (sink->text, indent);
      append_padded (sink->text, shortened != NULL ? shortened : cell.text, layout->width - indent,
                     pfo_table_column_is_numeric (layout->column));
      if (layout->change_width > 0)
        append_padded (g_string_append_c (sink->text, ' '), cell.change, layout->change_width, FALSE);
      append_spaces (sink->text, GAP);
    }
  end_line (sink->text);
}

static void
append_headings (GString *text, const Layout *layouts, guint n, gboolean of_runs)
{
  gboolean is_blank = TRUE;

  for (guint c = 0; c < n; c++)
    is_blank &= (of_runs ? layouts[c].run : layouts[c].column->title)[0] == '\0';
  if (is_blank)
    return;
  for (const Layout *layout = layouts; layout < layouts + n; layout++)
    {
      append_padded (text, of_runs ? layout->run : layout->column->title, full_width (layout),
                     pfo_table_column_is_numeric (layout->column) && layout->change_width == 0);
      append_spaces (text, GAP);
    }
  end_line (text);
}

static void
append_table (PfoTableSink *sink)
{
  guint n = sink->columns->len, deepest = 0, name_width = G_MAXUINT;
  g_autoptr (PfoNameMarks) marks = NULL;
  g_autofree Layout *layouts = g_new (Layout, n);

  for (guint c = 0; c < n; c++)
    layouts[c] = measure (sink, g_ptr_array_index (sink->columns, c));
  for (guint i = 0; i < sink->rows->len; i++)
    deepest = MAX (deepest, sink->table->rows[g_array_index (sink->rows, guint32, i)].depth);
  fit (layouts, n, sink->width, MIN (deepest * 2, MAX_INDENT));
  for (guint c = 0; c < n; c++)
    if (layouts[c].column->unit == PFO_UNIT_NAME)
      name_width = layouts[c].width - MIN (deepest * 2, MAX_INDENT);
  marks = pfo_name_marks_new_for_rows (sink->table, (const guint32 *) (gpointer) sink->rows->data, sink->rows->len,
                                       name_width);

  append_headings (sink->text, layouts, n, TRUE);
  append_headings (sink->text, layouts, n, FALSE);
  for (guint i = 0; i < sink->rows->len && pfo_table_sink_drain (sink); i++)
    append_row (sink, g_array_index (sink->rows, guint32, i), layouts, n, marks);
}

/* Findings are sentences, which a column would cut. */
static void
append_sentences (PfoTableSink *sink)
{
  for (guint i = 0; i < sink->rows->len; i++)
    {
      const PfoRow *row = &sink->table->rows[g_array_index (sink->rows, guint32, i)];

      append_wrapped (g_string_append (sink->text, row->depth > 0 ? "  – " : "• "), row->name, row->depth > 0 ? 4 : 2,
                      sink->width);
    }
}

void
pfo_table_write_text (PfoTableSink *sink)
{
  const PfoView *view = sink->view;

  if (view->headline != NULL)
    append_wrapped (sink->text, view->headline, 0, sink->width);
  if (view->explanation != NULL)
    append_wrapped (sink->text, view->explanation, 0, sink->width);
  append_wrapped (sink->text, view->caption, 0, sink->width);
  end_line (sink->text);

  if (sink->table->n_rows > 0 && sink->table->rows[0].kind == PFO_ROW_FINDING)
    append_sentences (sink);
  else if (pfo_view_get_listing (view) != NULL && view->request->search == NULL && view->request->sort == NULL)
    pfo_text_append_source (sink->text, pfo_view_get_listing (view), sink->n_cut > 0 ? sink->rows->len : 0);
  else if (sink->rows->len > 0)
    append_table (sink);
  if (sink->n_cut > 0)
    {
      g_string_append_printf (
          sink->text, ngettext ("%u more row is left out.", "%u more rows are left out.", sink->n_cut), sink->n_cut);
      end_line (sink->text);
    }

  if (view->notes->len > 0 && sink->rows->len > 0)
    end_line (sink->text);
  for (guint i = 0; i < view->notes->len; i++)
    append_wrapped (sink->text, g_ptr_array_index (view->notes, i), 0, sink->width);
}

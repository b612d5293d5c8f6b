#include "export/pfo-html-source.h"

#include "chart/pfo-source-colors.h"
#include "export/pfo-markup.h"

#define MOST_ROWS 120
#define CELLS_A_SIDE 5
/* Of a wrapped line, in characters. */
#define HANGING_INDENT 4
#define MOST_HANG 16

static void
append_code (GString *out, const PfoListingCell *cell)
{
  const char *text = cell->text != NULL ? cell->text : "";
  g_autofree char *before = g_strndup (text, cell->edit_start);
  g_autofree char *edited = g_strndup (text + cell->edit_start, cell->edit_end - cell->edit_start);

  pfo_markup_append_text (out, before);
  pfo_markup_append_element (out, "mark", NULL, *edited != '\0' ? edited : NULL);
  pfo_markup_append_text (out, text + cell->edit_end);
}

static void
append_cell (GString *out, const PfoSourceListing *listing, guint row, guint side, const PfoTheme *theme)
{
  static const char *const tones[] = { "", "muted", "worse", "better" };
  const PfoListingCell *cell = &pfo_listing_row (listing, row)->cells[side];
  PfoListingGutter gutter = pfo_source_listing_get_gutter (listing, cell);
  g_autofree char *tooltip =
      cell->cost > 0 || cell->total > 0 ? pfo_source_listing_describe (listing, row, side) : NULL;
  guint hang = MIN (cell->text != NULL ? strspn (cell->text, " ") + HANGING_INDENT : 0, MOST_HANG);
  char colour[8];

  if (!cell->is_present)
    {
      g_string_append_printf (out, "<td class=\"blank\" colspan=\"%d\"></td>", CELLS_A_SIDE);
      return;
    }
  pfo_markup_append_element (out, "td", "muted", gutter.total);
  g_string_append (out, "<td");
  if (cell->cost > 0)
    g_string_append_printf (out, " style=\"background: linear-gradient(to left, %s %d%%, transparent 0)\"",
                            pfo_color_to_hex (pfo_source_get_cost_color (theme, listing->sides[side].colour), colour),
                            (int) (gutter.heat * 100));
  if (tooltip != NULL)
    pfo_markup_append_attribute (out, "title", tooltip);
  pfo_markup_append_text (g_string_append_c (out, '>'), gutter.cost);
  pfo_markup_append_element (g_string_append (out, "</td>"), "td", tones[gutter.change_tone], gutter.change);
  g_string_append (out, "<td class=\"muted\">");
  if (cell->line > 0)
    g_string_append_printf (out, "%u", cell->line);
  g_string_append_printf (out, "</td><td class=\"code%s\" data-mark=\"%s\">",
                          cell->edit > PFO_EDIT_SAME ? " edited" : "", gutter.mark);
  g_string_append_printf (out, "<div style=\"padding-left: %uch; text-indent: -%uch\">", hang, hang);
  append_code (out, cell);
  g_string_append (out, "</div></td>");
}

static void
append_head (GString *out, const PfoSourceListing *listing, const PfoTheme *theme)
{
  char colour[8];

  g_string_append (out, "<thead><tr>");
  for (const PfoListingSide *side = listing->sides; side < listing->sides + listing->n_sides; side++)
    {
      g_string_append_printf (out, "<th colspan=\"%d\"><i style=\"background: %s\"></i>", CELLS_A_SIDE,
                              pfo_color_to_hex (pfo_theme_paint (theme, PFO_PAINT (RUN, side->colour)), colour));
      pfo_markup_append_text (out, side->name);
      pfo_markup_append_element (g_string_append_c (out, ' '), "span", "muted",
                                 side->source != NULL ? pfo_base_name (side->source->file) : NULL);
      g_string_append (out, "</th>");
    }
  g_string_append (out, "</tr></thead>\n");
}

void
pfo_html_append_source (GString *out, const PfoSourceListing *listing, const PfoTheme *theme)
{
  g_autoptr (GArray) slots = pfo_source_listing_fold (listing, MOST_ROWS);
  char tint[8], strong[8];

  g_string_append_printf (out, "<div class=\"source sides-%u\" style=\"--edit: %s; --words: %s\"><table>",
                          listing->n_sides, pfo_color_to_hex (pfo_source_get_edit_color (theme, FALSE), tint),
                          pfo_color_to_hex (pfo_source_get_edit_color (theme, TRUE), strong));
  append_head (out, listing, theme);
  for (guint i = 0; i < slots->len; i++)
    {
      const PfoListingSlot *slot = &g_array_index (slots, PfoListingSlot, i);
      const PfoListingRow *row = pfo_listing_row (listing, slot->row);
      g_autofree char *label = slot->count > 0 ? pfo_listing_slot_dup_label (slot) : NULL;

      g_string_append (out, label != NULL || row->kind == PFO_LISTING_HEADING ? "<tr class=\"gap\">"
                            : slot->row == listing->focus                     ? "<tr class=\"focus\">"
                                                                              : "<tr>");
      for (guint side = 0; side < listing->n_sides; side++)
        if (label == NULL && row->kind != PFO_LISTING_HEADING)
          append_cell (out, listing, slot->row, side, theme);
        else
          {
            g_string_append_printf (out, "<td colspan=\"%d\">", CELLS_A_SIDE);
            pfo_markup_append_text (out, label != NULL ? label : row->cells[side].text);
            g_string_append (out, "</td>");
          }
      g_string_append (out, "</tr>\n");
    }
  g_string_append (out, "</table></div>\n");
}

#include "export/pfo-text-source.h"

#include <glib/gi18n.h>

#define INSTRUCTION_WIDTH 48

typedef enum
{
  FIELD_TOTAL,
  FIELD_COST = FIELD_TOTAL + 2,
  FIELD_CHANGE = FIELD_COST + 2,
  FIELD_NUMBER,
  N_FIELDS = FIELD_NUMBER + 2
} Field;

/* Rows are passed over twice: to measure the fields, and then to write them. */
typedef struct
{
  const PfoSourceListing *listing;
  GString *out; /* NULL while measuring */
  glong widths[N_FIELDS];
} Writer;

static void
put_line (Writer *writer, const char *const fields[N_FIELDS], const char *mark, const char *text)
{
  g_autoptr (GString) out = writer->out != NULL ? g_string_new (NULL) : NULL;

  for (guint i = 0; i < N_FIELDS; i++)
    {
      const char *field = fields[i] != NULL ? fields[i] : "";
      glong width = g_utf8_strlen (field, -1);

      if (out == NULL)
        writer->widths[i] = MAX (writer->widths[i], width);
      else if (writer->widths[i] > 0)
        g_string_append_printf (out, "%*s%s  ", (int) (writer->widths[i] - width), "", field);
    }
  if (out == NULL)
    return;
  g_string_append_printf (out, "%s %s", *mark != '\0' ? mark : " ", text != NULL ? text : "");
  for (const char *p = g_strchomp (out->str); *p != '\0'; p = g_utf8_next_char (p))
    g_string_append_unichar (writer->out, g_unichar_iscntrl (g_utf8_get_char (p)) ? ' ' : g_utf8_get_char (p));
  g_string_append_c (writer->out, '\n');
}

/* The sides from `first` to `last` of a row, on one line. */
static void
put_sides (Writer *writer, const PfoListingRow *row, guint first, guint last, const char *mark, const char *text)
{
  const char *fields[N_FIELDS] = { NULL };
  PfoListingGutter gutters[2];
  char numbers[2][12];

  for (guint side = first; side <= last; side++)
    {
      gutters[side] = pfo_source_listing_get_gutter (writer->listing, &row->cells[side]);
      g_snprintf (numbers[side], sizeof numbers[side], "%u", row->cells[side].line);
      fields[FIELD_TOTAL + side] = gutters[side].total;
      fields[FIELD_COST + side] = gutters[side].cost;
      fields[FIELD_NUMBER + side] = row->cells[side].line > 0 ? numbers[side] : NULL;
      fields[FIELD_CHANGE] = *gutters[side].change != '\0' ? gutters[side].change : fields[FIELD_CHANGE];
    }
  put_line (writer, fields, mark, text);
}

static void
put_row (Writer *writer, const PfoListingRow *row)
{
  const PfoListingCell *left = &row->cells[0], *right = &row->cells[1];

  if (row->kind == PFO_LISTING_INSTRUCTION)
    {
      g_autofree char *text = g_strdup_printf ("%-*s%s", INSTRUCTION_WIDTH, left->text != NULL ? left->text : "",
                                               right->text != NULL ? right->text : "");

      put_sides (writer, row, 0, 1, "", text);
    }
  else if (MAX (left->edit, right->edit) <= PFO_EDIT_SAME)
    put_sides (writer, row, 0, 1, row->kind == PFO_LISTING_HEADING ? "@" : "",
               right->text != NULL && *right->text != '\0' ? right->text : left->text);
  else
    for (guint side = 0; side < 2; side++)
      if (row->cells[side].is_present)
        put_sides (writer, row, side, side, side == 0 ? "−" : "+", row->cells[side].text);
}

static void
put_rows (Writer *writer, const GArray *slots)
{
  for (guint i = 0; i < slots->len; i++)
    {
      const PfoListingSlot *slot = &g_array_index (slots, PfoListingSlot, i);
      g_autofree char *label = slot->count > 0 ? pfo_listing_slot_dup_label (slot) : NULL;

      if (label != NULL)
        put_line (writer, (const char *[N_FIELDS]){ NULL }, "", label);
      else
        put_row (writer, pfo_listing_row (writer->listing, slot->row));
    }
}

void
pfo_text_append_source (GString *out, const PfoSourceListing *listing, guint most)
{
  g_autoptr (GArray) slots =
      most > 0 ? pfo_source_listing_excerpt (listing, most) : pfo_source_listing_fold (listing, G_MAXUINT);
  const PfoSourceFile *source = listing->sides[listing->n_sides - 1].source;
  const char *file = source != NULL ? pfo_base_name (source->file) : "";
  Writer writer = { listing };
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  const char *headings[N_FIELDS] = { NULL };

  put_rows (&writer, slots);
  for (guint side = 0; side < listing->n_sides; side++)
    {
      const char *name = listing->sides[side].name;

      g_ptr_array_add (names, listing->n_sides == 2 ? g_strconcat ("↳ ", name, NULL) : g_strdup (_ ("With callees")));
      headings[FIELD_TOTAL + side] = writer.widths[FIELD_TOTAL + side] > 0 ? names->pdata[side] : NULL;
      headings[FIELD_COST + side] = listing->n_sides == 2 ? name : _ ("Own cost");
    }
  headings[FIELD_CHANGE] = writer.widths[FIELD_CHANGE] > 0 ? _ ("Change") : NULL;
  put_line (&writer, headings, "", NULL);
  writer.out = out;
  put_line (&writer, headings, "@", file);
  put_rows (&writer, slots);
}

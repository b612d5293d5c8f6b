#include "ui/source/pfo-source-syntax.h"

#include <adwaita.h>
#include <gtksourceview/gtksource.h>

#include "source/pfo-source-finder.h"

#define CHUNK_ROWS 64
#define MAX_LEAD_IN 256

struct PfoSourceSyntax
{
  const PfoSourceListing *listing;
  guint side;
  GtkSourceBuffer *buffer; /* it keeps its language loaded from one listing to the next */
  GHashTable *rows;        /* to their PangoAttrList */
};

PfoSourceSyntax *
pfo_source_syntax_new (void)
{
  PfoSourceSyntax *syntax = g_new0 (PfoSourceSyntax, 1);

  gtk_source_init ();
  syntax->buffer =
      g_object_new (GTK_SOURCE_TYPE_BUFFER, "enable-undo", FALSE, "highlight-matching-brackets", FALSE, NULL);
  syntax->rows = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) pango_attr_list_unref);
  return syntax;
}

void
pfo_source_syntax_free (PfoSourceSyntax *syntax)
{
  g_object_unref (syntax->buffer);
  g_hash_table_unref (syntax->rows);
  g_free (syntax);
}

static GtkSourceLanguage *
guess_language (const char *file)
{
  GtkSourceLanguageManager *languages = gtk_source_language_manager_get_default ();
  g_autofree char *original = pfo_source_original_path (file);
  g_autofree char *name = g_ascii_strdown (pfo_base_name (original), -1);

  /* A header may be C or C++, and those of the C++ library have no extension. */
  if (g_str_has_suffix (name, ".h") || g_str_has_suffix (name, ".tcc") || strchr (name, '.') == NULL)
    return gtk_source_language_manager_get_language (languages, "cpp");
  return gtk_source_language_manager_guess_language (languages, name, NULL);
}

static GtkSourceStyleScheme *
choose_scheme (void)
{
  AdwStyleManager *style = adw_style_manager_get_default ();
  gboolean is_dark = adw_style_manager_get_dark (style);

  return gtk_source_style_scheme_manager_get_scheme (gtk_source_style_scheme_manager_get_default (),
                                                     adw_style_manager_get_high_contrast (style)
                                                         ? (is_dark ? "classic-dark" : "classic")
                                                         : (is_dark ? "Adwaita-dark" : "Adwaita"));
}

void
pfo_source_syntax_reset (PfoSourceSyntax *syntax, const PfoSourceListing *listing, guint side)
{
  syntax->listing = listing;
  syntax->side = side;
  g_hash_table_remove_all (syntax->rows);
  if (listing == NULL || listing->sides[side].source == NULL || !listing->has_text)
    return;
  gtk_text_buffer_set_text (GTK_TEXT_BUFFER (syntax->buffer), "", 0);
  gtk_source_buffer_set_language (syntax->buffer, guess_language (listing->sides[side].source->file));
  gtk_source_buffer_set_style_scheme (syntax->buffer, choose_scheme ());
}

static void
add_colour (PangoAttrList *attributes, const GtkTextIter *start, const GtkTextIter *end)
{
  g_autoptr (GSList) tags = gtk_text_iter_get_tags (start);

  for (const GSList *tag = tags; tag != NULL; tag = tag->next)
    {
      g_autoptr (GdkRGBA) colour = NULL;
      gboolean is_set;

      g_object_get (tag->data, "foreground-set", &is_set, "foreground-rgba", &colour, NULL);
      if (!is_set || colour == NULL)
        continue;

      PangoAttribute *attribute =
          pango_attr_foreground_new ((guint16) (colour->red * G_MAXUINT16), (guint16) (colour->green * G_MAXUINT16),
                                     (guint16) (colour->blue * G_MAXUINT16));

      attribute->start_index = (guint) gtk_text_iter_get_line_index (start);
      attribute->end_index = (guint) gtk_text_iter_get_line_index (end);
      pango_attr_list_change (attributes, attribute);
    }
}

static PangoAttrList *
read_line (GtkTextBuffer *buffer, guint line)
{
  PangoAttrList *attributes = pango_attr_list_new ();
  GtkTextIter start, end, last;

  gtk_text_buffer_get_iter_at_line (buffer, &start, (int) line);
  last = start;
  if (!gtk_text_iter_ends_line (&last))
    gtk_text_iter_forward_to_line_end (&last);
  for (end = start; gtk_text_iter_compare (&start, &last) < 0; start = end)
    {
      if (!gtk_text_iter_forward_to_tag_toggle (&end, NULL) || gtk_text_iter_compare (&end, &last) > 0)
        end = last;
      add_colour (attributes, &start, &end);
    }
  return attributes;
}

/* A line that has samples lies in no comment, so the highlighter can start there. */
static guint
find_start (const PfoSourceSyntax *syntax, guint first)
{
  guint start = first;

  while (start > 0 && first - start < MAX_LEAD_IN
         && pfo_listing_row (syntax->listing, start)->kind != PFO_LISTING_HEADING
         && !(pfo_listing_row (syntax->listing, start)->cells[syntax->side].cost > 0))
    start--;
  return start;
}

static void
highlight (PfoSourceSyntax *syntax, guint first)
{
  GtkTextBuffer *buffer = GTK_TEXT_BUFFER (syntax->buffer);
  guint start = find_start (syntax, first), end = first + 1;
  g_autoptr (GString) text = g_string_new (NULL);
  GtkTextIter from, to;

  /* What follows a heading comes from elsewhere, and an open comment must not reach it. */
  while (end < syntax->listing->rows->len && end % CHUNK_ROWS != 0
         && pfo_listing_row (syntax->listing, end)->kind != PFO_LISTING_HEADING)
    end++;
  for (guint i = start; i < end; i++)
    {
      const PfoListingRow *row = pfo_listing_row (syntax->listing, i);

      if (row->kind == PFO_LISTING_LINE && row->cells[syntax->side].text != NULL)
        g_string_append (text, row->cells[syntax->side].text);
      g_string_append_c (text, '\n');
    }
  gtk_text_buffer_set_text (buffer, text->str, (int) text->len);
  gtk_text_buffer_get_bounds (buffer, &from, &to);
  gtk_source_buffer_ensure_highlight (syntax->buffer, &from, &to);
  for (guint i = start; i < end; i++)
    g_hash_table_insert (syntax->rows, GUINT_TO_POINTER (i), read_line (buffer, i - start));
}

PangoAttrList *
pfo_source_syntax_dup_attributes (PfoSourceSyntax *syntax, guint row)
{
  PangoAttrList *attributes;

  if (!g_hash_table_contains (syntax->rows, GUINT_TO_POINTER (row)))
    highlight (syntax, row);
  attributes = g_hash_table_lookup (syntax->rows, GUINT_TO_POINTER (row));
  return pango_attr_list_copy (attributes);
}

#include "ui/source/pfo-source-geometry.h"

/* A column narrower than ROOMY_WIDTH has smaller type than the interface. */
#define NARROW_SCALE 0.88
#define ROOMY_WIDTH 720
#define LINE_SPACING 1.38
#define LEAST_CHARACTERS 12
#define HANGING_INDENT 4

gboolean
pfo_source_piece_next (PfoSourcePiece *piece, const char *text, guint n_characters)
{
  const char *start = text + piece->end, *end, *best = NULL;
  guint used;

  if (piece->end > 0)
    {
      start += strspn (start, " ");
      piece->indent = MIN (strspn (text, " ") + HANGING_INDENT, n_characters / 3);
    }
  if (*start == '\0')
    return FALSE;
  for (end = start, used = piece->indent; *end != '\0'; end = g_utf8_next_char (end))
    {
      /* A break in the first half would waste more than it is worth. */
      if (used > n_characters / 2 && (*end == ' ' || strchr (" ,;([", end[-1]) != NULL))
        best = end;
      used += (guchar) *end >= 0x80 && g_unichar_iswide (g_utf8_get_char (end)) ? 2 : 1;
      if (used > n_characters)
        break;
    }
  piece->start = (guint) (start - text);
  piece->end = (guint) ((*end != '\0' && best != NULL ? best : end) - text);
  return TRUE;
}

guint
pfo_source_geometry_get_side (const PfoSourceGeometry *geometry, guint row, guint column)
{
  return geometry->n_columns == geometry->listing->n_sides
             ? column
             : pfo_listing_row (geometry->listing, row)->cells[1].is_present != FALSE;
}

PfoListingGutter
pfo_source_geometry_get_gutter (const PfoSourceGeometry *geometry, const PfoListingCell *cell)
{
  PfoListingGutter gutter = pfo_source_listing_get_gutter (geometry->listing, cell);

  if (geometry->listing->n_sides == 1 && geometry->width >= PFO_SOURCE_LEAST_SPLIT_WIDTH)
    return gutter;
  if (cell->total > 2 * cell->cost)
    {
      g_strlcpy (gutter.cost, gutter.total, sizeof gutter.cost);
      gutter.heat = 0;
    }
  *gutter.total = '\0';
  return gutter;
}

static int
measure_text (PangoLayout *layout, const char *text)
{
  int width;

  pango_layout_set_text (layout, text, -1);
  pango_layout_get_pixel_size (layout, &width, NULL);
  return width;
}

/* Only a text with as many characters as the longest so far can be the widest. */
static void
widen (PangoLayout *layout, const char *text, glong *longest, int *width)
{
  glong length = g_utf8_strlen (text, -1);

  if (length == 0 || length <= *longest)
    return;
  *longest = length;
  *width = MAX (*width, measure_text (layout, text) + 2 * PFO_SOURCE_GAP + 2);
}

static void
measure_column (PfoSourceGeometry *geometry, guint index, PangoLayout *figures)
{
  const PfoSourceListing *listing = geometry->listing;
  PfoSourceColumn *column = &geometry->columns[index];
  int room = geometry->width - PFO_SOURCE_RULER_WIDTH;
  guint max_line = MAX (listing->sides[0].max_line, listing->sides[1].max_line);
  guint n_loops = MIN (MAX (listing->sides[0].max_loops, listing->sides[1].max_loops), PFO_SOURCE_MAX_LOOPS);
  g_autofree char *number = g_strdup_printf ("%u", MAX (max_line, 10));
  glong longest[3] = { 0 };

  column->x = (int) index * (geometry->width / 2);
  column->width = index + 1 < geometry->n_columns ? geometry->width / 2 : room - column->x;
  for (guint row = 0; row < listing->rows->len; row++)
    {
      const PfoListingCell *cell =
          &pfo_listing_row (listing, row)->cells[pfo_source_geometry_get_side (geometry, row, index)];

      if (isnan (cell->cost) && isnan (cell->change.delta))
        continue;

      PfoListingGutter gutter = pfo_source_geometry_get_gutter (geometry, cell);

      widen (figures, gutter.total, &longest[0], &column->total);
      widen (figures, gutter.cost, &longest[1], &column->cost);
      widen (figures, gutter.change, &longest[2], &column->change);
    }
  column->cost += column->cost > 0 ? PFO_SOURCE_GAP : 0;
  column->change += column->change > 0 ? PFO_SOURCE_GAP : 0;
  column->number = measure_text (figures, number) + 2 * PFO_SOURCE_GAP;
  column->mark =
      listing->n_sides == 2 ? (int) ceil (geometry->character_width) + 2 * PFO_SOURCE_GAP - 2 : PFO_SOURCE_GAP;
  column->loops = (int) n_loops * PFO_SOURCE_LOOP_PITCH + (n_loops > 0 ? 3 : 0);
  column->code_x =
      column->x + column->total + column->cost + column->change + column->number + column->mark + column->loops;
  column->n_characters = (guint) fmax (
      (column->x + column->width - column->code_x - PFO_SOURCE_GAP) / geometry->character_width, LEAST_CHARACTERS);
}

static guint
count_lines (const PfoSourceGeometry *geometry, guint index)
{
  const PfoListingRow *row = pfo_listing_row (geometry->listing, index);
  guint most = 1;

  if (row->kind == PFO_LISTING_HEADING)
    return index > 0 ? 2 : 1;
  for (guint column = 0; column < geometry->n_columns; column++)
    {
      const char *text = row->cells[pfo_source_geometry_get_side (geometry, index, column)].text;
      guint n_characters = geometry->columns[column].n_characters, count = 0;
      PfoSourcePiece piece = { 0 };

      if (text == NULL || strlen (text) <= n_characters)
        continue;
      while (pfo_source_piece_next (&piece, text, n_characters))
        count++;
      most = MAX (most, count);
    }
  return most;
}

static void
choose_fonts (PfoSourceGeometry *geometry, PangoLayout *layout)
{
  static const char sample[] = "0123456789abcdefghijklmnopqrstuv";
  PangoFontDescription *font =
      pango_font_description_copy (pango_context_get_font_description (pango_layout_get_context (layout)));
  double size = (geometry->width / (int) geometry->n_columns < ROOMY_WIDTH ? NARROW_SCALE : 1)
                * pango_font_description_get_size (font);
  int width, height;

  if (pango_font_description_get_size_is_absolute (font))
    pango_font_description_set_absolute_size (font, size);
  else
    pango_font_description_set_size (font, (int) size);
  geometry->figure_font = pango_font_description_copy (font);
  geometry->code_font = font;
  pango_font_description_set_family (font, "Monospace");
  pango_layout_set_font_description (layout, font);
  pango_layout_set_text (layout, sample, -1);
  pango_layout_get_pixel_size (layout, &width, &height);
  geometry->character_width = fmax (width / (double) strlen (sample), 1);
  geometry->line_height = (int) fmax (height * LINE_SPACING, 1);
}

PfoSourceGeometry *
pfo_source_geometry_new (GtkWidget *widget, const PfoSourceListing *listing, int width)
{
  PfoSourceGeometry *geometry = g_new0 (PfoSourceGeometry, 1);
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (widget, NULL);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  geometry->listing = listing;
  geometry->width = width;
  geometry->n_columns = width >= PFO_SOURCE_LEAST_SPLIT_WIDTH ? listing->n_sides : 1;
  choose_fonts (geometry, layout);
  pango_attr_list_insert (attributes, pango_attr_font_features_new ("tnum"));
  pango_attr_list_insert (attributes, pango_attr_weight_new (PANGO_WEIGHT_BOLD));
  pango_layout_set_attributes (layout, attributes);
  pango_layout_set_font_description (layout, geometry->figure_font);
  for (guint column = 0; column < geometry->n_columns; column++)
    measure_column (geometry, column, layout);
  /* Equal lines should break at the same place. */
  if (geometry->n_columns == 2)
    geometry->columns[0].n_characters = geometry->columns[1].n_characters =
        MIN (geometry->columns[0].n_characters, geometry->columns[1].n_characters);
  geometry->tops = g_new0 (guint, listing->rows->len + 1);
  for (guint row = 0; row < listing->rows->len; row++)
    geometry->tops[row + 1] = geometry->tops[row] + count_lines (geometry, row);
  return geometry;
}

void
pfo_source_geometry_free (PfoSourceGeometry *geometry)
{
  pango_font_description_free (geometry->code_font);
  pango_font_description_free (geometry->figure_font);
  g_free (geometry->tops);
  g_free (geometry);
}

guint
pfo_source_geometry_find_row (const PfoSourceGeometry *geometry, double y)
{
  guint low = 0, high = geometry->listing->rows->len;

  while (high - low > 1)
    {
      guint middle = low + (high - low) / 2;

      *(pfo_source_geometry_get_top (geometry, middle) <= y ? &low : &high) = middle;
    }
  return low;
}

guint
pfo_source_geometry_find_column (const PfoSourceGeometry *geometry, double x)
{
  return geometry->n_columns == 2 && x >= geometry->columns[1].x;
}

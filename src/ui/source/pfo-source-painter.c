#include "ui/source/pfo-source-painter.h"

#include "chart/pfo-source-colors.h"
#include "ui/pfo-widgets.h"

#define HATCH_PITCH 7
#define LEAST_HEAT 0.02
#define LEAST_MARK_HEIGHT 3

typedef struct
{
  const PfoSourcePicture *picture;
  const PfoSourceGeometry *geometry;
  const PfoSourceListing *listing;
  GtkWidget *widget;
  GtkSnapshot *snapshot;
  PfoTheme theme;
} Painter;

/* One side of one row. */
typedef struct
{
  const PfoSourceColumn *column;
  const PfoListingRow *row;
  const PfoListingCell *cell;
  guint index, side;
  double y, height;
} Band;

static PfoColor
shade (const Painter *painter, double amount)
{
  return pfo_color_mix (painter->theme.background, painter->theme.text, amount);
}

static PfoColor
fade (PfoColor color, float alpha)
{
  color.alpha = alpha;
  return color;
}

static void
fill (const Painter *painter, PfoColor color, double x, double y, double width, double height)
{
  GdkRGBA rgba = pfo_color_to_rgba (color);

  gtk_snapshot_append_color (painter->snapshot, &rgba, &GRAPHENE_RECT_INIT (x, y, width, height));
}

static void
fill_round (const Painter *painter, PfoColor color, graphene_rect_t box, float radius)
{
  GskRoundedRect outline;

  gtk_snapshot_push_rounded_clip (painter->snapshot, gsk_rounded_rect_init_from_rect (&outline, &box, radius));
  fill (painter, color, box.origin.x, box.origin.y, box.size.width, box.size.height);
  gtk_snapshot_pop (painter->snapshot);
}

/* Text of any font shares the baseline of the line that begins at `y`. */
static void
show_layout (const Painter *painter, PangoLayout *layout, PfoColor color, double x, double y)
{
  GdkRGBA rgba = pfo_color_to_rgba (color);
  double baseline = round (y + painter->geometry->line_height * 0.72);

  gtk_snapshot_save (painter->snapshot);
  gtk_snapshot_translate (
      painter->snapshot,
      &GRAPHENE_POINT_INIT (round (x), round (baseline - (double) pango_layout_get_baseline (layout) / PANGO_SCALE)));
  gtk_snapshot_append_layout (painter->snapshot, layout, &rgba);
  gtk_snapshot_restore (painter->snapshot);
}

static PangoLayout *
new_figure (const Painter *painter, const char *text, gboolean is_bold)
{
  PangoLayout *layout = gtk_widget_create_pango_layout (painter->widget, text);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  pango_attr_list_insert (attributes, pango_attr_font_features_new ("tnum"));
  pango_attr_list_insert (attributes, pango_attr_weight_new (is_bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL));
  pango_layout_set_attributes (layout, attributes);
  pango_layout_set_font_description (layout, painter->geometry->figure_font);
  return layout;
}

/* It ends a gap before `right`. */
static void
show_figure (const Painter *painter, const char *text, gboolean is_bold, PfoColor color, double right, double y)
{
  g_autoptr (PangoLayout) layout = *text != '\0' ? new_figure (painter, text, is_bold) : NULL;
  int width;

  if (layout == NULL)
    return;
  pango_layout_get_pixel_size (layout, &width, NULL);
  show_layout (painter, layout, color, right - PFO_SOURCE_GAP - width, y);
}

/* The stripes of one row go on in the next. */
static void
paint_blank (const Painter *painter, const Band *band)
{
  const graphene_rect_t box = GRAPHENE_RECT_INIT (band->column->x, band->y, band->column->width, band->height);
  cairo_t *cr = gtk_snapshot_append_cairo (painter->snapshot, &box);
  GdkRGBA ink = pfo_color_to_rgba (shade (painter, 0.09)), ground = pfo_color_to_rgba (shade (painter, 0.025));
  double phase = fmod (band->y + painter->picture->scroll, HATCH_PITCH);

  gdk_cairo_set_source_rgba (cr, &ground);
  cairo_paint (cr);
  for (int step = 0; step * HATCH_PITCH < band->column->width + band->height + HATCH_PITCH; step++)
    {
      cairo_move_to (cr, band->column->x + step * HATCH_PITCH - phase, band->y);
      cairo_rel_line_to (cr, -band->height, band->height);
    }
  gdk_cairo_set_source_rgba (cr, &ink);
  cairo_set_line_width (cr, 1);
  cairo_stroke (cr);
  cairo_destroy (cr);
}

static void
paint_heading (const Painter *painter, const Band *band)
{
  g_autoptr (PangoLayout) layout = new_figure (painter, band->cell->text, TRUE);
  int height = painter->geometry->line_height;
  double y = band->y + band->height - height;

  fill (painter, shade (painter, 0.07), band->column->x, y, band->column->width, height);
  pango_layout_set_width (layout, MAX (band->column->width - 4 * PFO_SOURCE_GAP, 1) * PANGO_SCALE);
  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_MIDDLE);
  show_layout (painter, layout, painter->theme.dim_text, band->column->x + 2 * PFO_SOURCE_GAP, y);
}

static void
paint_loops (const Painter *painter, const Band *band)
{
  const PfoListingCell *cell = band->cell;
  PfoColor ink = shade (painter, 0.3);
  double inset = round (painter->geometry->line_height / 4.0);

  for (int depth = 0; depth < MIN (cell->n_loops, PFO_SOURCE_MAX_LOOPS); depth++)
    {
      int x = band->column->code_x - band->column->loops + depth * PFO_SOURCE_LOOP_PITCH;
      gboolean starts = depth >= cell->n_loops - cell->n_starting, ends = depth >= cell->n_loops - cell->n_ending;
      double top = band->y + (starts ? inset : 0), bottom = band->y + band->height - (ends ? inset : 0);

      fill (painter, ink, x, top, 1, bottom - top);
      if (starts)
        fill (painter, ink, x, top, PFO_SOURCE_LOOP_PITCH - 1, 1);
      if (ends)
        fill (painter, ink, x, bottom - 1, PFO_SOURCE_LOOP_PITCH - 1, 1);
    }
}

static void
paint_change (const Painter *painter, const Band *band, const PfoListingGutter *gutter, int x)
{
  PfoColor ink = pfo_source_get_tone_color (&painter->theme, gutter->change_tone);
  gboolean is_real = gutter->change_tone == PFO_TONE_WORSE || gutter->change_tone == PFO_TONE_BETTER;
  int width = band->column->change, height = painter->geometry->line_height;

  if (is_real)
    fill_round (painter, fade (ink, painter->theme.is_dark ? 0.22F : 0.13F),
                GRAPHENE_RECT_INIT (x + PFO_SOURCE_GAP, band->y + 2, width - PFO_SOURCE_GAP, height - 4),
                (float) height / 2 - 2);
  show_figure (painter, gutter->change, is_real, ink, x + width - 1, band->y);
}

static void
paint_gutter (const Painter *painter, const Band *band)
{
  const PfoSourceColumn *column = band->column;
  const PfoTheme *theme = &painter->theme;
  PfoListingGutter gutter = pfo_source_geometry_get_gutter (painter->geometry, band->cell);
  g_autofree char *number = band->cell->line > 0 ? g_strdup_printf ("%u", band->cell->line) : g_strdup ("");
  gboolean is_cursor = band->index == painter->picture->cursor.row;
  PfoColor bar = pfo_source_get_cost_color (theme, painter->listing->sides[band->side].colour);
  double length = fmax (round ((column->cost - PFO_SOURCE_GAP) * gutter.heat), 2);
  int x = column->x + column->total;

  show_figure (painter, gutter.total, FALSE, theme->dim_text, x, band->y);
  x += column->cost;
  if (gutter.heat >= LEAST_HEAT)
    fill_round (
        painter, band->row->kind == PFO_LISTING_LINE ? fade (bar, 0.8F) : fade (bar, 0.5F),
        GRAPHENE_RECT_INIT (x - column->cost + PFO_SOURCE_GAP, band->y + 2, length, painter->geometry->line_height - 4),
        3);
  show_figure (painter, gutter.cost, gutter.heat >= 0.5 && band->row->kind == PFO_LISTING_LINE,
               gutter.heat >= LEAST_HEAT ? theme->text : theme->dim_text, x, band->y);
  paint_change (painter, band, &gutter, x);
  x += column->change + column->number;
  show_figure (painter, number, is_cursor,
               is_cursor ? theme->text : shade (painter, theme->is_high_contrast ? 0.8 : 0.5), x, band->y);
  show_figure (painter, gutter.mark, TRUE, theme->text, x + column->mark + PFO_SOURCE_GAP / 2.0, band->y);
  paint_loops (painter, band);
}

static double
get_offset (PangoLayout *layout, guint index)
{
  int x;

  pango_layout_index_to_line_x (layout, (int) index, FALSE, NULL, &x);
  return (double) x / PANGO_SCALE;
}

/* Marks what the piece has of the line's bytes from `start` to `end`. */
static void
mark_bytes (const Painter *painter, PangoLayout *layout, const PfoSourcePiece *piece, PfoColor color, gsize start,
            gsize end, double x, double y)
{
  double from = get_offset (layout, CLAMP (start, piece->start, piece->end) - piece->start);
  double to = get_offset (layout, CLAMP (end, piece->start, piece->end) - piece->start);

  if (to > from)
    fill_round (painter, color, GRAPHENE_RECT_INIT (x + from, y + 1, to - from, painter->geometry->line_height - 2), 3);
}

static void
paint_piece (const Painter *painter, const Band *band, const PfoSourcePiece *piece, double y)
{
  const PfoListingCell *cell = band->cell;
  const char *search = painter->picture->search;
  gboolean is_line = band->row->kind == PFO_LISTING_LINE;
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (painter->widget, NULL);
  g_autoptr (PangoAttrList) colors =
      is_line ? pfo_source_syntax_dup_attributes (painter->picture->syntax[band->side], band->index) : NULL;
  double x = round (band->column->code_x + piece->indent * painter->geometry->character_width);

  if (colors != NULL)
    pango_attr_list_update (colors, 0, (int) piece->start, 0);
  pango_layout_set_text (layout, cell->text + piece->start, (int) (piece->end - piece->start));
  pango_layout_set_auto_dir (layout, FALSE);
  pango_layout_set_font_description (layout, painter->geometry->code_font);
  pango_layout_set_attributes (layout, colors);
  mark_bytes (painter, layout, piece, pfo_source_get_edit_color (&painter->theme, TRUE), cell->edit_start,
              cell->edit_end, x, y);
  for (const char *p = cell->text; search != NULL && (p = strcasestr (p, search)) != NULL; p += strlen (search))
    mark_bytes (painter, layout, piece, fade (pfo_theme_get_match_color (&painter->theme), 0.3F),
                (gsize) (p - cell->text), (gsize) (p - cell->text) + strlen (search), x, y);
  show_layout (painter, layout, is_line ? painter->theme.text : painter->theme.dim_text, x, y);
}

static void
paint_code (const Painter *painter, const Band *band)
{
  PfoSourcePiece piece = { 0 };

  for (guint n = 0; pfo_source_piece_next (&piece, band->cell->text, band->column->n_characters); n++)
    paint_piece (painter, band, &piece, band->y + n * painter->geometry->line_height);
}

static void
paint_band (const Painter *painter, const Band *band)
{
  const PfoSourceColumn *column = band->column;
  int edge = column->code_x - column->loops - column->mark;

  if (band->row->kind == PFO_LISTING_HEADING)
    {
      paint_heading (painter, band);
      return;
    }
  if (!band->cell->is_present && band->row->kind == PFO_LISTING_LINE)
    paint_blank (painter, band);
  if (band->row->kind == PFO_LISTING_INSTRUCTION)
    fill (painter, shade (painter, 0.035), edge, band->y, column->x + column->width - edge, band->height);
  if (!band->cell->is_present)
    return;
  if (band->cell->edit > PFO_EDIT_SAME)
    fill (painter, pfo_source_get_edit_color (&painter->theme, FALSE), edge, band->y, column->x + column->width - edge,
          band->height);
  paint_gutter (painter, band);
  if (band->cell->text != NULL)
    paint_code (painter, band);
}

static void
paint_cursor (const Painter *painter)
{
  const PfoSourceCursor *cursor = &painter->picture->cursor;
  const PfoSourceGeometry *geometry = painter->geometry;
  const PfoSourceColumn *column = &geometry->columns[MIN (cursor->column, geometry->n_columns - 1)];
  double top = pfo_source_geometry_get_top (geometry, MIN (cursor->row, cursor->anchor)) - painter->picture->scroll;
  double bottom =
      pfo_source_geometry_get_top (geometry, MAX (cursor->row, cursor->anchor) + 1) - painter->picture->scroll;
  PfoColor ink = fade (painter->theme.accent, gtk_widget_has_focus (painter->widget) ? 0.7F : 0.35F);

  top = fmax (top, -1);
  bottom = fmin (bottom, gtk_widget_get_height (painter->widget) + 1);
  if (bottom <= top)
    return;
  if (cursor->row != cursor->anchor)
    fill (painter, fade (ink, 0.14F), column->x, top, column->width, bottom - top);
  fill (painter, ink, 0, top, geometry->width - PFO_SOURCE_RULER_WIDTH, 1);
  fill (painter, ink, 0, bottom - 1, geometry->width - PFO_SOURCE_RULER_WIDTH, 1);
}

/* Where the edits, changes and hot lines lie in a function that does not fit. Changes go on top. */
static void
paint_ruler (const Painter *painter)
{
  const PfoSourceListing *listing = painter->listing;
  double scale =
      gtk_widget_get_height (painter->widget) / pfo_source_geometry_get_top (painter->geometry, listing->rows->len);
  int x = painter->geometry->width - PFO_SOURCE_RULER_WIDTH + 1;

  for (int pass = 0; pass < 2 && scale < 1; pass++)
    {
      double reached = -LEAST_MARK_HEIGHT;

      for (guint i = 0; i < listing->rows->len; i++)
        {
          const PfoListingRow *row = pfo_listing_row (listing, i);
          const PfoListingCell *cell = &row->cells[row->cells[1].is_present != FALSE];
          double y = floor (pfo_source_geometry_get_top (painter->geometry, i) * scale);
          gboolean is_real = cell->change.verdict == PFO_VERDICT_SLOWER || cell->change.verdict == PFO_VERDICT_FASTER;

          if (!row->is_notable || is_real != pass || y < reached)
            continue;
          reached = y + fmax (LEAST_MARK_HEIGHT, floor (painter->geometry->line_height * scale));
          fill (painter,
                is_real ? pfo_source_get_tone_color (&painter->theme,
                                                     cell->change.delta > 0 ? PFO_TONE_WORSE : PFO_TONE_BETTER)
                : cell->edit > PFO_EDIT_SAME
                    ? pfo_source_get_edit_color (&painter->theme, TRUE)
                    : pfo_source_get_cost_color (&painter->theme, listing->sides[listing->n_sides - 1].colour),
                x, y, PFO_SOURCE_RULER_WIDTH - 2, reached - y);
        }
    }
}

void
pfo_source_paint (const PfoSourcePicture *picture, GtkWidget *widget, GtkSnapshot *snapshot)
{
  const PfoSourceGeometry *geometry = picture->geometry;
  Painter painter = { picture, geometry, geometry->listing, widget, snapshot };
  int height = gtk_widget_get_height (widget);
  guint last = pfo_source_geometry_find_row (geometry, picture->scroll + height);

  pfo_theme_init_for_style (&painter.theme);
  fill (&painter, painter.theme.background, 0, 0, geometry->width, height);
  for (guint c = 0; c < geometry->n_columns; c++)
    {
      const PfoSourceColumn *column = &geometry->columns[c];

      fill (&painter, shade (&painter, 0.025), column->x, 0, column->code_x - column->loops - column->mark - column->x,
            height);
      for (guint i = pfo_source_geometry_find_row (geometry, picture->scroll); i <= last; i++)
        {
          guint side = pfo_source_geometry_get_side (geometry, i, c);
          const PfoListingRow *row = pfo_listing_row (painter.listing, i);
          double top = pfo_source_geometry_get_top (geometry, i);

          paint_band (&painter, &(Band){ column, row, &row->cells[side], i, side, top - picture->scroll,
                                         pfo_source_geometry_get_top (geometry, i + 1) - top });
        }
      if (c > 0)
        fill (&painter, shade (&painter, 0.15), column->x, 0, 1, height);
    }
  paint_cursor (&painter);
  paint_ruler (&painter);
}

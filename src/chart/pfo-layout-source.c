/* The part of a function's source that matters, in one column or in two. */
#include "chart/pfo-layout.h"

#include "chart/pfo-source-colors.h"

/* In font sizes. */
#define CODE_SCALE 0.8
#define ROW_HEIGHT 1.3
#define HEAD_HEIGHT 1.8
#define GAP 0.45
#define INDENT_SCALE 0.4
#define NATURAL_ROWS 24
#define LARGE_TYPE_ROWS 15
#define MIN_FIGURES_WIDTH 8

typedef struct
{
  double total, cost, change, number; /* widths, each with its gap */
  guint indent;                       /* that all lines have, in characters */
  gboolean has_code;                  /* else the next column has the same text */
} Gutter;

#define CODE(...) PFO_TEXT (.scale = CODE_SCALE, .is_mono = TRUE, __VA_ARGS__)
#define FIGURE(...) PFO_TEXT (.scale = CODE_SCALE, .align = PFO_ALIGN_END, __VA_ARGS__)

static void
widen (const PfoLayout *layout, double *width, const char *text)
{
  if (*text != '\0')
    *width = fmax (*width, pfo_scene_measure (layout->scene, text, FIGURE (.is_bold = TRUE)) + 2 * GAP * layout->em);
}

static Gutter
measure_gutter (const PfoLayout *layout, const GArray *slots, guint side)
{
  const PfoSourceListing *listing = layout->spec->listing;
  Gutter gutter = { .indent = G_MAXUINT };

  for (guint i = 0; i < slots->len; i++)
    {
      const PfoListingSlot *slot = &g_array_index (slots, PfoListingSlot, i);
      const PfoListingRow *row = pfo_listing_row (listing, slot->row);

      if (slot->count > 0 || row->kind == PFO_LISTING_HEADING)
        continue;

      PfoListingGutter texts = pfo_source_listing_get_gutter (listing, &row->cells[side]);
      g_autofree char *number = g_strdup_printf ("%u", row->cells[side].line);

      widen (layout, &gutter.total, texts.total);
      widen (layout, &gutter.cost, texts.cost);
      widen (layout, &gutter.change, texts.change);
      widen (layout, &gutter.number, number);
      for (guint s = 0; s < listing->n_sides; s++)
        if (row->cells[s].text != NULL && *row->cells[s].text != '\0')
          gutter.indent = MIN (gutter.indent, strspn (row->cells[s].text, " "));
    }
  return gutter;
}

static void
add_figure (const PfoLayout *layout, PfoRect *band, double width, const char *text, PfoTextStyle style)
{
  PfoRect cell = pfo_rect_take_left (band, width);

  if (width > 0)
    pfo_scene_add_text (layout->scene, text, style, cell.x + cell.width - GAP * layout->em, pfo_rect_middle (cell),
                        width);
}

static void
add_code (const PfoLayout *layout, PfoRect band, const PfoListingCell *cell, guint indent, gboolean is_dim)
{
  if (cell->text == NULL || strlen (cell->text) <= indent)
    return;

  /* Leading spaces would be lost in an SVG, and at full width they would leave deep lines no room. */
  gsize blanks = strspn (cell->text + indent, " "), first = indent + blanks;

  pfo_rect_take_left (&band, INDENT_SCALE * (double) blanks * pfo_scene_measure (layout->scene, " ", CODE ()));
  if (cell->edit_end > MAX (cell->edit_start, first))
    {
      g_autofree char *before = g_strndup (cell->text + first, MAX (cell->edit_start, first) - first);
      g_autofree char *through = g_strndup (cell->text + first, cell->edit_end - first);
      double start = fmin (pfo_scene_measure (layout->scene, before, CODE ()), band.width);
      double end = fmin (pfo_scene_measure (layout->scene, through, CODE ()), band.width);

      pfo_scene_add_box (layout->scene, (PfoRect){ band.x + start, band.y, end - start, band.height },
                         pfo_source_get_edit_color (&layout->scene->theme, TRUE), 0);
    }
  pfo_scene_add_text (layout->scene, cell->text + first, CODE (.is_dim = is_dim), band.x, pfo_rect_middle (band),
                      band.width);
}

static void
draw_cell (const PfoLayout *layout, PfoRect band, const Gutter *gutter, guint index, guint side)
{
  const PfoSourceListing *listing = layout->spec->listing;
  const PfoTheme *theme = &layout->scene->theme;
  const PfoListingRow *row = pfo_listing_row (listing, index);
  const PfoListingCell *cell = &row->cells[side];
  PfoListingGutter texts = pfo_source_listing_get_gutter (listing, cell);
  g_autofree char *number = cell->line > 0 ? g_strdup_printf ("%u", cell->line) : g_strdup ("");
  g_autofree char *tooltip = pfo_source_listing_describe (listing, index, side);
  gboolean is_focus = index == listing->focus;

  if (!cell->is_present)
    {
      pfo_scene_add_box (layout->scene, band, pfo_color_mix (theme->background, theme->text, 0.04), 0);
      return;
    }
  if (cell->edit > PFO_EDIT_SAME)
    pfo_scene_add_box (layout->scene, band, pfo_source_get_edit_color (theme, FALSE), 0);
  if (cell->cost > 0)
    pfo_scene_add_label_region (layout->scene, band, cell->key, tooltip);
  add_figure (layout, &band, gutter->total, texts.total, FIGURE (.is_dim = TRUE));
  if (cell->cost > 0)
    pfo_scene_add_box (
        layout->scene,
        (PfoRect){ band.x + gutter->cost * (1 - texts.heat), band.y + 1, gutter->cost * texts.heat, band.height - 2 },
        pfo_source_get_cost_color (theme, listing->sides[side].colour), 0);
  add_figure (layout, &band, gutter->cost, texts.cost, FIGURE (.is_bold = is_focus));
  add_figure (layout, &band, gutter->change, texts.change,
              FIGURE (.is_bold = is_focus, .color = pfo_source_get_tone_color (theme, texts.change_tone)));
  if (!gutter->has_code)
    return;
  add_figure (layout, &band, gutter->number, number, FIGURE (.is_dim = !is_focus, .is_bold = is_focus));
  pfo_scene_add_text (layout->scene, texts.mark, CODE (.is_bold = TRUE), band.x, pfo_rect_middle (band), layout->em);
  pfo_rect_take_left (&band, layout->em);
  add_code (layout, band, cell, gutter->indent, row->kind == PFO_LISTING_INSTRUCTION);
}

static void
draw_head (const PfoLayout *layout, PfoRect band, const PfoListingSide *side, gboolean names_file)
{
  PfoScene *scene = layout->scene;
  double y = pfo_rect_middle (band), dot = 0.3 * layout->em;

  pfo_scene_add_line (scene, band.x, band.y + band.height, band.x + band.width, band.y + band.height, scene->theme.grid,
                      pfo_scene_hairline (scene));
  pfo_scene_add_dot (scene, band.x + dot, y, dot, pfo_theme_paint (&scene->theme, PFO_PAINT (RUN, side->colour)));
  pfo_rect_take_left (&band, layout->em);
  pfo_rect_take_left (&band,
                      pfo_scene_add_text (scene, side->name, PFO_TEXT (PFO_SMALL_TEXT, TRUE), band.x, y, band.width)
                          + layout->em / 2);
  if (names_file && side->source != NULL)
    pfo_scene_add_text (scene, pfo_base_name (side->source->file), PFO_TEXT (PFO_SMALL_TEXT, .is_dim = TRUE), band.x, y,
                        band.width);
}

static void
draw_side (const PfoLayout *layout, PfoRect column, const GArray *slots, guint side, Gutter gutter)
{
  const PfoSourceListing *listing = layout->spec->listing;

  draw_head (layout, pfo_rect_take_top (&column, HEAD_HEIGHT * layout->em), &listing->sides[side], gutter.has_code);
  for (guint i = 0; i < slots->len; i++)
    {
      const PfoListingSlot *slot = &g_array_index (slots, PfoListingSlot, i);
      const PfoListingRow *row = pfo_listing_row (listing, slot->row);
      PfoRect band = pfo_rect_take_top (&column, ROW_HEIGHT * layout->em);
      g_autofree char *label = slot->count > 0 ? pfo_listing_slot_dup_label (slot) : NULL;

      if (label == NULL && row->kind != PFO_LISTING_HEADING)
        draw_cell (layout, band, &gutter, slot->row, side);
      else if (gutter.has_code)
        pfo_scene_add_text (layout->scene, label != NULL ? label : row->cells[side].text,
                            PFO_TEXT (CODE_SCALE, .is_bold = label == NULL, .is_dim = TRUE, .align = PFO_ALIGN_CENTER),
                            band.x + band.width / 2, pfo_rect_middle (band), band.width);
    }
}

/* Whether one column of text serves all sides. */
static gboolean
has_one_text (const PfoSourceListing *listing)
{
  for (guint i = 0; i < listing->rows->len && listing->n_sides == 2; i++)
    {
      const PfoListingCell *cells = pfo_listing_row (listing, i)->cells;

      if (cells[0].is_present != cells[1].is_present || cells[0].line != cells[1].line
          || g_strcmp0 (cells[0].text, cells[1].text) != 0)
        return FALSE;
    }
  return TRUE;
}

/* A slide with room for whole lines has larger type, and fewer of them. */
static double
measure (const PfoLayout *layout)
{
  const PfoSourceListing *listing = layout->spec->listing;
  guint most = layout->state->fills && has_one_text (listing) ? LARGE_TYPE_ROWS : NATURAL_ROWS;

  return (HEAD_HEIGHT + MIN (listing->rows->len, most) * ROW_HEIGHT) * layout->em;
}

static void
draw (PfoLayout *layout)
{
  const PfoSourceListing *listing = layout->spec->listing;
  double n_fitting = floor ((layout->area.height / layout->em - HEAD_HEIGHT) / ROW_HEIGHT + 0.01);
  double width = (layout->area.width - (listing->n_sides - 1) * layout->em) / listing->n_sides;

  if (n_fitting < 1)
    return;

  g_autoptr (GArray) slots = pfo_source_listing_excerpt (listing, (guint) fmin (n_fitting, 4 * NATURAL_ROWS));
  gboolean is_shared = has_one_text (listing);

  for (guint side = 0; side < listing->n_sides; side++)
    {
      Gutter gutter = measure_gutter (layout, slots, side);

      gutter.has_code = !is_shared || side + 1 == listing->n_sides;
      if (is_shared)
        width = gutter.has_code ? layout->area.width
                                : fmax (gutter.total + gutter.cost + gutter.change, MIN_FIGURES_WIDTH * layout->em);
      draw_side (layout, pfo_rect_take_left (&layout->area, width), slots, side, gutter);
      pfo_rect_take_left (&layout->area, layout->em);
    }
}

const PfoLayoutKind pfo_source_layout = { measure, draw };

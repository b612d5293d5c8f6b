/* The part of a function's source that matters, in one column or in two. */
#include "chart/pfo-layout.h"

#include "chart/pfo-source-colors.h"

/* In font sizes. */
#define CODE_SCALE 0.8
#define ROW_HEIGHT 1.3
#define MAX_ROW_HEIGHT 2.1
#define HEAD_HEIGHT 1.8
#define GAP 0.45
#define INDENT_SCALE 0.4
#define NATURAL_ROWS 24
#define LARGE_TYPE_ROWS 15
#define MIN_FIGURES_WIDTH 6
/* So that edited lines show whole, type may shrink this far in two columns, and then this far in one. */
#define LEAST_SPLIT_SHRINK 0.85
#define LEAST_SHRINK 0.7

typedef struct
{
  double total, cost, change, number; /* widths, each with its gap */
  guint indent;                       /* that all lines have, in characters */
} Gutter;

/* One line of the picture. In one column, an edited row takes one for each side. */
typedef struct
{
  PfoListingSlot slot;
  gboolean shows[2];
} Band;

/* The figures of each side, with either its own code after them or one column of code after both. */
typedef struct
{
  GArray *bands;
  Gutter gutters[2];
  gboolean is_split;
} Sheet;

#define CODE(...) PFO_TEXT (.scale = CODE_SCALE, .is_mono = TRUE, __VA_ARGS__)
#define FIGURE(...) PFO_TEXT (.scale = CODE_SCALE, .align = PFO_ALIGN_END, __VA_ARGS__)

static void
widen (const PfoLayout *layout, double *width, const char *text)
{
  if (*text != '\0')
    *width = fmax (*width, pfo_scene_measure (layout->scene, text, FIGURE (.is_bold = TRUE)) + 2 * GAP * layout->em);
}

static Gutter
measure_gutter (const PfoLayout *layout, const GArray *bands, guint side)
{
  const PfoSourceListing *listing = layout->spec->listing;
  Gutter gutter = { .indent = G_MAXUINT };

  for (guint i = 0; i < bands->len; i++)
    {
      const PfoListingSlot *slot = &g_array_index (bands, Band, i).slot;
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
draw_figures (const PfoLayout *layout, PfoRect band, const Gutter *gutter, guint index, guint side)
{
  const PfoSourceListing *listing = layout->spec->listing;
  const PfoTheme *theme = &layout->scene->theme;
  const PfoListingRow *row = pfo_listing_row (listing, index);
  const PfoListingCell *cell = &row->cells[side];
  PfoListingGutter texts = pfo_source_listing_get_gutter (listing, cell);
  g_autofree char *number = cell->line > 0 ? g_strdup_printf ("%u", cell->line) : g_strdup ("");
  g_autofree char *tooltip = pfo_source_listing_describe (listing, index, side);
  gboolean is_focus = index == listing->focus;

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
  add_figure (layout, &band, gutter->number, number, FIGURE (.is_dim = !is_focus, .is_bold = is_focus));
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

static double
get_width (const PfoLayout *layout, const Sheet *sheet, guint side)
{
  const Gutter *gutter = &sheet->gutters[side];

  return fmax (gutter->total + gutter->cost + gutter->change + gutter->number,
               sheet->is_split ? 0 : MIN_FIGURES_WIDTH * layout->em);
}

/* The sides from `first` to `last` of one band. */
static void
draw_band (const PfoLayout *layout, const Sheet *sheet, const Band *band, PfoRect area, guint first, guint last)
{
  const PfoTheme *theme = &layout->scene->theme;
  const PfoListingRow *row = pfo_listing_row (layout->spec->listing, band->slot.row);
  guint coded = band->shows[last] && (row->cells[last].text != NULL || !band->shows[first]) ? last : first;
  const PfoListingCell *cell = &row->cells[coded];
  g_autofree char *label = band->slot.count > 0 ? pfo_listing_slot_dup_label (&band->slot) : NULL;

  if (label != NULL || row->kind == PFO_LISTING_HEADING)
    {
      pfo_scene_add_text (layout->scene,
                          label != NULL         ? label
                          : *cell->text != '\0' ? cell->text
                                                : row->cells[first].text,
                          PFO_TEXT (CODE_SCALE, .is_bold = label == NULL, .is_dim = TRUE, .align = PFO_ALIGN_CENTER),
                          area.x + area.width / 2, pfo_rect_middle (area), area.width);
      return;
    }
  if (!band->shows[coded] || cell->edit > PFO_EDIT_SAME)
    pfo_scene_add_box (layout->scene, area,
                       band->shows[coded] ? pfo_source_get_edit_color (theme, FALSE)
                                          : pfo_color_mix (theme->background, theme->text, 0.04),
                       0);
  if (!band->shows[coded])
    return;
  for (guint side = first; side <= last; side++)
    {
      if (band->shows[side])
        draw_figures (layout, area, &sheet->gutters[side], band->slot.row, side);
      pfo_rect_take_left (&area, get_width (layout, sheet, side));
    }

  PfoListingGutter texts = pfo_source_listing_get_gutter (layout->spec->listing, cell);

  pfo_scene_add_text (layout->scene,
                      sheet->is_split || cell->edit <= PFO_EDIT_SAME ? texts.mark
                      : coded == 0                                   ? "−"
                                                                     : "+",
                      CODE (.is_bold = TRUE), area.x, pfo_rect_middle (area), layout->em);
  pfo_rect_take_left (&area, layout->em);
  add_code (layout, area, cell, sheet->gutters[coded].indent, row->kind == PFO_LISTING_INSTRUCTION);
}

static void
draw_column (const PfoLayout *layout, const Sheet *sheet, PfoRect column, guint first, guint last)
{
  PfoRect head = pfo_rect_take_top (&column, HEAD_HEIGHT * layout->em);
  double pitch = CLAMP (column.height / MAX (sheet->bands->len, 1), ROW_HEIGHT * layout->em,
                        (layout->state->fills ? MAX_ROW_HEIGHT : ROW_HEIGHT) * layout->em);

  for (guint side = first; side <= last; side++)
    draw_head (layout, pfo_rect_take_left (&head, side < last ? get_width (layout, sheet, side) : head.width),
               &layout->spec->listing->sides[side], side == last);
  for (guint i = 0; i < sheet->bands->len; i++)
    draw_band (layout, sheet, &g_array_index (sheet->bands, Band, i), pfo_rect_take_top (&column, pitch), first, last);
}

static GArray *
list_bands (const PfoSourceListing *listing, guint n_slots, gboolean is_split)
{
  g_autoptr (GArray) slots = pfo_source_listing_excerpt (listing, n_slots);
  GArray *bands = g_array_new (FALSE, FALSE, sizeof (Band));

  for (guint i = 0; i < slots->len; i++)
    {
      PfoListingSlot slot = g_array_index (slots, PfoListingSlot, i);
      const PfoListingRow *row = pfo_listing_row (listing, slot.row);
      Band band = { slot, { row->cells[0].is_present, row->cells[1].is_present } };

      if (!is_split && slot.count == 0 && band.shows[0] && band.shows[1]
          && (row->cells[0].edit > PFO_EDIT_SAME || row->kind == PFO_LISTING_INSTRUCTION))
        {
          g_array_append_vals (bands, &(Band){ slot, { TRUE, FALSE } }, 1);
          band.shows[0] = FALSE;
        }
      g_array_append_val (bands, band);
    }
  return bands;
}

/* As much as fits. Free its bands. */
static Sheet
plan (const PfoLayout *layout, gboolean is_split)
{
  const PfoSourceListing *listing = layout->spec->listing;
  guint most =
      (guint) CLAMP (floor ((layout->area.height / layout->em - HEAD_HEIGHT) / ROW_HEIGHT + 0.01), 1, 4 * NATURAL_ROWS);
  Sheet sheet = { list_bands (listing, most, is_split), .is_split = is_split };

  for (guint n_slots = most - 1; sheet.bands->len > most && n_slots > 0; n_slots--)
    {
      g_array_unref (sheet.bands);
      sheet.bands = list_bands (listing, n_slots, is_split);
    }
  for (guint side = 0; side < listing->n_sides; side++)
    sheet.gutters[side] = measure_gutter (layout, sheet.bands, side);
  return sheet;
}

/* The scale of type at which the line in focus, and those that were edited, would show whole. */
static double
find_fit (const PfoLayout *layout, gboolean is_split)
{
  const PfoSourceListing *listing = layout->spec->listing;
  Sheet sheet = plan (layout, is_split);
  double widest = 0;

  for (guint i = 0; i < sheet.bands->len; i++)
    for (guint side = 0; side < listing->n_sides; side++)
      {
        const PfoListingSlot *slot = &g_array_index (sheet.bands, Band, i).slot;
        const PfoListingCell *cell = &pfo_listing_row (listing, slot->row)->cells[side];
        double others = !is_split && listing->n_sides == 2 ? get_width (layout, &sheet, !side) : 0;

        if (slot->count == 0 && (slot->row == listing->focus || cell->edit > PFO_EDIT_SAME) && cell->text != NULL
            && strlen (cell->text) > sheet.gutters[side].indent)
          widest =
              fmax (widest, others + get_width (layout, &sheet, side) + 2 * layout->em
                                + pfo_scene_measure (layout->scene, cell->text + sheet.gutters[side].indent, CODE ()));
      }
  g_array_unref (sheet.bands);
  /* Sizes go in steps, as each loads a font. */
  return widest > 0 ? fmin (floor (20 * layout->area.width / (is_split ? 2 : 1) / widest) / 20, 1) : 1;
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
  double em = layout->em, size = layout->scene->theme.font_size;

  if (layout->area.height < (HEAD_HEIGHT + ROW_HEIGHT) * em)
    return;

  /* Type that already gives room for all the rows is small enough. */
  double least =
      CLAMP (ceil (20 * layout->area.height / em / (HEAD_HEIGHT + NATURAL_ROWS * ROW_HEIGHT)) / 20, LEAST_SHRINK, 1);
  gboolean is_split = !has_one_text (listing) && find_fit (layout, TRUE) >= fmax (least, LEAST_SPLIT_SHRINK);
  double shrink = fmax (find_fit (layout, is_split), least);

  layout->em *= shrink;
  layout->scene->theme.font_size *= shrink;

  Sheet sheet = plan (layout, is_split);
  PfoRect area = layout->area;

  if (listing->n_sides == 2 && has_one_text (listing))
    sheet.gutters[0].number = 0;
  if (is_split)
    {
      draw_column (layout, &sheet, pfo_rect_take_left (&area, (area.width - layout->em) / 2), 0, 0);
      pfo_rect_take_left (&area, layout->em);
    }
  draw_column (layout, &sheet, area, is_split, listing->n_sides - 1);
  g_array_unref (sheet.bands);
  layout->em = em;
  layout->scene->theme.font_size = size;
}

const PfoLayoutKind pfo_source_layout = { measure, draw };

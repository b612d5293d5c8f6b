#include "chart/pfo-layout.h"

#include <glib/gi18n.h>

#define FOOTER_HEIGHT 1.4
#define FOLDED_LABEL_WIDTH 9
#define FILLING_GROWTH 2.6
#define LABEL_GAP 0.8
#define MAX_LABEL_PART 0.36
#define MAX_LONE_LABEL_PART 0.46 /* beside a single series */
#define MAX_MEASURED_LABELS 200

gboolean
pfo_layout_is_selected (const PfoLayout *layout, const char *key)
{
  return key != NULL && g_strcmp0 (key, layout->state->selected_key) == 0;
}

PfoColor
pfo_layout_item_color (const PfoLayout *layout, guint32 item)
{
  return pfo_theme_paint (&layout->scene->theme, pfo_chart_spec_get_paint (layout->spec, item));
}

PfoColor
pfo_layout_placed_color (const PfoLayout *layout, guint32 item, guint n_places)
{
  return n_places <= PFO_DISTINCT_COLORS ? pfo_layout_item_color (layout, item)
                                         : pfo_theme_get_crowd_color (&layout->scene->theme);
}

double
pfo_layout_measure_figures (const PfoLayout *layout, guint n_rows, PfoTextStyle style)
{
  double widest = 0;

  for (guint32 i = 0; i < layout->spec->items->len; i++)
    if (pfo_layout_item (layout, i)->row < n_rows && !pfo_layout_item (layout, i)->is_sample)
      {
        g_autofree char *text = pfo_chart_spec_dup_text (layout->spec, i);

        widest = fmax (widest, pfo_scene_measure (layout->scene, text, style));
      }
  return widest;
}

void
pfo_layout_add_whisker (const PfoLayout *layout, double from, double to, double y, double cap, PfoColor color)
{
  double width = 1.4 * pfo_scene_hairline (layout->scene);

  pfo_scene_add_line (layout->scene, from, y, to, y, color, width);
  pfo_scene_add_line (layout->scene, from, y - cap / 2, from, y + cap / 2, color, width);
  pfo_scene_add_line (layout->scene, to, y - cap / 2, to, y + cap / 2, color, width);
}

gboolean
pfo_layout_add_whole_text (const PfoLayout *layout, const char *text, PfoTextStyle style, double x, double y,
                           double room)
{
  if (pfo_scene_measure (layout->scene, text, style) > room + 0.01)
    return FALSE;
  pfo_scene_add_text (layout->scene, text, style, x, y, room);
  return TRUE;
}

const char *
pfo_layout_fit_part (const PfoLayout *layout, const char *name, PfoTextStyle style, double room)
{
  while (strstr (name, "::") != NULL && pfo_scene_measure (layout->scene, name, style) > room)
    name = strstr (name, "::") + strlen ("::");
  return name;
}

/* What stands at the right of the footer, or NULL. */
static const char *
get_footnote (const PfoLayout *layout, const PfoRows *rows)
{
  return rows->has_axis ? layout->spec->value_label : rows->remark;
}

static double
axis_height (const PfoLayout *layout, const PfoRows *rows)
{
  return ((rows->has_axis ? PFO_AXIS_HEIGHT : 0) + (get_footnote (layout, rows) != NULL ? FOOTER_HEIGHT : 0))
         * layout->em;
}

double
pfo_rows_measure (const PfoLayout *layout, const PfoRows *rows, double row_height)
{
  return layout->spec->rows->len * row_height * layout->em + axis_height (layout, rows)
         + (layout->spec->n_omitted > 0 ? FOOTER_HEIGHT * layout->em : 0);
}

guint
pfo_rows_count_fitting (const PfoLayout *layout, const PfoRows *rows)
{
  double count = (layout->area.height - axis_height (layout, rows)) / (rows->min_height * layout->em) + 0.01;

  return (guint) fmin (fmax (count, 0), G_MAXINT);
}

double
pfo_rows_measure_labels (const PfoLayout *layout)
{
  /* A waterfall's totals are bold, and it may add a row of its own. */
  PfoTextStyle style = { .is_bold = layout->spec->kind == PFO_CHART_WATERFALL };
  double part = layout->spec->series->len > 1 ? MAX_LABEL_PART : MAX_LONE_LABEL_PART;
  double widest = style.is_bold ? FOLDED_LABEL_WIDTH * layout->em : 0;

  for (guint i = 0; i < MIN (layout->spec->rows->len, MAX_MEASURED_LABELS); i++)
    widest = fmax (widest, pfo_scene_measure (layout->scene, pfo_layout_row (layout, i)->label, style));
  return fmin (widest + (LABEL_GAP + 0.3) * layout->em, part * layout->area.width);
}

static void
draw_footer (const PfoLayout *layout, const PfoRows *rows, guint n_hidden)
{
  PfoTextStyle style = { .scale = PFO_AXIS_TEXT_SCALE, .is_dim = TRUE, .align = PFO_ALIGN_END };
  double y = rows->plot.y + rows->plot.height + (rows->has_axis ? PFO_AXIS_HEIGHT : 0) * layout->em;
  double right = rows->plot.x + rows->plot.width, used;

  y += FOOTER_HEIGHT * layout->em / 2;
  if (y + layout->em / 2 > rows->bounds.y + rows->bounds.height)
    return;
  used = pfo_scene_add_text (layout->scene, get_footnote (layout, rows), style, right, y, rows->plot.width);
  if (n_hidden > 0)
    {
      g_autofree char *text = g_strdup_printf (ngettext ("%u more row", "%u more rows", n_hidden), n_hidden);

      style.align = PFO_ALIGN_START;
      pfo_scene_add_text (layout->scene, text, style, rows->bounds.x, y, rows->bounds.width - used - layout->em);
    }
}

void
pfo_rows_place (PfoLayout *layout, PfoRows *rows, guint n_rows)
{
  rows->bounds = layout->area;
  if ((n_rows > pfo_rows_count_fitting (layout, rows) || layout->spec->n_omitted > 0)
      && get_footnote (layout, rows) == NULL)
    pfo_rect_take_bottom (&layout->area, FOOTER_HEIGHT * layout->em);
  rows->n_shown = MIN (n_rows, pfo_rows_count_fitting (layout, rows));
  rows->plot = layout->area;
  pfo_rect_take_bottom (&rows->plot, axis_height (layout, rows));
  rows->height = fmin (rows->plot.height / MAX (rows->n_shown, 1),
                       (layout->state->fills ? FILLING_GROWTH : 1) * rows->max_height * layout->em);
  rows->plot.height = rows->height * rows->n_shown;
  rows->labels = pfo_rect_take_left (&rows->plot, pfo_rows_measure_labels (layout));
  draw_footer (layout, rows, n_rows - rows->n_shown + layout->spec->n_omitted);
}

PfoRect
pfo_rows_get_band (const PfoRows *rows, guint place)
{
  return (PfoRect){ rows->plot.x, rows->plot.y + place * rows->height, rows->plot.width, rows->height };
}

void
pfo_rows_draw_label (const PfoLayout *layout, const PfoRows *rows, guint place, const PfoChartRow *row,
                     gboolean is_bold)
{
  PfoScene *scene = layout->scene;
  PfoRect band = pfo_rows_get_band (rows, place);
  PfoRect label = { rows->labels.x, band.y, rows->labels.width, band.height };
  double room = label.width - LABEL_GAP * layout->em;
  PfoTextStyle style = { .scale = fmin (1, band.height / (PFO_TEXT_HEIGHT * layout->em)),
                         .is_bold = is_bold,
                         .align = PFO_ALIGN_END };

  if (pfo_layout_is_selected (layout, row->key))
    {
      PfoColor tint = scene->theme.accent;

      tint.alpha = 0.16F;
      pfo_scene_add_box (scene, (PfoRect){ label.x, band.y, label.width + band.width, band.height }, tint,
                         0.3 * layout->em);
    }
  pfo_scene_add_symbol (scene, row->label, row->symbol, style, label.x + room, pfo_rect_middle (band), room);
  pfo_scene_add_label_region (scene, label, row->key, row->symbol != NULL ? row->symbol : row->label);
}

void
pfo_rows_draw_labels (const PfoLayout *layout, const PfoRows *rows)
{
  for (guint i = 0; i < rows->n_shown; i++)
    pfo_rows_draw_label (layout, rows, i, pfo_layout_row (layout, i), FALSE);
}

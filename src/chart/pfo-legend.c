/* The names of a chart's series, each beside its colour. */
#include "chart/pfo-layout.h"

#include <glib/gi18n.h>

/* In font sizes. */
#define LINE_HEIGHT 1.5
#define SWATCH_WIDTH 1.3
#define ENTRY_GAP 1.2
#define MAX_NAME_WIDTH 18
#define MORE_WIDTH 6
#define BOTTOM_GAP 0.4

#define MAX_LINES 3

static const PfoTextStyle name_style = { .scale = PFO_SMALL_TEXT };

static void
draw_entry (const PfoLayout *layout, const PfoChartSeries *series, PfoRect rect)
{
  PfoScene *scene = layout->scene;
  double em = layout->em, y = pfo_rect_middle (rect);
  PfoRect swatch = { rect.x, y - 0.42 * em, 0.85 * em, 0.85 * em };

  if (series->is_reference)
    pfo_scene_add_line (scene, rect.x, y, rect.x + em, y, pfo_theme_paint (&scene->theme, series->paint),
                        1.5 * pfo_scene_hairline (scene))
        ->is_dashed = TRUE;
  else
    pfo_scene_add_painted (scene, swatch, series->paint, 0.2 * em);
  pfo_scene_add_text (scene, series->name, name_style, rect.x + SWATCH_WIDTH * em, y, rect.width - SWATCH_WIDTH * em);
  if (series->key != NULL)
    pfo_scene_add_label_region (scene, rect, series->key, series->name);
}

static void
draw_remainder (const PfoLayout *layout, guint count, PfoRect rect)
{
  g_autofree char *text = g_strdup_printf (ngettext ("and %u more", "and %u more", count), count);

  pfo_scene_add_text (layout->scene, text, PFO_TEXT (.scale = PFO_SMALL_TEXT, .is_dim = TRUE), rect.x,
                      pfo_rect_middle (rect), layout->area.x + layout->area.width - rect.x);
}

static guint
count_named (const PfoLayout *layout)
{
  guint count = 0;

  for (guint i = 0; i < layout->spec->series->len; i++)
    count += pfo_layout_series (layout, i)->name != NULL;
  return count;
}

/* Returns the height. */
static double
flow (const PfoLayout *layout, gboolean draw)
{
  PfoRect area = layout->area;
  double em = layout->em, x = 0;
  guint n_left = count_named (layout), line = 0;
  guint max_lines = (guint) fmin (MAX_LINES, fmax (area.height / (4 * LINE_HEIGHT * em), 1));

  if (area.height < 4 * em)
    return 0;
  for (guint i = 0; i < layout->spec->series->len; i++)
    {
      const PfoChartSeries *series = pfo_layout_series (layout, i);

      if (series->name == NULL)
        continue;

      double name = fmin (pfo_scene_measure (layout->scene, series->name, name_style), MAX_NAME_WIDTH * em);
      double width = fmin (name + SWATCH_WIDTH * em, area.width);

      if (x > 0 && x + width > area.width && line + 1 < max_lines)
        {
          line++;
          x = 0;
        }

      PfoRect rect = { area.x + x, area.y + line * LINE_HEIGHT * em, width, LINE_HEIGHT * em };

      if (x > 0 && line + 1 == max_lines && x + width + (n_left > 1 ? MORE_WIDTH * em : 0) > area.width)
        {
          if (draw)
            draw_remainder (layout, n_left, rect);
          break;
        }
      if (draw)
        draw_entry (layout, series, rect);
      x += width + ENTRY_GAP * em;
      n_left--;
    }
  return x > 0 ? ((line + 1) * LINE_HEIGHT + BOTTOM_GAP) * em : 0;
}

double
pfo_legend_measure (const PfoLayout *layout)
{
  return flow (layout, FALSE);
}

void
pfo_legend_draw (PfoLayout *layout)
{
  pfo_rect_take_top (&layout->area, flow (layout, TRUE));
}

void
pfo_legend_draw_changes (const PfoLayout *layout, PfoRect strip)
{
  PfoScene *scene = layout->scene;
  PfoTextStyle style = { .scale = PFO_SMALL_TEXT };
  g_autofree char *less = pfo_flame_dup_less_label (layout->spec);
  double em = layout->em, y = strip.y + 0.75 * em;

  if (strip.width < 16 * em)
    return;

  double x = strip.x + pfo_scene_add_text (scene, less, style, strip.x, y, strip.width - 12 * em) + em / 2;

  for (int step = -2; step <= 2; step++)
    pfo_scene_add_box (scene, (PfoRect){ x + (step + 2) * em, y - 0.4 * em, em, 0.8 * em },
                       pfo_theme_change (&scene->theme, step / 2.0), 0);
  pfo_scene_add_text (scene, _ ("▲ more"), style, x + 5.5 * em, y, 6 * em);
}

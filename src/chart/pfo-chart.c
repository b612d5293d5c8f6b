#include "chart/pfo-chart.h"

#include <glib/gi18n.h>

#include "chart/pfo-layout.h"

/* In font sizes. */
#define TITLE_HEIGHT 2.0
#define EMPTY_HEIGHT 3.0

static const PfoLayoutKind *const kinds[] = {
  [PFO_CHART_BARS] = &pfo_bars_layout,           [PFO_CHART_STACKED] = &pfo_stacked_layout,
  [PFO_CHART_WATERFALL] = &pfo_waterfall_layout, [PFO_CHART_INTERVALS] = &pfo_intervals_layout,
  [PFO_CHART_LINES] = &pfo_lines_layout,         [PFO_CHART_HEAT_MAP] = &pfo_heat_map_layout,
  [PFO_CHART_FLAME] = &pfo_flame_layout,         [PFO_CHART_TIMELINE] = &pfo_timeline_layout,
  [PFO_CHART_TREEMAP] = &pfo_treemap_layout,     [PFO_CHART_SOURCE] = &pfo_source_layout,
  [PFO_CHART_HISTORY] = &pfo_history_layout,
};

static PfoLayout
begin_layout (PfoScene *scene, const PfoChartSpec *spec, const PfoChartState *state, PfoRect area)
{
  static const PfoChartState untouched = { 0 };

  return (PfoLayout){ scene, spec, state != NULL ? state : &untouched, area, scene->theme.font_size };
}

static double
title_height (const PfoLayout *layout)
{
  return layout->state->show_title && layout->spec->title != NULL ? TITLE_HEIGHT * layout->em : 0;
}

void
pfo_chart_layout_in (PfoScene *scene, const PfoChartSpec *spec, const PfoChartState *state, PfoRect area)
{
  PfoLayout layout = begin_layout (scene, spec, state, area);

  if (area.width < layout.em || area.height < title_height (&layout) + PFO_TEXT_HEIGHT * layout.em)
    return;
  if (pfo_rect_take_top (&layout.area, title_height (&layout)).height > 0)
    pfo_scene_add_text (scene, spec->title, PFO_TEXT (.is_bold = TRUE), area.x, area.y + 0.7 * layout.em, area.width);

  if (pfo_chart_spec_is_empty (spec))
    pfo_scene_add_text (scene, _ ("Nothing to show"), PFO_TEXT (.is_dim = TRUE, .align = PFO_ALIGN_CENTER),
                        area.x + area.width / 2, pfo_rect_middle (layout.area), area.width);
  else
    kinds[spec->kind]->draw (&layout);
}

PfoScene *
pfo_chart_layout (const PfoChartSpec *spec, const PfoChartState *state, const PfoTheme *theme, double width,
                  double height)
{
  PfoScene *scene = pfo_scene_new (theme, width, height);

  pfo_chart_layout_in (scene, spec, state, (PfoRect){ 0, 0, width, height });
  return scene;
}

double
pfo_chart_natural_height (const PfoChartSpec *spec, const PfoChartState *state, const PfoTheme *theme, double width)
{
  g_autoptr (PfoScene) scene = pfo_scene_new (theme, width, 0);
  PfoLayout layout = begin_layout (scene, spec, state, (PfoRect){ 0, 0, fmax (width, 1), INFINITY });
  double body = pfo_chart_spec_is_empty (spec) ? EMPTY_HEIGHT * layout.em : kinds[spec->kind]->measure (&layout);

  return ceil (title_height (&layout) + body);
}

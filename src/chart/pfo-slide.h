/* Lays out a slide, for the screen and for paper alike. */
#pragma once

#include "chart/pfo-chart.h"
#include "present/deck/pfo-deck.h"

#define PFO_SLIDE_RATIO (16.0 / 9.0)

/* What a request says of a chart: selection, search, zoom and direction. It borrows from the request. */
typedef struct
{
  PfoChartState chart;
  PfoFlameMatches *matches;
} PfoViewState;

/* `chart` may be NULL. */
void pfo_view_state_init (PfoViewState *state, const PfoRequest *request, const PfoChartSpec *chart);
void pfo_view_state_clear (PfoViewState *state);

/* A 16:9 scene with a background, whose type follows from `width`: of `theme`, only the font size is ignored. A NULL
 * `state` is that of the slide's request. `page`, such as "2 / 6", may be NULL. */
PfoScene *pfo_slide_layout (const PfoDeckSlide *slide, const PfoChartState *state, const PfoTheme *theme, double width,
                            const char *page);

/* A scene to draw over `slide`, with the tooltip of `region` near (x, y) in type that a room can read. */
PfoScene *pfo_slide_layout_tooltip (const PfoScene *slide, const PfoRegion *region, double x, double y);

/* One chart to stand alone, as high as it needs: with a title, the view's headline, warnings and caption. */
PfoScene *pfo_figure_layout (const PfoView *view, const PfoChartSpec *chart, const PfoTheme *theme, double width);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PfoViewState, pfo_view_state_clear)

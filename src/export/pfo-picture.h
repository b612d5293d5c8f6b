/* Charts as PNG and SVG, and decks as PDF. All are drawn on white. */
#pragma once

#include "present/deck/pfo-deck.h"

GBytes *pfo_chart_to_svg (const PfoView *view, const PfoChartSpec *chart);
GBytes *pfo_chart_to_png (const PfoView *view, const PfoChartSpec *chart, GError **error);

/* `deck` holds PfoDeckSlide. */
GBytes *pfo_deck_to_pdf (const GPtrArray *deck, const char *title, const PfoJob *job, GError **error);

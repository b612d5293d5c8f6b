/* The one chart widget. It has tooltips, takes arrow keys, and sets and follows the session's selection; a right click
 * gives the row menu, and a flame graph follows the search.
 *
 *   "activated" (const char *key)                 by a click or Enter, after the row was selected; in a treemap, on
 *                                                 the selected tile or on a step of the breadcrumb
 *   "zoomed" ()                                   by the user, in a flame graph
 *   "range-selected" (double start, double end)   by the user, in a timeline; start == end takes the range away
 */
#pragma once

#include "chart/pfo-chart.h"
#include "ui/pfo-pane.h"

#define PFO_TYPE_CHART_VIEW (pfo_chart_view_get_type ())
G_DECLARE_FINAL_TYPE (PfoChartView, pfo_chart_view, PFO, CHART_VIEW, GtkWidget)

GtkWidget *pfo_chart_view_new (PfoSession *session);

/* Shows chart number `index` of `view`. A NULL view, or an index that it lacks, empties the widget. */
void pfo_chart_view_set_view (PfoChartView *self, PfoView *view, guint index);

/* NULL while it is empty. */
const PfoChartSpec *pfo_chart_view_get_spec (PfoChartView *self);

/* By default the chart's natural height is only a wish. In a scrolled window, make it the minimum. */
void pfo_chart_view_set_full_height (PfoChartView *self, gboolean full_height);
void pfo_chart_view_set_show_title (PfoChartView *self, gboolean show_title);

/* Flame graphs. A `frame` of PFO_CHART_NONE is no zoom. */
void pfo_chart_view_set_inverted (PfoChartView *self, gboolean inverted);
void pfo_chart_view_set_zoom (PfoChartView *self, guint32 frame);
guint32 pfo_chart_view_get_zoom (PfoChartView *self);
/* NULL without a search. */
const PfoFlameMatches *pfo_chart_view_get_matches (PfoChartView *self);

/* Timelines: the range in force, in seconds. */
void pfo_chart_view_set_range (PfoChartView *self, double start, double end);

/* The geometry at the widget's present size, or NULL. Holds until the widget changes. */
const PfoScene *pfo_chart_view_get_scene (PfoChartView *self);

/* Does what a click on that region of the scene does. */
void pfo_chart_view_activate (PfoChartView *self, const PfoRegion *region);

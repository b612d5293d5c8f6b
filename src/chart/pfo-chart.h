/* Lays a chart spec out as a scene. */
#pragma once

#include "chart/pfo-scene.h"

/* The frames of a flame graph that a search finds. Finding them reads every frame, so keep this between layouts. */
typedef struct
{
  guint8 *is_match; /* parallel to the frames */
  guint32 n_matches;
  double share; /* percent of the run that is in or under a match, nested matches counted once */
} PfoFlameMatches;

/* What the user did to a chart. All zeros, or a NULL state, is the chart untouched. */
typedef struct
{
  const char *selected_key;
  gboolean show_title;
  gboolean fills;        /* rows grow to take all the height, as on a slide */
  gboolean omits_totals; /* a waterfall shows its steps alone, from zero */

  /* Flame graph */
  gboolean is_zoomed;
  guint32 zoom;         /* the frame that fills the width; its ancestors stay, dimmed, and a click on one zooms out */
  gboolean is_inverted; /* roots at the top */
  const PfoFlameMatches *matches;
  gboolean marks_focus; /* outline the frame that the headline names */

  /* Timeline: the range in force or being dragged, where start < end */
  double range_start, range_end;
} PfoChartState;

/* Cheap enough to call on every resize: a flame graph lays out only what is a pixel wide. */
PfoScene *pfo_chart_layout (const PfoChartSpec *spec, const PfoChartState *state, const PfoTheme *theme, double width,
                            double height);

/* The same, into part of a scene. */
void pfo_chart_layout_in (PfoScene *scene, const PfoChartSpec *spec, const PfoChartState *state, PfoRect area);

/* The height at which nothing is left out or cramped. Any height works. */
double pfo_chart_natural_height (const PfoChartSpec *spec, const PfoChartState *state, const PfoTheme *theme,
                                 double width);

/* Finds `text` in the frames' names and modules, ignoring case. An empty text gives NULL. */
PfoFlameMatches *pfo_flame_search (const PfoChartSpec *spec, const char *text);
void pfo_flame_matches_free (PfoFlameMatches *matches);

/* A frame's total cost, in percent of the run. */
double pfo_flame_get_share (const PfoChartSpec *spec, guint32 frame);

/* The legend's words for the faster end of a differential graph's colours. */
char *pfo_flame_dup_less_label (const PfoChartSpec *spec);

/* A frame's own colour, before any search or zoom. */
PfoColor pfo_flame_get_color (const PfoChartSpec *spec, guint32 frame, const PfoTheme *theme);

/* The path from a root down to `frame`, as a request's `zoom` holds it: the form in which a zoom outlives its spec. */
char *pfo_flame_dup_zoom (const PfoChartSpec *spec, guint32 frame);

/* The deepest frame along that path, or PFO_CHART_NONE. `zoom` may be NULL. */
guint32 pfo_flame_find_zoom (const PfoChartSpec *spec, const char *zoom);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoFlameMatches, pfo_flame_matches_free)

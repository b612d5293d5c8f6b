/* Between pfo-chart-view.c, which lays a chart out and draws it, and pfo-chart-input.c, which takes pointer and keys.
 */
#pragma once

#include "ui/chart/pfo-chart-view.h"

struct _PfoChartView
{
  GtkWidget parent_instance;

  PfoSession *session;
  PfoView *view;
  const PfoChartSpec *spec; /* the view's */
  PfoChartState state;
  char *selected_key;
  PfoFlameMatches *matches;
  char *searched; /* what `matches` are of */
  gboolean matches_stale;
  gboolean full_height;

  PfoScene *scene;
  GskRenderNode *drawing; /* of the scene, within `drawn`; kept so that hovering redraws one region */
  graphene_rect_t drawn;
  GSignalGroup *scrolling; /* on the enclosing viewport's adjustment */

  /* Regions of the scene. The cursor is the keyboard's, and outlives a layout by its element. */
  const PfoRegion *hovered, *cursor;
  guint32 cursor_element;
  gboolean dragging;
};

static inline gboolean
pfo_chart_view_is_kind (const PfoChartView *self, PfoChartKind kind)
{
  return self->spec && self->spec->kind == kind;
}

void pfo_chart_view_init_input (PfoChartView *self);
gboolean pfo_chart_view_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip);

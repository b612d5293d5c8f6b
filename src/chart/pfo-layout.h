/* What the layouts of all kinds of chart share. Private to this layer. */
#pragma once

#include "chart/pfo-axis.h"
#include "chart/pfo-chart.h"

typedef struct
{
  PfoScene *scene;
  const PfoChartSpec *spec;
  const PfoChartState *state; /* never NULL */
  PfoRect area;               /* what is still free; infinitely high when only the height is asked for */
  double em;                  /* the font size */
} PfoLayout;

/* A kind of chart. `measure` gives the natural height of what `draw` lays out, and adds nothing to the scene. */
typedef struct
{
  double (*measure) (const PfoLayout *layout);
  void (*draw) (PfoLayout *layout);
} PfoLayoutKind;

extern const PfoLayoutKind pfo_bars_layout, pfo_stacked_layout, pfo_waterfall_layout, pfo_intervals_layout,
    pfo_lines_layout, pfo_heat_map_layout, pfo_flame_layout, pfo_timeline_layout;

#define pfo_layout_item(layout, i) (&g_array_index ((layout)->spec->items, PfoChartItem, (i)))
#define pfo_layout_row(layout, i) (&g_array_index ((layout)->spec->rows, PfoChartRow, (i)))
#define pfo_layout_series(layout, i) (&g_array_index ((layout)->spec->series, PfoChartSeries, (i)))

/* The scale of figures beside marks, and of legends. */
#define PFO_SMALL_TEXT 0.9

gboolean pfo_layout_is_selected (const PfoLayout *layout, const char *key);
PfoColor pfo_layout_item_color (const PfoLayout *layout, guint32 item);

/* The widest printed figure among the items of the first `n_rows` rows. */
double pfo_layout_measure_figures (const PfoLayout *layout, guint n_rows, PfoTextStyle style);

/* A line with a cap at each end, from `from` to `to`. */
void pfo_layout_add_whisker (const PfoLayout *layout, double from, double to, double y, double cap, PfoColor color);

/* The legend of the named series, along the top of the area. */
double pfo_legend_measure (const PfoLayout *layout);
void pfo_legend_draw (PfoLayout *layout);

/* Rows with their labels on the left, and a line for those that do not fit. Heights are in font sizes. */
typedef struct
{
  double min_height, max_height; /* of a row */
  gboolean has_axis;

  /* Set by pfo_rows_place(). */
  guint n_shown;
  double height; /* in pixels */
  PfoRect labels, plot;
  PfoRect bounds; /* with the axis */
} PfoRows;

double pfo_rows_measure (const PfoLayout *layout, const PfoRows *rows, double row_height);
guint pfo_rows_count_fitting (const PfoLayout *layout, const PfoRows *rows);
double pfo_rows_measure_labels (const PfoLayout *layout);

/* Divides the area among `n_rows`, of which it shows those that fit. */
void pfo_rows_place (PfoLayout *layout, PfoRows *rows, guint n_rows);
PfoRect pfo_rows_get_band (const PfoRows *rows, guint place);

/* Draws a label, behind it the mark of a selection, and makes the whole row answer the pointer. */
void pfo_rows_draw_label (const PfoLayout *layout, const PfoRows *rows, guint place, const PfoChartRow *row,
                          gboolean is_bold);
void pfo_rows_draw_labels (const PfoLayout *layout, const PfoRows *rows);

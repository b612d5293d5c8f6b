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
    pfo_lines_layout, pfo_heat_map_layout, pfo_flame_layout, pfo_timeline_layout, pfo_treemap_layout, pfo_source_layout,
    pfo_history_layout;

#define pfo_layout_item(layout, i) (&g_array_index ((layout)->spec->items, PfoChartItem, (i)))
#define pfo_layout_frame(layout, i) (&g_array_index ((layout)->spec->frames, PfoFlameFrame, (i)))
#define pfo_layout_row(layout, i) (&g_array_index ((layout)->spec->rows, PfoChartRow, (i)))
#define pfo_layout_series(layout, i) (&g_array_index ((layout)->spec->series, PfoChartSeries, (i)))

/* The scale of figures beside marks, and of legends. */
#define PFO_SMALL_TEXT 0.9

gboolean pfo_layout_is_selected (const PfoLayout *layout, const char *key);
PfoColor pfo_layout_item_color (const PfoLayout *layout, guint32 item);
/* Of one of `n_places` items that their place tells apart. Too many colours would be only noise, so these share one. */
PfoColor pfo_layout_placed_color (const PfoLayout *layout, guint32 item, guint n_places);

/* The widest printed figure among the items of the first `n_rows` rows. */
double pfo_layout_measure_figures (const PfoLayout *layout, guint n_rows, PfoTextStyle style);

/* A line with a cap at each end, from `from` to `to`. */
void pfo_layout_add_whisker (const PfoLayout *layout, double from, double to, double y, double cap, PfoColor color);

/* For a figure that a cut would falsify: draws all of `text` or nothing, and says which. */
gboolean pfo_layout_add_whole_text (const PfoLayout *layout, const char *text, PfoTextStyle style, double x, double y,
                                    double room);

/* The end of a part's name, without as many outer namespaces as must go for it to fit. */
const char *pfo_layout_fit_part (const PfoLayout *layout, const char *name, PfoTextStyle style, double room);

/* Names columns of width `pitch` along `strip`: the series or, `of_rows`, the rows. Where not all names fit they lose
 * the start that they share, and then stand at intervals. `corner` gets the words that say so. */
#define PFO_COLUMN_NAMES_HEIGHT 1.6
void pfo_column_names_draw (const PfoLayout *layout, gboolean of_rows, PfoRect strip, double pitch, PfoRect corner);

/* Rows that stand upright, side by side, as more of them fit across than down. */
typedef struct
{
  PfoRect plot;
  double pitch;
} PfoUpright;

/* Whether the rows are so many that they always stand upright; their natural height is then PFO_UPRIGHT_HEIGHT. */
#define PFO_UPRIGHT_HEIGHT 17
gboolean pfo_upright_is_natural (const PfoLayout *layout);
/* Where the rows are better upright, `n_fitting` being those that fit otherwise, names them and returns TRUE. */
gboolean pfo_upright_place (PfoLayout *layout, guint n_fitting, PfoUpright *upright);
PfoRect pfo_upright_get_band (const PfoUpright *upright, guint row);

/* Bars of many runs: a dot for each run on the bar of its row. */
double pfo_dots_measure (const PfoLayout *layout);
void pfo_dots_draw (PfoLayout *layout);

/* The items that are the least and the most of a row; PFO_CHART_NONE where it has no figure. */
typedef struct
{
  guint32 least, most;
  guint n_figures;
} PfoRowRange;

PfoRowRange *pfo_layout_find_ranges (const PfoLayout *layout, guint n_rows);
/* "1.2 s to 1.9 s" */
char *pfo_layout_dup_range (const PfoLayout *layout, const PfoRowRange *range);

/* The scale of a differential chart's colours, from the left of `strip`. */
void pfo_legend_draw_changes (const PfoLayout *layout, PfoRect strip);

/* The legend of the named series, along the top of the area. */
double pfo_legend_measure (const PfoLayout *layout);
void pfo_legend_draw (PfoLayout *layout);

/* Rows with their labels on the left, and a line for those that do not fit. Heights are in font sizes. */
typedef struct
{
  double min_height, max_height; /* of a row */
  gboolean has_axis;
  const char *remark; /* stands below rows that have no axis; optional */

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

/* What a chart says, with no geometry and no actual colours. Views make specs; the chart layer lays them out. */
#pragma once

#include <glib.h>
#include <math.h>

#include "present/deck/pfo-deck-role.h"

typedef struct PfoSourceListing PfoSourceListing;

#define PFO_CHART_NONE G_MAXUINT32

/* So many colours can be told apart. Later ones are shades of them, on which no chart may rely. */
#define PFO_DISTINCT_COLORS 12
/* The same for modules, namespaces, folders and categories. */
#define PFO_DISTINCT_PARTS 8
#define PFO_N_VARIANTS 5

typedef enum
{
  PFO_PAINT_DEFAULT,  /* that of the item's series, else the accent */
  PFO_PAINT_RUN,      /* index: the study run's colour */
  PFO_PAINT_MODULE,   /* from pfo_module_paint(); also a namespace or a folder, by its rank */
  PFO_PAINT_CATEGORY, /* index: the category's number */
  PFO_PAINT_SLOWER,
  PFO_PAINT_FASTER,
  PFO_PAINT_NEUTRAL, /* grey: without a name, within noise, the ideal line, waiting */
  PFO_PAINT_OTHERS,  /* a paler grey: the parts that are too small for a colour */
  PFO_PAINT_ABSENT,  /* hatched: not listed, pruned */
} PfoPaintKind;

/* What a colour stands for. The theme turns it into a colour. */
typedef struct
{
  guint16 kind; /* PfoPaintKind */
  guint16 index;
} PfoPaint;

#define PFO_PAINT(kind, index) ((PfoPaint){ PFO_PAINT_##kind, (guint16) (index) })

/* Each kind names the fields of PfoChartItem that it reads. Rows are drawn in order, and those that do not fit are
 * left out with a line that says so: put the weightiest first, and give about 20. */
typedef enum
{
  PFO_CHART_BARS,      /* row, series, value: horizontal bars, one for each series in a row */
  PFO_CHART_STACKED,   /* row, series, value: one bar for each row (a run), cut into series (modules) */
  PFO_CHART_WATERFALL, /* row, value, is_total: one item for each row; a step goes on from the level before it */
  PFO_CHART_INTERVALS, /* row, series, value, low, high; items with is_sample are single repeats, drawn as small dots */
  PFO_CHART_LINES,     /* series, x, value, low, high: in order of x within a series; no rows */
  PFO_CHART_HEAT_MAP,  /* row, series (the column), value: an efficiency in percent, hotter as it falls */
  PFO_CHART_FLAME,     /* frames, not items */
  PFO_CHART_TIMELINE,  /* row, x to x_end in seconds, value: the part of the lane's height that is filled, 0 to 1 */
  PFO_CHART_TREEMAP,   /* frames, each with the area of its width; the rows are the breadcrumb that leads to them */
  PFO_CHART_SOURCE,    /* a listing, not items */
  PFO_CHART_HISTORY,   /* first the steps: is_total, row, text. Then row by row (a run), series and value; the last item
                          of   each row has its tooltip */
} PfoChartKind;

typedef enum
{
  PFO_CHART_UNIT_PLAIN,
  PFO_CHART_UNIT_PERCENT, /* 0 to 100 */
  PFO_CHART_UNIT_SECONDS,
  PFO_CHART_UNIT_COUNT,
  PFO_CHART_UNIT_FACTOR, /* 3.2× */
} PfoChartUnit;

/* The strings of all these structures are copied when they are added. Any of them may be NULL. */
typedef struct
{
  const char *name;
  const char *key; /* the table row that a click on one of its items selects, where the item has no key */
  PfoPaint paint;
  gboolean is_reference; /* a dashed line without points: the ideal, a fit */
} PfoChartSeries;

typedef struct
{
  const char *label;  /* already shortened by meaning; the layout cuts it to fit */
  const char *key;    /* the table row that a click selects */
  guint32 table_row;  /* its number, for the view that fills the spec; PFO_CHART_NONE unless that sets it */
  const char *symbol; /* the whole name that the label shortens, for a layout to shorten further; or NULL */
} PfoChartRow;

typedef struct
{
  guint32 row;
  guint32 series;
  double value;     /* NAN is absent: only `text` is drawn */
  double low, high; /* an interval, drawn where low < high */
  double x, x_end;
  const char *text;    /* the figure as printed; by default `value` in the chart's unit */
  const char *tooltip; /* plain lines, the first a heading; by default the row, the series and the figure */
  const char *key;     /* by default the row's, else the series' */
  PfoPaint paint;      /* a waterfall step is by default slower or faster, by its sign */
  guint is_total : 1;
  guint is_sample : 1;
} PfoChartItem;

/* A node of a flame graph or a treemap. There may be a million, so its tooltip is composed on demand. */
typedef struct
{
  const char *label;  /* short */
  const char *name;   /* whole, for tooltips and search; by default the label */
  const char *module; /* for tooltips */
  const char *key;    /* the function's row key */
  double width;    /* at least the sum of its children's; a differential graph must leave room for both runs' paths */
  double value;    /* total cost in the chart's unit; NAN where the run lacks the path */
  double baseline; /* differential only: the same in the baseline; NAN where that lacks the path */
  guint32 parent;  /* an earlier frame, or PFO_CHART_NONE for a root; siblings are drawn in the order added */
  PfoPaint paint;  /* a differential graph ignores any but PFO_PAINT_ABSENT */

  guint8 is_inlined : 1; /* it has no frame of its own on the stack */
  guint8 is_part : 1;    /* a module, a namespace or the like, whose name is no symbol */
  guint8 is_added : 1;   /* the baseline makes the same calls without this frame, and its figure is theirs */
  guint8 is_removed : 1; /* likewise the run */
  guint8 is_noise : 1;   /* its change is within noise, and gets no colour */
  guint8 is_moved : 1;   /* with `is_noise`: the reason is that the other run has that cost elsewhere */

  /* Set by pfo_chart_spec_finish(). */
  guint8 variant; /* of its colour, unlike those of its parent and of the sibling before it */
  guint32 first_child, next_sibling, depth;
  float widest_after; /* of the later siblings: lets a layout stop where all the rest is thinner than a pixel */
  float width_after;  /* their sum */
  double start;       /* from the left edge of the whole graph, in the unit of `width` */
} PfoFlameFrame;

typedef struct
{
  PfoChartKind kind;
  const char *title;
  PfoChartUnit unit;       /* of `value` */
  const char *conclusion;  /* what it shows in a sentence, where the view's headline is about something else */
  PfoDeckPart deck_part;   /* that it can play with its conclusion, beside the first chart of its view */
  const char *explanation; /* how to read it; stands in for the view's headline where that is about something else */
  double time_step;        /* seconds show no finer digit */
  const char *value_label; /* names the value axis; optional */
  GArray *series;          /* PfoChartSeries; with a flame graph or a timeline, only the legend */
  GArray *rows;            /* PfoChartRow */
  guint n_omitted;         /* rows that the view left out, which the chart counts with those that do not fit */
  GArray *items;           /* PfoChartItem */
  gboolean shows_totals;   /* each row is a whole run */

  /* Lines */
  const char *x_label;
  gboolean log_x, log_y; /* base 2, for worker counts and speed-ups */

  /* Flame graph and treemap */
  GArray *frames; /* PfoFlameFrame */
  gboolean is_differential;
  const char *run_name;            /* the run that is drawn; a timeline has it too */
  const char *baseline_name;       /* for a differential graph's tooltips and legend */
  double total_width, total_value; /* of the roots; set by pfo_chart_spec_finish(), as is max_depth */
  guint32 max_depth;
  gboolean has_inlined;
  gboolean has_focus;
  guint32 focus; /* the frame or step that the headline names, which stays in sight where not all frames fit */

  const PfoSourceListing *listing; /* of a source chart; its view keeps it */

  /*< private >*/
  GStringChunk *strings;
} PfoChartSpec;

PfoChartSpec *pfo_chart_spec_new (PfoChartKind kind, const char *title, PfoChartUnit unit);
void pfo_chart_spec_free (PfoChartSpec *spec);

/* A copy that lives as long as the spec, for value_label and the like. NULL gives NULL. */
const char *pfo_chart_spec_intern (PfoChartSpec *spec, const char *text);

/* Each returns the new element's index. Fields left zero have their defaults:
 *   pfo_chart_spec_add_item (spec, &(PfoChartItem){ .row = r, .series = s, .value = 4.2 }); */
guint32 pfo_chart_spec_add_series (PfoChartSpec *spec, const PfoChartSeries *series);
guint32 pfo_chart_spec_add_row (PfoChartSpec *spec, const char *label, const char *key);
guint32 pfo_chart_spec_add_item (PfoChartSpec *spec, const PfoChartItem *item);

/* Unlike the others this does not copy strings, which a million frames share: intern each function's once. */
guint32 pfo_chart_spec_add_frame (PfoChartSpec *spec, const PfoFlameFrame *frame);

/* Links and places the frames of a flame graph or a treemap. Other kinds do not need it. */
void pfo_chart_spec_finish (PfoChartSpec *spec);

gboolean pfo_chart_spec_has_frames (const PfoChartSpec *spec);
gboolean pfo_chart_spec_is_empty (const PfoChartSpec *spec);

/* An element is an item or, in a flame graph, a frame. These apply the defaults; the key may be NULL. */
const char *pfo_chart_spec_get_key (const PfoChartSpec *spec, guint32 element);
char *pfo_chart_spec_dup_tooltip (const PfoChartSpec *spec, guint32 element);
char *pfo_chart_spec_dup_text (const PfoChartSpec *spec, guint32 item);
PfoPaint pfo_chart_spec_get_paint (const PfoChartSpec *spec, guint32 item);

/* The kind, the title and the first few figures in words: the accessible description. */
char *pfo_chart_spec_describe (const PfoChartSpec *spec);

/* A figure with its unit, in the locale's digits. */
char *pfo_chart_format (PfoChartUnit unit, double value);

/* The same, no finer than the reports can tell. */
char *pfo_chart_spec_dup_figure (const PfoChartSpec *spec, double value);
/* With a sign and an arrow. */
char *pfo_chart_spec_dup_change (const PfoChartSpec *spec, double change);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoChartSpec, pfo_chart_spec_free)

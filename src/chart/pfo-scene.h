/* Geometry without pixels: the shapes of a chart or a slide, and the regions that answer the pointer. */
#pragma once

#include <cairo.h>

#include "chart/pfo-theme.h"

typedef struct
{
  double x, y, width, height;
} PfoRect;

typedef enum
{
  PFO_SHAPE_BOX,
  PFO_SHAPE_HATCH,   /* a box of diagonal lines */
  PFO_SHAPE_OUTLINE, /* a box's edge */
  PFO_SHAPE_DOT,     /* the circle inside `rect` */
  PFO_SHAPE_LINE,    /* from (x, y) to (x + width, y + height) */
  PFO_SHAPE_TEXT,    /* one line, which fills `rect` */
} PfoShapeKind;

typedef enum
{
  PFO_ALIGN_START,
  PFO_ALIGN_CENTER,
  PFO_ALIGN_END,
} PfoAlign;

typedef struct
{
  PfoShapeKind kind;
  PfoRect rect;
  PfoColor color;
  double size; /* a line's width, a box's corner radius or a font's size */
  const char *text;
  double baseline; /* of text, below rect.y */
  PfoAlign align;  /* the edge of a text that stays put where another font stands in */
  guint is_bold : 1;
  guint is_mono : 1;
  guint is_dashed : 1;
} PfoShape;

typedef struct
{
  PfoRect rect;
  const PfoChartSpec *chart; /* NULL outside a chart */
  guint32 element;           /* the chart's item or frame; PFO_CHART_NONE for a label */
  const char *key;           /* the table row that a click selects, or NULL */
  const char *tooltip;       /* only where there is no element: use pfo_region_dup_tooltip() */
} PfoRegion;

typedef struct PfoTypesetter PfoTypesetter;

/* A scene borrows from the specs that were laid out in it, and must not outlive them. */
typedef struct
{
  PfoTheme theme;
  double width, height;
  GArray *shapes;  /* PfoShape, back to front */
  GArray *regions; /* PfoRegion, in reading order, which suits the keyboard */

  /* The plot of a timeline, and the times at its edges. */
  PfoRect plot;
  double plot_start, plot_end;

  /*< private >*/
  GStringChunk *strings;
  PfoTypesetter *typesetter;
} PfoScene;

PfoScene *pfo_scene_new (const PfoTheme *theme, double width, double height);
void pfo_scene_free (PfoScene *scene);

/* Draws no background. */
void pfo_scene_draw (const PfoScene *scene, cairo_t *cr);

/* Marks a region as hovered or focused, over what pfo_scene_draw() drew. */
void pfo_scene_draw_highlight (const PfoScene *scene, const PfoRegion *region, cairo_t *cr);

/* The topmost region at a point, or NULL. */
const PfoRegion *pfo_scene_hit (const PfoScene *scene, double x, double y);

/* Where an arrow key leads: the nearest region in the direction (dx, dy), or NULL. From NULL, the first region. */
const PfoRegion *pfo_scene_step (const PfoScene *scene, const PfoRegion *from, int dx, int dy);

/* The time under `x` in a timeline, clamped to the plot. */
double pfo_scene_time_at (const PfoScene *scene, double x);

/* Line number `index` of a hatch, in the form of a PFO_SHAPE_LINE. Returns FALSE past the last. */
gboolean pfo_shape_get_hatch_line (const PfoShape *shape, guint index, PfoRect *line);

/* Plain text, the first line a heading; NULL where there is nothing to say. */
char *pfo_region_dup_tooltip (const PfoRegion *region);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoScene, pfo_scene_free)

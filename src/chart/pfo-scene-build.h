/* Adds shapes and regions to a scene. */
#pragma once

#include "chart/pfo-scene.h"

/* Zero is the default of every member. */
typedef struct
{
  double scale; /* of the theme's font size */
  gboolean is_bold;
  gboolean is_dim;
  PfoColor color; /* where its alpha is not 0 */
  PfoAlign align;
  gboolean is_mono;
} PfoTextStyle;

#define PFO_TEXT(...) ((PfoTextStyle){ __VA_ARGS__ })

/* The height of a line, and the distance between lines, in font sizes. */
#define PFO_TEXT_HEIGHT 1.15
#define PFO_LINE_PITCH 1.35

void pfo_scene_add_box (PfoScene *scene, PfoRect rect, PfoColor color, double radius);
/* A box in the paint's colour, or hatched where that stands for something absent. */
void pfo_scene_add_painted (PfoScene *scene, PfoRect rect, PfoPaint paint, double radius);
void pfo_scene_add_outline (PfoScene *scene, PfoRect rect, PfoColor color, double line_width);
void pfo_scene_add_dot (PfoScene *scene, double x, double y, double radius, PfoColor color);
/* The pointer holds until the next shape is added. */
PfoShape *pfo_scene_add_line (PfoScene *scene, double x1, double y1, double x2, double y2, PfoColor color,
                              double line_width);

double pfo_scene_measure (PfoScene *scene, const char *text, PfoTextStyle style);

/* One line, cut to `max_width`, aligned at `x` and centred on `y`. Returns its width. */
double pfo_scene_add_text (PfoScene *scene, const char *text, PfoTextStyle style, double x, double y, double max_width);

/* The same for the `label` of a function, which shortens by meaning from its whole `symbol`, unless that is NULL. */
double pfo_scene_add_symbol (PfoScene *scene, const char *label, const char *symbol, PfoTextStyle style, double x,
                             double y, double max_width);
/* Wraps `text` from the top of `area`, to as many lines as that holds and at least one. Both return the height. */
double pfo_scene_add_paragraph (PfoScene *scene, const char *text, PfoTextStyle style, PfoRect area);
double pfo_scene_measure_paragraph (PfoScene *scene, const char *text, PfoTextStyle style, PfoRect area);

void pfo_scene_add_element_region (PfoScene *scene, PfoRect rect, const PfoChartSpec *chart, guint32 element);
/* Copies `key` and `tooltip`; either may be NULL. */
void pfo_scene_add_label_region (PfoScene *scene, PfoRect rect, const char *key, const char *tooltip);

/* The width of a thin line at the theme's scale. */
double pfo_scene_hairline (const PfoScene *scene);

/* Each cuts a strip off `area` and returns it. */
PfoRect pfo_rect_take_top (PfoRect *area, double height);
PfoRect pfo_rect_take_bottom (PfoRect *area, double height);
PfoRect pfo_rect_take_left (PfoRect *area, double width);
PfoRect pfo_rect_take_right (PfoRect *area, double width);

static inline double
pfo_rect_middle (PfoRect rect)
{
  return rect.y + rect.height / 2;
}

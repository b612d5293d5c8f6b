/* Measures, cuts and draws lines of plain text. Metrics are unhinted, so a layout holds at any scale. */
#pragma once

#include "chart/pfo-scene.h"

typedef struct
{
  double size;
  gboolean is_bold;
  gboolean is_mono;
} PfoFont;

/* Pango lists the fonts on a thread of its own. This starts that early, for the calling thread's typesetters. */
void pfo_typesetter_prepare (void);

/* A typesetter belongs to the thread that made it. */
PfoTypesetter *pfo_typesetter_new (const char *family);
void pfo_typesetter_free (PfoTypesetter *self);

/* `text` as one line of valid UTF-8 no wider than `max_width`, with an ellipsis where it was cut; empty where not even
 * a letter fits. It holds until the next call. */
const char *pfo_typesetter_fit (PfoTypesetter *self, const char *text, PfoFont font, double max_width, double *width);

/* Breaks `text` into at most `max_lines` lines; the last takes all the rest. */
GStrv pfo_typesetter_wrap (PfoTypesetter *self, const char *text, PfoFont font, double width, guint max_lines);

/* Draws what pfo_typesetter_fit() gave, in the current source. */
void pfo_typesetter_draw (PfoTypesetter *self, cairo_t *cr, const char *text, PfoFont font, double x, double baseline);

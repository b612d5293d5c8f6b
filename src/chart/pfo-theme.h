/* Colours and type of charts and slides. Palettes are safe for colour-blind readers. */
#pragma once

#include "present/charts/pfo-chart-spec.h"

/* Laid out as a GdkRGBA. */
typedef struct
{
  float red, green, blue, alpha;
} PfoColor;

typedef struct
{
  gboolean is_dark;
  gboolean is_high_contrast;
  char font_family[64];
  double font_size; /* in device-independent pixels; every other length follows from it */
  PfoColor background, text, dim_text, grid;
  PfoColor accent; /* of what is neither a run, a part nor a change */
} PfoTheme;

#define PFO_THEME_FONT_SIZE 13.0

/* `font_family` may be NULL. A `text_scale` of 1 gives PFO_THEME_FONT_SIZE. */
void pfo_theme_init (PfoTheme *theme, gboolean dark, gboolean high_contrast, const char *font_family,
                     double text_scale);

PfoColor pfo_theme_paint (const PfoTheme *theme, PfoPaint paint);

/* Of marks that stand for many runs. */
PfoColor pfo_theme_get_crowd_color (const PfoTheme *theme);
/* Of what a search found. */
PfoColor pfo_theme_get_match_color (const PfoTheme *theme);

/* A sequential scale: 0 is calm, 1 is hot. */
PfoColor pfo_theme_heat (const PfoTheme *theme, double heat);

/* A diverging scale: -1 is fastest, 0 unchanged, 1 slowest. */
PfoColor pfo_theme_change (const PfoTheme *theme, double change);

/* One of PFO_N_VARIANTS near relations of a colour, which tell neighbours apart and still read as that colour. */
PfoColor pfo_color_vary (PfoColor color, guint variant);
/* `from` at 0, `to` at 1. */
PfoColor pfo_color_mix (PfoColor from, PfoColor to, double amount);

/* Black or white, whichever reads better on `background`. */
PfoColor pfo_color_ink (PfoColor background);

/* Writes "#rrggbb" and returns `buffer`. */
const char *pfo_color_to_hex (PfoColor color, char buffer[8]);

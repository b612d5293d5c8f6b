#include "chart/pfo-theme.h"

/* The first seven are Okabe and Ito's palette, the rest Paul Tol's "muted". Vermilion comes late, since it is also
 * the colour of a slowdown. */
static const guint32 light_colors[PFO_DISTINCT_COLORS] = { 0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0xd55e00,
                                                           0xddcc44, 0x5b4aa8, 0x88ccaa, 0x882255, 0x999933, 0x8c6d4f };
static const guint32 dark_colors[PFO_DISTINCT_COLORS] = { 0x3d95d1, 0xe9a926, 0x20b088, 0xd48bb4, 0x8ccdf2, 0xe57a2e,
                                                          0xe6d860, 0x8f80d9, 0xa0dbbd, 0xbb5588, 0xadad47, 0xb08f6e };

#define MAX_SHADE 0.45

static PfoColor
rgb (guint32 value)
{
  return (PfoColor){ (float) (value >> 16) / 255, (float) (value >> 8 & 0xff) / 255, (float) (value & 0xff) / 255, 1 };
}

void
pfo_theme_init (PfoTheme *theme, gboolean dark, gboolean high_contrast, const char *font_family, double text_scale)
{
  *theme = (PfoTheme){
    .is_dark = dark,
    .is_high_contrast = high_contrast,
    .font_size = PFO_THEME_FONT_SIZE * text_scale,
    .background = rgb (dark ? 0x1e1e1e : 0xffffff),
    .text = rgb (high_contrast ? (dark ? 0xffffff : 0x000000) : (dark ? 0xf2f2f2 : 0x1f2328)),
    .accent = rgb (dark ? dark_colors[0] : light_colors[0]),
  };
  theme->dim_text = pfo_color_mix (theme->text, theme->background, high_contrast ? 0.1 : 0.33);
  theme->grid = pfo_color_mix (theme->text, theme->background, high_contrast ? 0.5 : 0.87);
  g_strlcpy (theme->font_family, font_family != NULL ? font_family : "Cantarell,Sans", sizeof theme->font_family);
}

/* Each later round of the palette is darker or lighter, by an amount that halves the gaps between those before it. */
static PfoColor
shade (PfoColor color, guint round)
{
  guint level = (round + 1) / 2, n_steps = 1;

  if (round == 0)
    return color;
  while (n_steps < level)
    n_steps *= 2;
  return pfo_color_mix (color, rgb (round % 2 == 1 ? 0x000000 : 0xffffff),
                        MAX_SHADE * (2 * level - 1 - n_steps + (level == 1)) / n_steps);
}

PfoColor
pfo_theme_paint (const PfoTheme *theme, PfoPaint paint)
{
  const guint32 *colors = theme->is_dark ? dark_colors : light_colors;
  PfoColor color = rgb (colors[paint.index % PFO_DISTINCT_COLORS]);

  switch ((PfoPaintKind) paint.kind)
    {
    case PFO_PAINT_RUN:
      return shade (color, paint.index / PFO_DISTINCT_COLORS);
    case PFO_PAINT_MODULE:
    case PFO_PAINT_CATEGORY:
      /* Softer than a run's, so that one is not taken for the other and text reads on them. A second round of the
       * palette is paler still. */
      return pfo_color_mix (color, theme->background,
                            (theme->is_high_contrast ? 0 : 0.25) + 0.3 * (paint.index / PFO_DISTINCT_COLORS % 2 == 1));
    case PFO_PAINT_SLOWER:
      return rgb (theme->is_dark ? 0xff8a5c : 0xc8421b);
    case PFO_PAINT_FASTER:
      return rgb (theme->is_dark ? 0x4fc9bd : 0x00807a);
    case PFO_PAINT_NEUTRAL:
    case PFO_PAINT_ABSENT:
      return pfo_color_mix (theme->text, theme->background, theme->is_high_contrast ? 0.45 : 0.62);
    case PFO_PAINT_DEFAULT:
      break;
    }
  return theme->accent;
}

PfoColor
pfo_theme_get_crowd_color (const PfoTheme *theme)
{
  return pfo_color_mix (theme->accent, theme->dim_text, 0.6);
}

PfoColor
pfo_theme_get_match_color (const PfoTheme *theme)
{
  return rgb (theme->is_dark ? 0xe08cff : 0x8e24aa);
}

PfoColor
pfo_theme_heat (const PfoTheme *theme, double heat)
{
  static const guint32 light[] = { 0xeef6f4, 0xfdeeb3, 0xfbb562, 0xe4683a, 0xa3231f };
  static const guint32 dark[] = { 0x263434, 0x59522a, 0x96621f, 0xc65a2b, 0xff8f73 };
  const guint32 *stops = theme->is_dark ? dark : light;
  double place = fmin (fmax (heat, 0), 1) * (G_N_ELEMENTS (light) - 1);
  guint stop = MIN ((guint) place, G_N_ELEMENTS (light) - 2);

  return pfo_color_mix (rgb (stops[stop]), rgb (stops[stop + 1]), place - stop);
}

PfoColor
pfo_theme_change (const PfoTheme *theme, double change)
{
  PfoColor unchanged = pfo_color_mix (theme->text, theme->background, theme->is_dark ? 0.78 : 0.87);

  return pfo_color_mix (unchanged, pfo_theme_paint (theme, change > 0 ? PFO_PAINT (SLOWER, 0) : PFO_PAINT (FASTER, 0)),
                        fmin (fabs (change), 1));
}

PfoColor
pfo_color_mix (PfoColor from, PfoColor to, double amount)
{
  float part = (float) amount;

  return (PfoColor){ from.red + (to.red - from.red) * part, from.green + (to.green - from.green) * part,
                     from.blue + (to.blue - from.blue) * part, from.alpha + (to.alpha - from.alpha) * part };
}

PfoColor
pfo_color_ink (PfoColor background)
{
  /* Squares stand in for the sRGB curve. */
  float luminance = 0.2126F * background.red * background.red + 0.7152F * background.green * background.green
                    + 0.0722F * background.blue * background.blue;

  return rgb (luminance > 0.29F ? 0x111111 : 0xffffff);
}

const char *
pfo_color_to_hex (PfoColor color, char buffer[8])
{
  g_snprintf (buffer, 8, "#%02x%02x%02x", (guint) lroundf (color.red * 255), (guint) lroundf (color.green * 255),
              (guint) lroundf (color.blue * 255));
  return buffer;
}

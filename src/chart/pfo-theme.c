#include "chart/pfo-theme.h"

/* Runs are strong colours, parts of a program are quiet ones near the background, and red and green belong to changes
 * alone. Each palette is given for a light and for a dark background; the tests measure how far apart they lie. */
static const guint32 run_colors[2][PFO_DISTINCT_COLORS] = {
  { 0x1358ca, 0xc67e06, 0x743d8a, 0x0896d9, 0x59083e, 0x27217b, 0xa6a54c, 0x9b47b7, 0x3c6b96, 0x865715, 0x8578f0,
    0xa96889 },
  { 0x81a4fc, 0xf5ce67, 0xa073b7, 0x6eddff, 0xfff0fa, 0x4872ea, 0xb9ba79, 0xe384e9, 0x3d95d2, 0xbd7a35, 0x8b5dda,
    0xf7b1e3 },
};
static const guint32 module_colors[2][PFO_DISTINCT_PARTS] = {
  { 0xf2ce89, 0x7fdadd, 0xc4a5cd, 0xe2f2b4, 0xf9a8a0, 0x93befa, 0xb4f5d1, 0xffd0de },
  { 0x906b22, 0x4c8489, 0x735592, 0x34684d, 0x6e352a, 0x044c77, 0x655e23, 0x8d4560 },
};
static const guint32 category_colors[2][PFO_DISTINCT_PARTS] = {
  { 0xb7d9a2, 0xd2a77c, 0x96a1d9, 0x82c6c2, 0xb89193, 0xa6dffe, 0xcfbf8c, 0xd9c2d6 },
  { 0x627c48, 0x716145, 0x585699, 0x1f7070, 0xab8351, 0x3c9596, 0x7b451e, 0x8e5b8c },
};
static const guint32 slower_colors[2] = { 0xc4281c, 0xff7b6b }, faster_colors[2] = { 0x00806b, 0x3fd6b4 };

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
    .accent = rgb (dark ? 0xaab8cc : 0x46566c),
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

/* A second round of the palette lies nearer to the type. */
static PfoColor
paint_part (const PfoTheme *theme, const guint32 *colors, guint index)
{
  PfoColor color = rgb (colors[index % PFO_DISTINCT_PARTS]);

  return pfo_color_mix (color, theme->text, index / PFO_DISTINCT_PARTS % 2 == 1 ? 0.2 : 0);
}

PfoColor
pfo_theme_paint (const PfoTheme *theme, PfoPaint paint)
{
  guint dark = theme->is_dark ? 1 : 0;
  /* High contrast moves strong colours away from the background, and quiet ones away from the type on them. */
  double contrast = theme->is_high_contrast ? 0.15 : 0;

  switch ((PfoPaintKind) paint.kind)
    {
    case PFO_PAINT_RUN:
      return pfo_color_mix (
          shade (rgb (run_colors[dark][paint.index % PFO_DISTINCT_COLORS]), paint.index / PFO_DISTINCT_COLORS),
          theme->text, contrast);
    case PFO_PAINT_MODULE:
      return pfo_color_mix (paint_part (theme, module_colors[dark], paint.index), theme->background, contrast);
    case PFO_PAINT_CATEGORY:
      return pfo_color_mix (paint_part (theme, category_colors[dark], paint.index), theme->background, contrast);
    case PFO_PAINT_SLOWER:
      return pfo_color_mix (rgb (slower_colors[dark]), theme->text, contrast);
    case PFO_PAINT_FASTER:
      return pfo_color_mix (rgb (faster_colors[dark]), theme->text, contrast);
    case PFO_PAINT_OTHERS:
      return pfo_color_mix (theme->text, theme->background, 0.82);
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
  return pfo_color_mix (theme->accent, theme->background, 0.2);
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
pfo_color_vary (PfoColor color, guint variant)
{
  static const struct
  {
    guint32 towards;
    double amount;
  } variants[PFO_N_VARIANTS] = {
    { 0x000000, 0 }, { 0xffffff, 0.2 }, { 0x000000, 0.08 }, { 0xff5030, 0.12 }, { 0xffffa0, 0.2 },
  };

  return pfo_color_mix (color, rgb (variants[variant % PFO_N_VARIANTS].towards),
                        variants[variant % PFO_N_VARIANTS].amount);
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

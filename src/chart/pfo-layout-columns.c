/* Many runs side by side. Their place tells them apart, as so many colours could not. */
#include "chart/pfo-layout.h"

#include <glib/gi18n.h>

/* In font sizes. */
#define NAME_GAP 0.6
#define MAX_NAME_WIDTH 14
#define ROOMY_PITCH 9
#define TICK_LENGTH 0.3
#define TICK_LABEL_WIDTH 4.2
#define CAPTION_HEIGHT 1.4
#define MIN_UPRIGHT_HEIGHT 6
#define MIN_UPRIGHT_PITCH 0.15

/* Fewer rows than this are never upright, and more than that always are. */
#define FEW_ROWS 7
#define MANY_ROWS 24

static const PfoTextStyle name_style = { .scale = PFO_AXIS_TEXT_SCALE, .is_dim = TRUE };

typedef struct
{
  const PfoLayout *layout;
  gboolean of_rows;
  guint n;
} Names;

static const char *
name_at (const Names *names, guint i)
{
  const char *name =
      names->of_rows ? pfo_layout_row (names->layout, i)->label : pfo_layout_series (names->layout, i)->name;

  return name != NULL ? name : "";
}

/* The bytes that all names start with, up to a separator or a number: "nightly-" of "nightly-07". */
static gsize
count_shared (const Names *names)
{
  const char *first = name_at (names, 0);
  gsize length = strlen (first);

  for (guint i = 0; i < names->n; i++)
    {
      const char *name = name_at (names, i);
      gsize same = 0;

      while (same < length && name[same] == first[same] && name[same + 1] != '\0')
        same++;
      length = same;
    }
  while (length > 0 && strchr (" -_/.=", first[length - 1]) == NULL
         && !(g_ascii_isalpha (first[length - 1]) && g_ascii_isdigit (first[length])))
    length--;
  return length;
}

static double
measure_widest (const Names *names, gsize skipped)
{
  double widest = 0;

  for (guint i = 0; i < names->n; i++)
    widest = fmax (widest, pfo_scene_measure (names->layout->scene, name_at (names, i) + skipped, name_style));
  return fmin (widest, MAX_NAME_WIDTH * names->layout->em) + NAME_GAP * names->layout->em;
}

static void
draw_corner (const Names *names, gsize skipped, PfoRect corner, PfoAlign align)
{
  g_autofree char *count = g_strdup_printf (ngettext ("%u run", "%u runs", names->n), names->n);
  g_autofree char *start = g_strdup_printf ("%.*s…", (int) skipped, name_at (names, 0));
  g_autofree char *both = g_strdup_printf ("%s · %s", count, start);
  double room = corner.width - NAME_GAP * names->layout->em;
  const char *text = skipped == 0                                                         ? count
                     : pfo_scene_measure (names->layout->scene, both, name_style) <= room ? both
                                                                                          : start;
  PfoTextStyle style = name_style;

  style.align = align;
  pfo_scene_add_text (names->layout->scene, text, style,
                      corner.x
                          + (align == PFO_ALIGN_END ? corner.width - NAME_GAP * names->layout->em : corner.width / 2),
                      pfo_rect_middle (corner), room);
}

void
pfo_column_names_draw (const PfoLayout *layout, gboolean of_rows, PfoRect strip, double pitch, PfoRect corner)
{
  Names names = { layout, of_rows, of_rows ? layout->spec->rows->len : layout->spec->series->len };
  PfoTextStyle style = name_style;
  double em = layout->em;

  if (names.n == 0 || !(pitch > 0))
    return;

  gsize skipped = names.n > 1 && measure_widest (&names, 0) > pitch ? count_shared (&names) : 0;
  double widest = measure_widest (&names, skipped);
  guint stride = pitch >= ROOMY_PITCH * em ? 1 : (guint) fmin (ceil (widest / pitch), names.n);
  /* Names stand above a plot of series, and below one of rows. */
  double edge = of_rows ? strip.y : strip.y + strip.height - TICK_LENGTH * em;
  double end = layout->area.x + layout->area.width, text_width = widest - NAME_GAP * em;
  /* A name that is wider than the room beside the first column starts at its own column. */
  gboolean is_centred = stride == 1 || widest < pitch + 2 * NAME_GAP * em;

  if (skipped > 0 || stride > 1)
    draw_corner (&names, skipped, corner, of_rows ? PFO_ALIGN_CENTER : PFO_ALIGN_END);
  style.align = is_centred ? PFO_ALIGN_CENTER : PFO_ALIGN_START;
  for (guint i = 0; i < names.n; i++)
    {
      double x = strip.x + i * pitch, room = stride * pitch - NAME_GAP * em / 2;

      pfo_scene_add_label_region (layout->scene, (PfoRect){ x, strip.y, pitch, strip.height }, NULL,
                                  name_at (&names, i));
      if (i % stride != 0 || (stride > 1 && x + (is_centred ? (pitch + text_width) / 2 : text_width) > end && i > 0))
        continue;
      pfo_scene_add_text (layout->scene, name_at (&names, i) + skipped, style, x + (is_centred ? pitch / 2 : 0),
                          pfo_rect_middle (strip), room);
      if (stride > 1)
        pfo_scene_add_line (layout->scene, x + pitch / 2, edge, x + pitch / 2, edge + TICK_LENGTH * em,
                            layout->scene->theme.dim_text, pfo_scene_hairline (layout->scene));
    }
}

static double
upright_pitch (const PfoLayout *layout)
{
  return (layout->area.width - (TICK_LABEL_WIDTH + NAME_GAP) * layout->em) / MAX (layout->spec->rows->len, 1);
}

gboolean
pfo_upright_is_natural (const PfoLayout *layout)
{
  return layout->spec->rows->len > MANY_ROWS && upright_pitch (layout) >= MIN_UPRIGHT_PITCH * layout->em;
}

gboolean
pfo_upright_place (PfoLayout *layout, guint n_fitting, PfoUpright *upright)
{
  guint n_rows = layout->spec->rows->len;
  double em = layout->em;

  if (n_rows < FEW_ROWS || (n_rows <= n_fitting && n_rows <= MANY_ROWS) || layout->area.height < MIN_UPRIGHT_HEIGHT * em
      || upright_pitch (layout) < MIN_UPRIGHT_PITCH * em)
    return FALSE;
  *upright = (PfoUpright){ layout->area, upright_pitch (layout) };

  PfoRect top =
      pfo_rect_take_top (&upright->plot, (layout->spec->value_label != NULL ? CAPTION_HEIGHT + 0.5 : 0.6) * em);

  pfo_scene_add_text (layout->scene, layout->spec->value_label, name_style, top.x, top.y + 0.6 * em, top.width);
  pfo_rect_take_left (&upright->plot, TICK_LABEL_WIDTH * em);
  pfo_rect_take_right (&upright->plot, NAME_GAP * em);

  PfoRect caption = pfo_rect_take_bottom (&upright->plot, 1.2 * em);

  pfo_column_names_draw (layout, TRUE, pfo_rect_take_bottom (&upright->plot, PFO_COLUMN_NAMES_HEIGHT * em),
                         upright->pitch, caption);
  return TRUE;
}

PfoRect
pfo_upright_get_band (const PfoUpright *upright, guint row)
{
  return (PfoRect){ upright->plot.x + row * upright->pitch, upright->plot.y, upright->pitch, upright->plot.height };
}

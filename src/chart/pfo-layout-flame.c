/* A flame graph. The walk never enters a frame that is thinner than a pixel, so its cost follows the picture's size
 * and not the tree's. */
#include "chart/pfo-layout.h"

#include <glib/gi18n.h>

/* In font sizes. */
#define ROW_HEIGHT 1.45
#define MIN_ROW_HEIGHT 1.25
#define MAX_ROW_HEIGHT 2.2
#define FOOTER_HEIGHT 1.7
#define MIN_LABELLED_WIDTH 2.4
#define MIN_HATCHED_WIDTH 0.6
/* A thinner spike would cost a slide most of its height, and is cut where the other frames end. */
#define SLIDE_SPIKE_WIDTH 3.6

/* Of the zoomed frame's ancestors. */
#define MAX_ANCESTORS 3
#define MAX_NATURAL_ROWS 400

/* A frame that holds this part of its parent is on the trunk, which says little and goes first when room is short. */
#define TRUNK_PART 0.99
/* Of the width, for the frame that a slide's title names. */
#define MIN_FOCUS_PART 0.14
#define INLINED_PALENESS 0.6
#define INLINED_KEY_WIDTH 6

#define frame_at(spec, i) (&g_array_index ((spec)->frames, PfoFlameFrame, (i)))

typedef struct
{
  const PfoChartSpec *spec;
  guint32 top;  /* the frame that fills the width, or PFO_CHART_NONE for all roots */
  double start; /* of `top` */
  double scale; /* pixels for each unit of width */
  guint32 base; /* the depth of the first row */
  double least; /* the width in pixels from which a frame earns its row */
} Window;

static Window
open_window (const PfoLayout *layout, guint32 top)
{
  const PfoChartSpec *spec = layout->spec;
  Window window = { spec, top,
                    0,    layout->area.width / spec->total_width,
                    0,    layout->state->fills ? SLIDE_SPIKE_WIDTH * layout->em : 1 };

  if (top != PFO_CHART_NONE)
    {
      window.start = frame_at (spec, top)->start;
      window.scale = layout->area.width / frame_at (spec, top)->width;
      window.base = frame_at (spec, top)->depth - MIN (frame_at (spec, top)->depth, MAX_ANCESTORS);
    }
  return window;
}

/* Nobody zooms a slide, so it closes in on the frame that its title names until that has room for its label. */
static guint32
find_zoom (const PfoLayout *layout)
{
  const PfoChartSpec *spec = layout->spec;
  const PfoChartState *state = layout->state;

  if (state->is_zoomed)
    return state->zoom < spec->frames->len && frame_at (spec, state->zoom)->width > 0 ? state->zoom : PFO_CHART_NONE;
  if (!state->marks_focus || !spec->has_focus)
    return PFO_CHART_NONE;

  guint32 top = spec->focus;
  double widest = frame_at (spec, top)->width / MIN_FOCUS_PART;

  while (frame_at (spec, top)->parent != PFO_CHART_NONE
         && frame_at (spec, frame_at (spec, top)->parent)->width <= widest)
    top = frame_at (spec, top)->parent;
  return spec->total_width > widest ? top : PFO_CHART_NONE;
}

/* The first frame from `frame` on, among its siblings, that is a pixel wide. */
static guint32
skip_thin (const Window *window, guint32 frame)
{
  while (frame != PFO_CHART_NONE && !(frame_at (window->spec, frame)->width * window->scale >= 1))
    {
      const PfoFlameFrame *thin = frame_at (window->spec, frame);

      frame = thin->widest_after * window->scale >= 1 ? thin->next_sibling : PFO_CHART_NONE;
    }
  return frame;
}

static guint32
walk_first (const Window *window)
{
  return window->top != PFO_CHART_NONE ? window->top : skip_thin (window, 0);
}

/* Depth first, through the first `n_rows` rows. */
static guint32
walk_next (const Window *window, guint32 frame, guint n_rows)
{
  const PfoFlameFrame *here = frame_at (window->spec, frame);
  guint32 next = here->depth + 1 - window->base < n_rows ? skip_thin (window, here->first_child) : PFO_CHART_NONE;

  while (next == PFO_CHART_NONE && frame != window->top)
    {
      next = skip_thin (window, frame_at (window->spec, frame)->next_sibling);
      frame = frame_at (window->spec, frame)->parent;
    }
  return next;
}

static guint
count_rows (const Window *window, guint limit)
{
  Window coarse = *window;
  guint n_rows = 1;

  coarse.scale /= window->least;
  for (guint32 i = walk_first (&coarse); i != PFO_CHART_NONE && n_rows < limit; i = walk_next (&coarse, i, limit))
    n_rows = MAX (n_rows, frame_at (window->spec, i)->depth + 1 - window->base);
  return MIN (n_rows, limit);
}

/* Leaves room for the key to inlined frames. */
static PfoLayout
narrow_for_legend (const PfoLayout *layout)
{
  PfoLayout rest = *layout;

  if (layout->spec->has_inlined && rest.area.width > 3 * INLINED_KEY_WIDTH * layout->em)
    pfo_rect_take_right (&rest.area, INLINED_KEY_WIDTH * layout->em);
  return rest;
}

static double
legend_height (const PfoLayout *layout)
{
  PfoLayout rest = narrow_for_legend (layout);
  double least = layout->spec->is_differential || layout->spec->has_inlined ? FOOTER_HEIGHT * layout->em : 0;

  return fmax (least, layout->spec->is_differential ? 0 : pfo_legend_measure (&rest));
}

static double
measure_flame (const PfoLayout *layout)
{
  Window window = open_window (layout, find_zoom (layout));

  return legend_height (layout) + count_rows (&window, MAX_NATURAL_ROWS) * round (ROW_HEIGHT * layout->em);
}

PfoColor
pfo_flame_get_color (const PfoChartSpec *spec, guint32 frame, const PfoTheme *theme)
{
  const PfoFlameFrame *data = frame_at (spec, frame);

  if (!spec->is_differential || data->paint.kind == PFO_PAINT_ABSENT)
    {
      PfoColor color = pfo_color_vary (pfo_theme_paint (theme, data->paint), data->variant);

      return data->is_inlined ? pfo_color_mix (color, theme->background, INLINED_PALENESS) : color;
    }

  double now = isnan (data->value) ? 0 : data->value, before = isnan (data->baseline) ? 0 : data->baseline;

  /* The colour is full where a cost has doubled or halved. Whole parts move less than paths, and saturate sooner. */
  double gain = spec->kind == PFO_CHART_TREEMAP ? 3 : 2;

  return pfo_theme_change (theme, now != before && !data->is_noise ? gain * (now - before) / fmax (now, before) : 0);
}

static const char *
get_change_mark (const PfoFlameFrame *frame)
{
  double now = isnan (frame->value) ? 0 : frame->value, before = isnan (frame->baseline) ? 0 : frame->baseline;

  return frame->is_noise ? NULL : now > 1.25 * before ? "▲" : before > 1.25 * now ? "▼" : NULL;
}

static void
label_frame (const PfoLayout *layout, const PfoFlameFrame *frame, PfoRect box, PfoColor ink)
{
  PfoTextStyle style = { .scale = fmin (PFO_SMALL_TEXT, box.height / (PFO_TEXT_HEIGHT * layout->em)), .color = ink };
  double pad = 0.25 * layout->em, y = pfo_rect_middle (box);
  double used =
      pfo_scene_add_symbol (layout->scene, frame->label, frame->name, style, box.x + pad, y, box.width - 2 * pad);
  const char *mark = layout->spec->is_differential ? get_change_mark (frame) : NULL;

  /* The direction of a change must not rest on colour alone. */
  if (mark != NULL && box.width - used > 4 * pad + layout->em)
    pfo_scene_add_text (layout->scene, mark, style, box.x + used + 2 * pad, y, layout->em);
}

/* An inlined frame is hollow, as it is no frame on the stack. */
static void
outline_inlined (PfoScene *scene, PfoRect box, PfoColor fill)
{
  double line = pfo_scene_hairline (scene);

  pfo_scene_add_outline (scene, (PfoRect){ box.x + line / 2, box.y + line / 2, box.width - line, box.height - line },
                         pfo_color_mix (fill, scene->theme.text, 0.3), line);
  g_array_index (scene->shapes, PfoShape, scene->shapes->len - 1).is_dashed = box.width > line && box.height > line;
}

static void
draw_frame (const PfoLayout *layout, guint32 index, PfoRect cell, gboolean is_ancestor)
{
  PfoScene *scene = layout->scene;
  const PfoFlameFrame *frame = frame_at (layout->spec, index);
  const PfoFlameMatches *matches = layout->state->matches;
  double seam = ceil (pfo_scene_hairline (scene) - 0.2);
  PfoRect box = { cell.x, cell.y, cell.width - (cell.width > 2 * seam ? seam : 0), cell.height - seam };
  PfoColor color = pfo_flame_get_color (layout->spec, index, &scene->theme);

  if (matches != NULL && matches->is_match[index])
    color = pfo_theme_get_match_color (&scene->theme);
  else if (matches != NULL || is_ancestor)
    color = pfo_color_mix (color, scene->theme.background, 0.6);

  if (frame->paint.kind == PFO_PAINT_ABSENT)
    pfo_scene_add_painted (scene, box, frame->paint, 0);
  else
    pfo_scene_add_box (scene, box, color, 0);
  if (frame->is_inlined && box.width > layout->em / 2)
    outline_inlined (scene, box, color);
  else if (scene->theme.is_high_contrast && box.width > layout->em / 2)
    pfo_scene_add_outline (scene, box, scene->theme.text, seam);
  if (box.width >= MIN_LABELLED_WIDTH * layout->em)
    label_frame (layout, frame, box, frame->paint.kind == PFO_PAINT_ABSENT ? scene->theme.text : pfo_color_ink (color));
  if (box.width > 2
      && (pfo_layout_is_selected (layout, frame->key)
          || (layout->state->marks_focus && layout->spec->has_focus && layout->spec->focus == index)))
    pfo_scene_add_outline (scene, (PfoRect){ box.x + 1, box.y + 1, box.width - 2, box.height - 2 }, scene->theme.text,
                           2);
  pfo_scene_add_element_region (scene, cell, layout->spec, index);
}

static void
hatch (const PfoLayout *layout, const Window *window, double start, double end, PfoRect row)
{
  double from = round ((start - window->start) * window->scale);
  double to = fmin (round ((end - window->start) * window->scale), row.width);
  double seam = ceil (pfo_scene_hairline (layout->scene) - 0.2);

  if (to - from >= MIN_HATCHED_WIDTH * layout->em)
    pfo_scene_add_painted (layout->scene, (PfoRect){ row.x + from, row.y, to - from - seam, row.height - seam },
                           PFO_PAINT (ABSENT, 0), 0);
}

/* Thousands of thin frames can hold much of a run, and a gap in their place would read as their caller's self cost. */
static void
hatch_thin_siblings (const PfoLayout *layout, const Window *window, guint32 first, PfoRect row)
{
  const PfoFlameFrame *head = frame_at (window->spec, first);
  double start = head->start;

  for (guint32 i = skip_thin (window, first); i != PFO_CHART_NONE;
       i = skip_thin (window, frame_at (window->spec, i)->next_sibling))
    {
      hatch (layout, window, start, frame_at (window->spec, i)->start, row);
      start = frame_at (window->spec, i)->start + frame_at (window->spec, i)->width;
    }
  hatch (layout, window, start, head->start + head->width + head->width_after, row);
}

char *
pfo_flame_dup_less_label (const PfoChartSpec *spec)
{
  return spec->baseline_name != NULL ? g_strdup_printf (_ ("▼ less than in %s"), spec->baseline_name)
                                     : g_strdup (_ ("▼ less"));
}

static void
draw_legend (PfoLayout *layout)
{
  PfoScene *scene = layout->scene;
  PfoLayout rest = narrow_for_legend (layout);
  PfoRect strip = pfo_rect_take_top (&layout->area, legend_height (layout));
  double em = layout->em, x = rest.area.x + rest.area.width + em;

  if (layout->spec->is_differential)
    pfo_legend_draw_changes (layout, rest.area);
  else
    pfo_legend_draw (&rest);
  if (rest.area.width < strip.width)
    {
      outline_inlined (scene, (PfoRect){ x, strip.y + 0.3 * em, 0.9 * em, 0.9 * em }, scene->theme.grid);
      pfo_scene_add_text (scene, _ ("inlined"), PFO_TEXT (.scale = PFO_SMALL_TEXT), x + 1.3 * em, strip.y + 0.75 * em,
                          (INLINED_KEY_WIDTH - 2.3) * em);
    }
}

/* Moves the first row up the trunk by at most `n_wanted` rows. */
static Window
climb_trunk (const PfoLayout *layout, Window window, guint n_wanted)
{
  const PfoChartSpec *spec = layout->spec;
  guint32 top = PFO_CHART_NONE;

  for (guint32 next = 0; next != PFO_CHART_NONE && frame_at (spec, next)->depth <= n_wanted
                         && frame_at (spec, next)->width >= TRUNK_PART * spec->total_width;
       next = frame_at (spec, next)->first_child)
    top = next;
  if (top != PFO_CHART_NONE)
    {
      window = open_window (layout, top);
      window.base = frame_at (spec, top)->depth;
    }
  return window;
}

static void
draw_cut_note (PfoLayout *layout, const Window *window, gboolean is_cut)
{
  guint n_skipped = window->base;
  PfoRect strip = pfo_rect_take_bottom (&layout->area, FOOTER_HEIGHT * layout->em);
  g_autoptr (GString) note = g_string_new (NULL);

  if (window->top != PFO_CHART_NONE && !layout->state->is_zoomed
      && frame_at (layout->spec, window->top)->width < TRUNK_PART * layout->spec->total_width)
    {
      g_autofree char *share =
          pfo_chart_format (PFO_CHART_UNIT_PERCENT, pfo_flame_get_share (layout->spec, window->top));

      g_string_append_printf (note, _ ("Zoomed to %s of the run."), share);
      g_string_append_c (note, ' ');
    }
  if (n_skipped > 0)
    g_string_append_printf (
        note, ngettext ("%u frame at the root is left out.", "%u frames at the root are left out.", n_skipped),
        n_skipped);
  if (is_cut)
    g_string_append_printf (note, "%s%s", note->len > 0 ? " " : "", _ ("The deepest frames do not fit."));
  pfo_scene_add_text (layout->scene, note->str, PFO_TEXT (.scale = PFO_AXIS_TEXT_SCALE, .is_dim = TRUE), strip.x,
                      pfo_rect_middle (strip), strip.width);
}

static guint
count_fitting_rows (const PfoLayout *layout)
{
  return (guint) fmin (layout->area.height / ceil (MIN_ROW_HEIGHT * layout->em), MAX_NATURAL_ROWS);
}

/* Where the frame that the headline names lies too deep, its callers from the root give way to it. */
static Window
reach_focus (const PfoLayout *layout, Window window, guint n_fitting)
{
  const PfoChartSpec *spec = layout->spec;
  guint32 focus = spec->focus;

  if (!spec->has_focus || frame_at (spec, focus)->depth < window.base + n_fitting)
    return window;

  guint32 base = frame_at (spec, focus)->depth + 1 - n_fitting;

  while (frame_at (spec, focus)->depth > base)
    focus = frame_at (spec, focus)->parent;
  window = open_window (layout, focus);
  window.base = base;
  return window;
}

/* Returns the number of rows to draw. */
static guint
fit_window (PfoLayout *layout, Window *window)
{
  guint n_rows = count_rows (window, count_fitting_rows (layout) + 1);
  gboolean is_closed_in = window->top != PFO_CHART_NONE && !layout->state->is_zoomed;

  if ((n_rows <= count_fitting_rows (layout) && !is_closed_in) || layout->area.height < 6 * layout->em)
    return MIN (n_rows, count_fitting_rows (layout));

  PfoLayout rest = *layout;

  pfo_rect_take_bottom (&rest.area, FOOTER_HEIGHT * layout->em);

  guint n_fitting = count_fitting_rows (&rest);

  if (window->top == PFO_CHART_NONE)
    *window = climb_trunk (layout, *window, count_rows (window, G_MAXUINT) - n_fitting);
  if (!layout->state->is_zoomed)
    *window = reach_focus (layout, *window, MAX (n_fitting, 1));
  n_rows = count_rows (window, n_fitting + 1);
  draw_cut_note (layout, window, n_rows > n_fitting);
  return MIN (n_rows, n_fitting);
}

static void
draw_flame (PfoLayout *layout)
{
  const PfoChartSpec *spec = layout->spec;
  Window window = open_window (layout, find_zoom (layout));

  if (!(spec->total_width > 0) || layout->area.height < legend_height (layout) + 1.2 * layout->em)
    return;
  draw_legend (layout);

  guint n_rows = fit_window (layout, &window);

  if (n_rows == 0)
    return;
  if (window.top != PFO_CHART_NONE && frame_at (spec, window.top)->depth - window.base >= n_rows)
    window.base = frame_at (spec, window.top)->depth + 1 - n_rows;

  PfoRect area = layout->area;
  double height = floor (fmin (area.height / n_rows, (layout->state->fills ? 1.6 : 1) * MAX_ROW_HEIGHT * layout->em));
  double left = ceil (area.x), width = floor (area.x + area.width) - left;
  double first_y = layout->state->is_inverted ? ceil (area.y) : floor (area.y + area.height) - height;
  double pitch = layout->state->is_inverted ? height : -height;

  for (guint32 i = window.top != PFO_CHART_NONE ? frame_at (spec, window.top)->parent : PFO_CHART_NONE;
       i != PFO_CHART_NONE && frame_at (spec, i)->depth >= window.base; i = frame_at (spec, i)->parent)
    draw_frame (layout, i,
                (PfoRect){ left, first_y + (frame_at (spec, i)->depth - window.base) * pitch, width, height }, TRUE);

  if (window.top == PFO_CHART_NONE)
    hatch_thin_siblings (layout, &window, 0, (PfoRect){ left, first_y, width, height });
  for (guint32 i = walk_first (&window); i != PFO_CHART_NONE; i = walk_next (&window, i, n_rows))
    {
      const PfoFlameFrame *frame = frame_at (spec, i);
      double offset = (frame->start - window.start) * window.scale;
      double from = round (offset), to = fmin (round (offset + frame->width * window.scale), width);

      draw_frame (layout, i,
                  (PfoRect){ left + from, first_y + (frame->depth - window.base) * pitch, to - from, height }, FALSE);
      if (frame->first_child != PFO_CHART_NONE && frame->depth + 1 - window.base < n_rows)
        hatch_thin_siblings (layout, &window, frame->first_child,
                             (PfoRect){ left, first_y + (frame->depth + 1 - window.base) * pitch, width, height });
    }
}

const PfoLayoutKind pfo_flame_layout = { measure_flame, draw_flame };

#include "chart/pfo-slide.h"

#include <glib/gi18n.h>

#include "chart/pfo-slide-parts.h"

/* In font sizes. */
#define SLIDE_WIDTH 64.0
#define SLIDE_MARGIN 3.0
/* A chart's type grows or shrinks within these bounds, to fill its slide. */
#define MIN_CHART_SCALE 0.85
#define MAX_CHART_SCALE 1.3
#define MIN_TITLE_SCALE 1.3
#define FIGURE_MARGIN 1.8
#define MAX_FIGURE_CHART_HEIGHT 150

#define MAX_WARNINGS 2
#define MAX_TOOLTIP_LINES 8

static const PfoTextStyle small_print = { .scale = 0.68, .is_dim = TRUE };

void
pfo_view_state_init (PfoViewState *state, const PfoRequest *request, const PfoChartSpec *chart)
{
  *state = (PfoViewState){ .chart = { .selected_key = request->selection, .is_inverted = request->inverted } };
  if (chart == NULL || chart->kind != PFO_CHART_FLAME)
    return;
  state->chart.zoom = pfo_flame_find_zoom (chart, request->zoom);
  state->chart.is_zoomed = state->chart.zoom != PFO_CHART_NONE;
  state->chart.matches = state->matches = pfo_flame_search (chart, request->search);
}

void
pfo_view_state_clear (PfoViewState *state)
{
  g_clear_pointer (&state->matches, pfo_flame_matches_free);
}

static PfoRect
limit_lines (const PfoScene *scene, PfoRect area, PfoTextStyle style, guint n_lines)
{
  area.height = n_lines * PFO_LINE_PITCH * style.scale * scene->theme.font_size;
  return area;
}

/* Each takes the room of its paragraph from `area`. */
static void
put_at_top (PfoScene *scene, PfoRect *area, const char *text, PfoTextStyle style, guint n_lines)
{
  pfo_rect_take_top (area, pfo_scene_add_paragraph (scene, text, style, limit_lines (scene, *area, style, n_lines)));
}

static PfoRect
put_at_bottom (PfoScene *scene, PfoRect *area, const char *text, PfoTextStyle style, guint n_lines)
{
  double height = pfo_scene_measure_paragraph (scene, text, style, limit_lines (scene, *area, style, n_lines));
  PfoRect strip = pfo_rect_take_bottom (area, height);

  pfo_scene_add_paragraph (scene, text, style, strip);
  return strip;
}

static void
put_warnings (PfoScene *scene, PfoRect *area, const GPtrArray *warnings, PfoTextStyle style)
{
  guint n_shown = MIN (warnings->len, MAX_WARNINGS), n_more = warnings->len - n_shown;

  style.color = pfo_color_mix (pfo_theme_paint (&scene->theme, PFO_PAINT (SLOWER, 0)), scene->theme.text, 0.35);
  if (n_more > 0)
    {
      g_autofree char *more = g_strdup_printf (ngettext ("%u more warning", "%u more warnings", n_more), n_more);

      put_at_bottom (scene, area, more, style, 1);
    }
  for (guint i = n_shown; i-- > 0;)
    put_at_bottom (scene, area, g_ptr_array_index (warnings, i), style, 2);
}

/* A search narrows a table and tints a flame graph, which whoever sees the slide has to know. */
static char *
dup_caption (const PfoView *view, const PfoChartState *state, gboolean shows_table)
{
  const char *search = view->request->search;
  g_autofree char *remark = NULL;

  if (state->matches != NULL)
    {
      g_autofree char *share = pfo_chart_format (PFO_CHART_UNIT_PERCENT, state->matches->share);

      remark = g_strdup_printf (_ ("Frames that match “%s”: %s"), search, share);
    }
  else if (shows_table && search != NULL && *search != '\0')
    remark = g_strdup_printf (_ ("Rows that match “%s”"), search);
  return g_strjoin (" · ", view->caption != NULL ? view->caption : "", remark, NULL);
}

static void
put_footer (PfoScene *scene, PfoRect *area, const char *caption, const char *page)
{
  double em = scene->theme.font_size;
  PfoRect footer = pfo_rect_take_bottom (area, 2.2 * em);
  PfoTextStyle page_style = small_print;

  page_style.align = PFO_ALIGN_END;
  pfo_scene_add_line (scene, footer.x, footer.y, footer.x + footer.width, footer.y, scene->theme.grid, 1);
  pfo_rect_take_top (&footer, 0.35 * em);
  pfo_scene_add_text (scene, page, page_style, footer.x + footer.width,
                      footer.y + small_print.scale * PFO_LINE_PITCH * em / 2, footer.width);
  pfo_rect_take_right (&footer, 4 * em);
  put_at_top (scene, &footer, caption, small_print, 2);
  pfo_rect_take_bottom (area, 0.35 * em);
}

static void
put_note (PfoScene *scene, PfoRect *area, const char *note)
{
  double em = scene->theme.font_size;
  PfoRect rest = *area;
  PfoRect bar = pfo_rect_take_left (&rest, 0.9 * em);

  pfo_rect_take_bottom (&rest, 0.3 * em);

  PfoRect text = put_at_bottom (scene, &rest, note, PFO_TEXT (.scale = 1), 4);

  pfo_scene_add_box (scene, (PfoRect){ bar.x, text.y, 0.22 * em, text.height }, scene->theme.accent, 0);
  area->height = rest.height - 0.4 * em;
}

static void
put_cover (PfoScene *scene, const PfoDeckSlide *slide, PfoRect area)
{
  double em = scene->theme.font_size;

  pfo_rect_take_top (&area, (slide->view->table->n_runs > 8 ? 3 : slide->view->table->n_runs > 3 ? 6 : 9) * em);
  put_at_top (scene, &area, slide->title, PFO_TEXT (.scale = 3, .is_bold = TRUE), 2);
  pfo_scene_add_box (scene, (PfoRect){ area.x, area.y + 0.5 * em, 5 * em, 0.25 * em }, scene->theme.accent, 0);
  pfo_rect_take_top (&area, 1.6 * em);
  put_at_top (scene, &area, slide->subtitle, PFO_TEXT (.scale = 1.3, .is_dim = TRUE), 2);
  pfo_rect_take_top (&area, 0.8 * em);
  if (slide->view->table->n_runs > 1 || strstr (slide->title, slide->view->table->runs[0].name) == NULL)
    pfo_slide_add_runs (scene, slide->view->table, area);
}

static void
put_chart (PfoScene *scene, const PfoDeckSlide *slide, const PfoChartState *state, PfoRect area)
{
  PfoChartState shown = *state;
  double em = scene->theme.font_size;

  shown.fills = shown.marks_focus = TRUE;
  /* The slide of the result has given them. */
  shown.omits_totals = slide->view->request->in_story && (slide->view->type->flags & PFO_VIEW_CHANGES);

  double scale = area.height / pfo_chart_natural_height (slide->chart, &shown, &scene->theme, area.width);

  /* Frames and parts have many long names, and are set smaller. Sizes go in steps, as each loads a font. */
  scale = pfo_chart_spec_has_frames (slide->chart) && (scale < 1.7 || slide->chart->kind == PFO_CHART_TREEMAP)
              ? 0.95
              : CLAMP (floor (20 * scale) / 20, MIN_CHART_SCALE,
                       slide->chart->kind == PFO_CHART_STACKED ? 1.05 : MAX_CHART_SCALE);
  scene->theme.font_size = scale * em;
  pfo_chart_layout_in (scene, slide->chart, &shown, area);
  scene->theme.font_size = em;
}

/* A conclusion is a whole sentence: it gets two lines, and then smaller type. */
static void
put_title (PfoScene *scene, PfoRect *area, const PfoDeckSlide *slide)
{
  PfoTextStyle style = { .scale = 1.75, .is_bold = TRUE }, one_line = { .scale = 1.5, .is_bold = TRUE };

  /* Slightly smaller type is better than a word alone on the second line. */
  if (pfo_scene_measure (scene, slide->title, style) > area->width
      && pfo_scene_measure (scene, slide->title, one_line) < area->width)
    style = one_line;
  while (style.scale > MIN_TITLE_SCALE && pfo_scene_measure (scene, slide->title, style) > 1.8 * area->width)
    style.scale -= 0.15;
  put_at_top (scene, area, g_strcmp0 (slide->topic, slide->title) != 0 ? slide->topic : NULL,
              PFO_TEXT (.scale = 0.9, .is_bold = TRUE, .color = scene->theme.accent), 1);
  put_at_top (scene, area, slide->title, style, 3);
  put_at_top (scene, area, pfo_deck_slide_get_displaced (slide), PFO_TEXT (.scale = 1.15), 3);
  put_at_top (scene, area, slide->subtitle, PFO_TEXT (.scale = 1.05, .is_dim = TRUE),
              slide->layout == PFO_DECK_MESSAGE ? 10 : 3);
}

static void
put_body (PfoScene *scene, const PfoDeckSlide *slide, const PfoChartState *state, PfoRect area)
{
  put_title (scene, &area, slide);
  pfo_rect_take_top (&area, 0.9 * scene->theme.font_size);
  pfo_rect_take_bottom (&area, 0.3 * scene->theme.font_size);

  if (slide->layout == PFO_DECK_SENTENCES && slide->chart != NULL)
    {
      put_chart (
          scene, slide, state,
          pfo_rect_take_top (&area, (slide->chart->rows->len > 3 && slide->rows->len <= 3 ? 0.6 : 0.4) * area.height));
      pfo_rect_take_top (&area, 0.5 * scene->theme.font_size);
      pfo_slide_add_sentences (scene, slide, area);
    }
  else if (slide->layout == PFO_DECK_SENTENCES)
    pfo_slide_add_sentences (scene, slide, area);
  else if (slide->layout == PFO_DECK_TABLE)
    pfo_slide_add_table (scene, slide, state->selected_key, area);
  else if (slide->layout == PFO_DECK_CHART)
    put_chart (scene, slide, state, area);
}

PfoScene *
pfo_slide_layout (const PfoDeckSlide *slide, const PfoChartState *state, const PfoTheme *theme, double width,
                  const char *page)
{
  PfoScene *scene = pfo_scene_new (theme, width, width / PFO_SLIDE_RATIO);
  double em = scene->theme.font_size = width / SLIDE_WIDTH;
  PfoRect area = { SLIDE_MARGIN * em, 1.7 * em, width - 2 * SLIDE_MARGIN * em, scene->height - 2.1 * em };
  g_auto (PfoViewState) own = { 0 };
  const PfoView *view = slide->view;

  if (state == NULL && view != NULL)
    pfo_view_state_init (&own, view->request, slide->chart);
  if (state == NULL)
    state = &own.chart;

  g_autofree char *caption = view != NULL ? dup_caption (view, state, slide->layout == PFO_DECK_TABLE) : NULL;

  pfo_scene_add_box (scene, (PfoRect){ 0, 0, scene->width, scene->height }, theme->background, 0);
  pfo_scene_add_box (scene, (PfoRect){ 0, 0, scene->width, 0.35 * em }, theme->accent, 0);
  put_footer (scene, &area, caption, page);
  if (view != NULL && slide->layout != PFO_DECK_COVER)
    put_warnings (scene, &area, view->warnings, PFO_TEXT (.scale = 0.75));
  if (slide->note != NULL)
    put_note (scene, &area, slide->note);

  if (slide->layout == PFO_DECK_COVER)
    put_cover (scene, slide, area);
  else
    put_body (scene, slide, state, area);
  return scene;
}

PfoScene *
pfo_slide_layout_tooltip (const PfoScene *slide, const PfoRegion *region, double x, double y)
{
  PfoScene *scene = pfo_scene_new (&slide->theme, slide->width, slide->height);
  g_autofree char *tooltip = pfo_region_dup_tooltip (region);

  if (tooltip == NULL || *tooltip == '\0')
    return scene;

  g_auto (GStrv) lines = g_strsplit (tooltip, "\n", MAX_TOOLTIP_LINES);
  PfoTextStyle style = { .scale = 0.95, .color = scene->theme.background };
  double em = scene->theme.font_size, pad = 0.6 * em;
  PfoRect text = { 0 };

  for (guint i = 0; lines[i] != NULL; i++)
    {
      style.is_bold = i == 0;
      text.width = fmin (fmax (text.width, pfo_scene_measure (scene, lines[i], style)), scene->width / 2);
      text.height += pfo_scene_measure_paragraph (scene, lines[i], style, limit_lines (scene, text, style, 3));
    }
  text.x = fmin (x + em + pad, scene->width - text.width - 2 * pad);
  text.y = y + 1.5 * em + text.height + 2 * pad < scene->height ? y + em + pad : fmax (y - em - text.height, pad);
  pfo_scene_add_box (scene, (PfoRect){ text.x - pad, text.y - pad, text.width + 2 * pad, text.height + 2 * pad },
                     scene->theme.text, 0.4 * em);
  for (guint i = 0; lines[i] != NULL; i++)
    {
      style.is_bold = i == 0;
      put_at_top (scene, &text, lines[i], style, 3);
    }
  return scene;
}

PfoScene *
pfo_figure_layout (const PfoView *view, const PfoChartSpec *chart, const PfoTheme *theme, double width)
{
  PfoScene *scene = pfo_scene_new (theme, width, 0);
  double em = theme->font_size, margin = FIGURE_MARGIN * em;
  PfoRect area = { margin, margin - 0.4 * em, width - 2 * margin, INFINITY };
  PfoTextStyle fine = { .scale = 0.85, .is_dim = TRUE };
  g_auto (PfoViewState) state = { 0 };

  pfo_view_state_init (&state, view->request, chart);

  /* The background comes first, and gets its height last. */
  pfo_scene_add_box (scene, (PfoRect){ 0, 0, width, 1 }, theme->background, 0);
  put_at_top (scene, &area, chart->title != NULL ? chart->title : view->title, PFO_TEXT (.scale = 1.4, .is_bold = TRUE),
              2);
  put_at_top (scene, &area, chart->explanation != NULL ? chart->explanation : view->headline, PFO_TEXT (.scale = 1), 4);
  if (chart->explanation == NULL)
    put_at_top (scene, &area, view->explanation, fine, 4);
  pfo_rect_take_top (&area, 0.8 * em);

  double height =
      fmin (pfo_chart_natural_height (chart, &state.chart, theme, area.width), MAX_FIGURE_CHART_HEIGHT * em);
  g_autofree char *caption = dup_caption (view, &state.chart, FALSE);

  pfo_chart_layout_in (scene, chart, &state.chart, pfo_rect_take_top (&area, height));
  pfo_rect_take_top (&area, 0.8 * em);
  for (guint i = 0; i < view->warnings->len; i++)
    put_at_top (scene, &area, g_ptr_array_index (view->warnings, i), PFO_TEXT (.scale = fine.scale), 4);
  put_at_top (scene, &area, caption, fine, 12);
  scene->height = g_array_index (scene->shapes, PfoShape, 0).rect.height = ceil (area.y + margin - 0.4 * em);
  return scene;
}

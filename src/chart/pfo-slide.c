#include "chart/pfo-slide.h"

#include <glib/gi18n.h>

#include "chart/pfo-slide-parts.h"

/* In font sizes. */
#define SLIDE_WIDTH 64.0
#define SLIDE_MARGIN 3.0
#define MIN_TABLE_HEIGHT 10.0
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

static double
measure_findings (PfoScene *scene, const PfoDeckSlide *slide, PfoTextStyle style, PfoRect area)
{
  double height = 0;

  for (guint i = 0; i < slide->rows->len; i++)
    height += pfo_scene_measure_paragraph (
        scene, slide->view->table->rows[g_array_index (slide->rows, guint32, i)].name, style, area);
  return height;
}

static void
put_findings (PfoScene *scene, const PfoDeckSlide *slide, PfoRect area)
{
  const PfoTable *table = slide->view->table;
  double em = scene->theme.font_size;
  PfoRect numbers = pfo_rect_take_left (&area, 2.8 * em);
  PfoTextStyle style = { .scale = 1.35 };
  PfoTextStyle number_style = {
    .scale = 0.9, .is_bold = TRUE, .color = pfo_color_ink (scene->theme.accent), .align = PFO_ALIGN_CENTER
  };

  pfo_rect_take_top (&area, 0.6 * em);
  while (style.scale > 0.9 && measure_findings (scene, slide, style, area) + slide->rows->len * em > area.height)
    style.scale -= 0.1;

  double spare = (area.height - measure_findings (scene, slide, style, area)) / MAX (slide->rows->len, 1);
  double gap = CLAMP (spare, 0.5 * em, 2.2 * em);

  for (guint i = 0; i < slide->rows->len && area.height >= style.scale * PFO_LINE_PITCH * em; i++)
    {
      guint32 row = g_array_index (slide->rows, guint32, i);
      g_autofree char *key = pfo_table_dup_key (table, row);
      g_autofree char *number = g_strdup_printf ("%u", row + 1);
      double y = area.y + style.scale * PFO_LINE_PITCH * em / 2;
      double height = pfo_scene_add_paragraph (scene, table->rows[row].name, style, area);

      pfo_scene_add_dot (scene, numbers.x + 0.85 * em, y, 0.85 * em, scene->theme.accent);
      pfo_scene_add_text (scene, number, number_style, numbers.x + 0.85 * em, y, numbers.width);
      pfo_scene_add_label_region (
          scene, (PfoRect){ numbers.x - em / 4, area.y - em / 4, numbers.width + area.width + em / 2, height + em / 2 },
          key, NULL);
      pfo_rect_take_top (&area, height + gap);
    }
}

static void
put_cover (PfoScene *scene, const PfoDeckSlide *slide, PfoRect area)
{
  double em = scene->theme.font_size;

  pfo_rect_take_top (&area, fmax (7 - 0.8 * slide->view->table->n_runs, 0.5) * em);
  put_at_top (scene, &area, slide->title, PFO_TEXT (.scale = 2.5, .is_bold = TRUE), 2);
  pfo_scene_add_box (scene, (PfoRect){ area.x, area.y + 0.3 * em, 5 * em, 0.25 * em }, scene->theme.accent, 0);
  pfo_rect_take_top (&area, 1.5 * em);
  put_at_top (scene, &area, slide->headline, PFO_TEXT (.scale = 1.35), 3);
  pfo_rect_take_top (&area, 1.5 * em);
  pfo_slide_add_runs (scene, slide->view->table, area);
}

static void
put_chart (PfoScene *scene, const PfoDeckSlide *slide, const PfoChartState *state, PfoRect area)
{
  PfoChartState titled = *state;
  double em = scene->theme.font_size;

  titled.show_title = g_strcmp0 (slide->title, slide->chart->title) != 0;

  double height = pfo_chart_natural_height (slide->chart, &titled, &scene->theme, area.width);

  /* A flame graph has many long names, and is set smaller; a chart of few rows is set larger. */
  if (slide->chart->kind == PFO_CHART_FLAME)
    scene->theme.font_size = (1.7 * height < area.height ? 1.2 : 0.85) * em;
  else if (slide->rows == NULL && 1.7 * height < area.height)
    scene->theme.font_size = 1.2 * em;
  else if (slide->rows != NULL && height + MIN_TABLE_HEIGHT * em < area.height)
    pfo_slide_add_table (scene, slide, state->selected_key,
                         pfo_rect_take_bottom (&area, area.height - height - 0.8 * em));
  pfo_chart_layout_in (scene, slide->chart, &titled, area);
  scene->theme.font_size = em;
}

static void
put_body (PfoScene *scene, const PfoDeckSlide *slide, const PfoChartState *state, PfoRect area)
{
  put_at_top (scene, &area, slide->title, PFO_TEXT (.scale = 1.7, .is_bold = TRUE), 1);
  put_at_top (scene, &area, slide->headline, PFO_TEXT (.scale = 1.1), slide->layout == PFO_DECK_MESSAGE ? 10 : 2);
  pfo_rect_take_top (&area, 0.9 * scene->theme.font_size);
  pfo_rect_take_bottom (&area, 0.3 * scene->theme.font_size);

  if (slide->layout == PFO_DECK_FINDINGS)
    put_findings (scene, slide, area);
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
  if (view != NULL)
    put_warnings (scene, &area, slide->layout == PFO_DECK_COVER ? view->import_warnings : view->warnings,
                  PFO_TEXT (.scale = 0.75));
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

char *
pfo_slide_dup_page (guint index, guint n_slides)
{
  return g_strdup_printf ("%u / %u", index + 1, n_slides);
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

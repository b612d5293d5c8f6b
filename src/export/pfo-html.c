#include "export/pfo-html.h"

#include "config.h"

#include <glib/gi18n.h>

#include "chart/pfo-slide.h"
#include "export/pfo-html-parts.h"
#include "export/pfo-html-resources.h"
#include "export/pfo-html-source.h"
#include "export/pfo-markup.h"
#include "export/pfo-svg.h"

#define CHART_WIDTH 1120
#define CHART_TEXT_SCALE 1.08
#define MAX_CHART_HEIGHT 1400

typedef struct
{
  const PfoHtmlReport *report;
  GString *out;
  PfoTheme theme;
} Page;

static void
append_asset (GString *out, const char *tag, const char *path)
{
  g_autoptr (GBytes) asset = g_resource_lookup_data (pfo_html_get_resource (), path, 0, NULL);

  g_string_append_printf (out, "<%s>\n%s</%s>\n", tag, (const char *) g_bytes_get_data (asset, NULL), tag);
}

static void
append_sentences (GString *out, const GPtrArray *sentences, const char *css_class)
{
  for (guint i = 0; i < sentences->len; i++)
    pfo_markup_append_element (out, "p", css_class, g_ptr_array_index (sentences, i));
}

static void
append_chart (const Page *page, const PfoView *view, const PfoChartSpec *chart)
{
  g_auto (PfoViewState) state = { 0 };

  pfo_view_state_init (&state, view->request, chart);

  double height = fmin (pfo_chart_natural_height (chart, &state.chart, &page->theme, CHART_WIDTH), MAX_CHART_HEIGHT);
  g_autoptr (PfoScene) scene = pfo_chart_layout (chart, &state.chart, &page->theme, CHART_WIDTH, height);
  g_autofree char *description = pfo_chart_spec_describe (chart);

  g_string_append (page->out, "<figure>");
  pfo_markup_append_element (page->out, "figcaption", NULL, chart->title);

  /* The picture of a flame graph stays only where scripts do not run, as in a mail's preview. */
  if (chart->kind == PFO_CHART_FLAME)
    {
      g_array_set_size (scene->regions, 0);
      pfo_html_append_flame (page->out, view, chart, &page->theme);
    }
  pfo_svg_append (page->out, scene, description);
  g_string_append (page->out, "</figure>\n");
}

static gboolean
is_shown_later (const GPtrArray *views, const PfoChartSpec *chart)
{
  for (guint i = 1; i < views->len; i++)
    {
      const GPtrArray *charts = ((const PfoView *) views->pdata[i])->charts;

      for (guint c = 0; c < charts->len; c++)
        if (g_strcmp0 (((const PfoChartSpec *) charts->pdata[c])->title, chart->title) == 0)
          return TRUE;
    }
  return FALSE;
}

/* The first view gives the page its heading. Of its charts, those that no other view has come last. */
static void
append_remaining_charts (const Page *page)
{
  const PfoView *first = g_ptr_array_index (page->report->views, 0);

  g_string_append (page->out, "<section>");
  for (guint i = 0; i < first->charts->len; i++)
    if (!pfo_chart_spec_is_empty (first->charts->pdata[i])
        && !is_shown_later (page->report->views, first->charts->pdata[i]))
      append_chart (page, first, first->charts->pdata[i]);
  g_string_append (page->out, "</section>\n");
}

static void
append_link (const Page *page, const PfoRequest *link)
{
  for (guint i = 1; i < page->report->views->len; i++)
    {
      const PfoView *target = g_ptr_array_index (page->report->views, i);

      if (target->type != pfo_view_type_find (link->view))
        continue;
      g_string_append_printf (page->out, " <a href=\"#view-%u\">", i);
      pfo_markup_append_text (page->out, target->title);
      g_string_append (page->out, "</a>");
      return;
    }
}

/* The rows under a sentence are paragraphs of its item. */
static void
append_findings (const Page *page, const PfoView *view)
{
  const PfoRow *rows = view->table->rows;

  g_string_append (page->out, "<ol class=\"findings\">");
  for (guint row = 0; row < view->table->n_rows;)
    {
      g_string_append (page->out, "<li>");
      pfo_markup_append_text (page->out, rows[row].name);
      if (row < view->links->len && view->links->pdata[row] != NULL)
        append_link (page, view->links->pdata[row]);
      for (row++; row < view->table->n_rows && rows[row].depth > 0; row++)
        pfo_markup_append_element (page->out, "p", NULL, rows[row].name);
      g_string_append (page->out, "</li>\n");
    }
  g_string_append (page->out, "</ol>\n");
}

/* Where a view stands several times in a row, such as a comparison of each run, they differ only in their headline and
 * first chart. */
static gboolean
continues (const GPtrArray *views, guint index)
{
  return index > 0 && index < views->len
         && ((const PfoView *) views->pdata[index])->type == ((const PfoView *) views->pdata[index - 1])->type;
}

static void
append_section (const Page *page, guint index)
{
  const GPtrArray *views = page->report->views;
  const PfoView *view = g_ptr_array_index (views, index);
  gboolean is_continued = continues (views, index + 1);
  GString *out = page->out;

  if (!continues (views, index))
    {
      g_string_append_printf (out, "<section id=\"view-%u\">", index);
      pfo_markup_append_element (out, "h2", NULL, view->title);
      pfo_markup_append_element (out, "p", "caption", view->caption);
      append_sentences (out, view->warnings, "warning");
    }
  pfo_markup_append_element (out, "p", "headline", view->headline);
  pfo_markup_append_element (out, "p", "caption", view->explanation);
  if (pfo_view_get_listing (view) != NULL)
    {
      pfo_html_append_source (out, pfo_view_get_listing (view), &page->theme);
      append_sentences (out, view->notes, "caption");
      g_string_append (out, "</section>\n");
      return;
    }
  for (guint i = 0; i < (is_continued ? MIN (view->charts->len, 1) : view->charts->len); i++)
    if (!pfo_chart_spec_is_empty (g_ptr_array_index (view->charts, i)))
      append_chart (page, view, g_ptr_array_index (view->charts, i));
  if (is_continued)
    return;

  if (view->type->flags & PFO_VIEW_SENTENCES)
    append_findings (page, view);
  else
    pfo_html_append_table (out, view, page->report->notes, page->report->top, &page->theme);
  append_sentences (out, view->notes, "caption");
  g_string_append (out, "</section>\n");
}

static void
append_pinned (const Page *page)
{
  const GPtrArray *pinned = page->report->pinned;

  g_string_append (page->out, "<section id=\"slides\">");
  pfo_markup_append_element (page->out, "h2", NULL, _ ("Presentation"));
  for (guint i = 0; i < pinned->len; i++)
    {
      g_autofree char *description = pfo_deck_slide_describe (g_ptr_array_index (pinned, i));
      g_autoptr (PfoScene) scene = pfo_slide_layout (g_ptr_array_index (pinned, i), NULL, &page->theme, CHART_WIDTH,
                                                     pfo_deck_slide (pinned, i)->page);

      g_string_append (page->out, "<figure class=\"slide\">");
      pfo_svg_append (page->out, scene, description);
      g_string_append (page->out, "</figure>\n");
    }
  g_string_append (page->out, "</section>\n");
}

static void
append_navigation (const Page *page, guint first)
{
  const GPtrArray *views = page->report->views;

  g_string_append (page->out, "<nav>");
  if (page->report->pinned != NULL)
    {
      g_string_append (page->out, "<a href=\"#slides\">");
      pfo_markup_append_text (page->out, _ ("Presentation"));
      g_string_append (page->out, "</a>");
    }
  for (guint i = first; i < views->len; i++)
    if (!continues (views, i))
      {
        g_string_append_printf (page->out, "<a href=\"#view-%u\">", i);
        pfo_markup_append_text (page->out, ((const PfoView *) g_ptr_array_index (views, i))->title);
        g_string_append (page->out, "</a>");
      }
  g_string_append (page->out, "</nav>\n");
}

static void
append_head (const Page *page)
{
  g_string_append (page->out, "<!DOCTYPE html>\n<html");

  /* Translators: the code of your language, for the HTML export. */
  pfo_markup_append_attribute (page->out, "lang", C_ ("language code", "en"));
  g_string_append (page->out, "><head><meta charset=\"utf-8\">\n"
                              "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                              "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                              "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
                              "<meta name=\"generator\" content=\"Perfolio " PFO_VERSION "\">\n");
  pfo_markup_append_element (page->out, "title", NULL, page->report->title);
  append_asset (page->out, "style", "/html/report.css");
  g_string_append (page->out, "</head><body>\n");
}

GBytes *
pfo_html_write (const PfoHtmlReport *report, const PfoJob *job, GError **error)
{
  g_autoptr (GString) out = g_string_new (NULL);
  const PfoView *first = g_ptr_array_index (report->views, 0);
  gboolean has_summary = report->views->len > 1;
  Page page = { report, out };

  pfo_theme_init (&page.theme, FALSE, FALSE, NULL, CHART_TEXT_SCALE);
  append_head (&page);
  g_string_append (out, "<header>");
  pfo_markup_append_element (out, "h1", NULL, report->title);
  if (has_summary)
    {
      pfo_markup_append_element (out, "p", "headline", first->headline);
      pfo_markup_append_element (out, "p", "caption", first->caption);
    }
  append_sentences (out, first->import_warnings, "warning");
  g_string_append (out, "</header>\n");
  if (has_summary)
    append_navigation (&page, 1);

  g_string_append (out, "<main>\n");
  if (report->pinned != NULL)
    append_pinned (&page);
  for (guint i = has_summary ? 1 : 0; i < report->views->len; i++)
    {
      if (!pfo_job_report (job, (double) i / report->views->len, _ ("Writing the page"), error))
        return NULL;
      append_section (&page, i);
    }
  if (has_summary)
    append_remaining_charts (&page);
  g_string_append (out, "</main>\n");
  append_asset (out, "script", "/html/report.js");
  g_string_append (out, "</body></html>\n");
  return g_string_free_to_bytes (g_steal_pointer (&out));
}

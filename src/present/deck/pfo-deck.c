#include "present/deck/pfo-deck.h"

#include <glib/gi18n.h>

#include "present/costs/pfo-cost-table.h"
#include "present/deck/pfo-auto-deck.h"

/* More than any slide has room for. */
#define MAX_ROWS 40
#define ROWS_BEFORE_SELECTION 3
#define SURELY_SHOWN_ROWS 8
#define MAX_RUNS_OVER_TABLE 3
#define FINDINGS_PER_SLIDE 5
#define MAX_FINDING_SLIDES 2

static char *
dup_unless_empty (const char *text, const char *fallback)
{
  return g_strdup (text != NULL && *text != '\0' ? text : fallback);
}

static PfoDeckSlide *
slide_new (PfoDeckLayout layout, PfoView *view, const char *title)
{
  PfoDeckSlide *slide = g_new0 (PfoDeckSlide, 1);

  slide->layout = layout;
  slide->title = dup_unless_empty (title, view != NULL ? view->title : "");
  if (view != NULL)
    {
      slide->view = pfo_view_ref (view);
      slide->headline = g_strdup (view->headline);
    }
  return slide;
}

void
pfo_deck_slide_free (PfoDeckSlide *slide)
{
  if (slide == NULL)
    return;
  g_free (slide->title);
  g_free (slide->headline);
  g_free (slide->note);
  g_clear_pointer (&slide->view, pfo_view_unref);
  g_clear_pointer (&slide->rows, g_array_unref);
  g_free (slide);
}

/* The first rows or, where the selection lies further down, those around it. */
static void
take_rows (PfoDeckSlide *slide)
{
  const PfoView *view = slide->view;
  const char *selection = view->request->selection;
  guint32 selected = selection != NULL ? pfo_table_find_key (view->table, selection) : PFO_NO_ROW;
  g_autoptr (GArray) rows = pfo_view_arrange (view, 0);
  guint first = 0;

  for (guint i = SURELY_SHOWN_ROWS; i < rows->len && selected != PFO_NO_ROW; i++)
    if (g_array_index (rows, guint32, i) == selected)
      first = i - ROWS_BEFORE_SELECTION;

  slide->n_rows = rows->len;
  slide->rows = g_array_new (FALSE, FALSE, sizeof (guint32));
  if (rows->len > 0)
    g_array_append_vals (slide->rows, &g_array_index (rows, guint32, first), MIN (rows->len - first, MAX_ROWS));
}

static PfoDeckSlide *
table_slide_new (PfoView *view, const char *title)
{
  PfoDeckSlide *slide = slide_new (pfo_view_is (view, "findings") ? PFO_DECK_FINDINGS : PFO_DECK_TABLE, view, title);

  take_rows (slide);
  return slide;
}

static PfoDeckSlide *
chart_slide_new (PfoView *view, const PfoChartSpec *chart, const char *title)
{
  PfoDeckSlide *slide = slide_new (PFO_DECK_CHART, view, title);

  slide->chart = chart;

  /* A bar for each of a few runs leaves room for the figures that its thin slices cannot hold. */
  if (chart->kind == PFO_CHART_STACKED && chart->rows->len <= MAX_RUNS_OVER_TABLE && view->table->n_rows > 0
      && (view->table->rows[0].kind == PFO_ROW_MODULE || view->table->rows[0].kind == PFO_ROW_CATEGORY))
    take_rows (slide);
  return slide;
}

static gboolean
shows_key_early (const PfoChartSpec *chart, const char *key)
{
  if (chart->kind != PFO_CHART_BARS)
    return TRUE;
  for (guint i = 0; i < MIN (chart->rows->len, SURELY_SHOWN_ROWS); i++)
    if (g_strcmp0 (g_array_index (chart->rows, PfoChartRow, i).key, key) == 0)
      return TRUE;
  return FALSE;
}

/* A search, a sort or a selection far down says that the user was reading the table. */
static gboolean
prefers_table (const PfoView *view)
{
  const PfoRequest *request = view->request;

  if (view->charts->len == 0)
    return TRUE;

  const PfoChartSpec *chart = g_ptr_array_index (view->charts, 0);

  if (chart->kind == PFO_CHART_FLAME || chart->kind == PFO_CHART_TIMELINE)
    return FALSE;
  return (request->search != NULL && *request->search != '\0') || request->sort != NULL
         || (request->selection != NULL && pfo_table_find_key (view->table, request->selection) != PFO_NO_ROW
             && !shows_key_early (chart, request->selection));
}

PfoDeckSlide *
pfo_deck_slide_new (PfoView *view, const char *title, const char *note)
{
  guint part = view->request->part;

  if (part == PFO_PART_AUTO || part >= PFO_PART_CHART + view->charts->len)
    part = prefers_table (view) ? PFO_PART_TABLE : PFO_PART_CHART;

  PfoDeckSlide *slide = part == PFO_PART_TABLE
                            ? table_slide_new (view, title)
                            : chart_slide_new (view, g_ptr_array_index (view->charts, part - PFO_PART_CHART), title);

  slide->note = dup_unless_empty (note, NULL);
  return slide;
}

static void
add_findings (GPtrArray *deck, PfoView *view)
{
  guint n_rows = MIN (view->table->n_rows, MAX_FINDING_SLIDES * FINDINGS_PER_SLIDE);
  guint n_slides = MAX ((n_rows + FINDINGS_PER_SLIDE - 1) / FINDINGS_PER_SLIDE, 1);
  guint32 row = 0;

  for (guint i = 1; i <= n_slides; i++)
    {
      PfoDeckSlide *slide = slide_new (PFO_DECK_FINDINGS, view, i > 1 ? _ ("More findings") : NULL);

      slide->rows = g_array_new (FALSE, FALSE, sizeof (guint32));
      for (; row * n_slides < i * n_rows; row++)
        g_array_append_val (slide->rows, row);
      slide->n_rows = slide->rows->len;
      g_ptr_array_add (deck, slide);
    }
}

static void
add_charts (GPtrArray *deck, PfoView *view, guint n_charts)
{
  for (guint i = 0; i < MIN (n_charts, view->charts->len); i++)
    {
      const PfoChartSpec *chart = g_ptr_array_index (view->charts, i);

      if (pfo_chart_spec_is_empty (chart))
        continue;

      PfoDeckSlide *slide = chart_slide_new (view, chart, chart->title);

      /* The headline is about the main chart. */
      if (i > 0)
        {
          g_free (slide->headline);
          slide->headline = g_strdup (chart->explanation);
        }
      g_ptr_array_add (deck, slide);
    }
}

static void
add_table (GPtrArray *deck, PfoView *view)
{
  /* Translators: the title of a slide with a table; %s is that of the slide with its chart, such as "Functions". */
  g_autofree char *title = view->charts->len > 0 ? g_strdup_printf (_ ("%s in figures"), view->title) : NULL;
  PfoDeckSlide *slide = table_slide_new (view, title);

  if (title != NULL)
    g_clear_pointer (&slide->headline, g_free);
  g_ptr_array_add (deck, slide);
}

void
pfo_deck_add_view (GPtrArray *deck, PfoView *view)
{
  if (pfo_view_is (view, "findings"))
    {
      add_findings (deck, view);
      return;
    }
  add_charts (deck, view, G_MAXUINT);
  add_table (deck, view);
}

static void
add_auto_deck (GPtrArray *deck, const PfoStudy *study, const GPtrArray *views)
{
  g_autofree char *title = pfo_deck_dup_title (study);
  /* In a scaling series every time changes, as it should, so a table of changes tells nothing. */
  gboolean is_series = views->len > 1 && pfo_view_is (g_ptr_array_index (views, 1), "scaling");

  g_ptr_array_add (deck, slide_new (PFO_DECK_COVER, g_ptr_array_index (views, 0), title));
  for (guint i = 1; i < views->len; i++)
    {
      PfoView *view = g_ptr_array_index (views, i);
      gboolean is_compare = pfo_view_is (view, "compare");

      /* Comparisons of several runs differ in their waterfall alone, and a meeting has no time for the same bars in
       * another unit. */
      if ((is_compare && i + 1 < views->len && pfo_view_is (g_ptr_array_index (views, i + 1), "compare"))
          || pfo_view_is (view, "modules") || pfo_view_is (view, "categories"))
        add_charts (deck, view, 1);
      else if (is_compare || view->charts->len == 0
               || (pfo_view_is (view, "functions") && view->table->n_rows > SURELY_SHOWN_ROWS && !is_series))
        pfo_deck_add_view (deck, view);
      else
        add_charts (deck, view, G_MAXUINT);
    }
}

static gboolean
add_pinned (GPtrArray *deck, PfoContext *context, const PfoStudy *study, const PfoSlide *pinned, const PfoJob *job,
            GError **error)
{
  g_autoptr (PfoRequest) request = pfo_request_new_from_variant (pinned->request);
  g_autoptr (GError) failure = NULL;
  g_autoptr (PfoView) view = pfo_view_build (context, study, request, job, &failure);

  if (view != NULL)
    g_ptr_array_add (deck, pfo_deck_slide_new (view, pinned->title, pinned->note));
  else if (failure->domain == PFO_ERROR)
    g_ptr_array_add (deck, pfo_deck_slide_new_message (pinned->title, failure->message, pinned->note));
  else
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }
  return TRUE;
}

PfoDeckSlide *
pfo_deck_slide_new_message (const char *title, const char *message, const char *note)
{
  PfoDeckSlide *slide = slide_new (PFO_DECK_MESSAGE, NULL, title);

  slide->headline = g_strdup (message);
  slide->note = dup_unless_empty (note, NULL);
  return slide;
}

GPtrArray *
pfo_deck_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) pfo_deck_slide_free);
}

GPtrArray *
pfo_deck_build (PfoContext *context, const PfoStudy *study, const PfoRequest *options, const PfoJob *job,
                GError **error)
{
  g_autoptr (GPtrArray) deck = pfo_deck_new ();

  for (guint i = 0; i < study->slides->len; i++)
    if (!pfo_job_report (job, (double) i / study->slides->len, _ ("Building views"), error)
        || !add_pinned (deck, context, study, g_ptr_array_index (study->slides, i), job, error))
      return NULL;

  if (deck->len == 0)
    {
      g_autoptr (GPtrArray) views = pfo_auto_deck_build (context, study, options, PFO_AUTO_DECK_BRIEF, job, error);

      if (views == NULL)
        return NULL;
      add_auto_deck (deck, study, views);
    }
  return g_steal_pointer (&deck);
}

PfoRequest *
pfo_deck_slide_drill (const PfoDeckSlide *slide, const char *key)
{
  const PfoView *view = slide->view;

  if (view == NULL || key == NULL || pfo_view_is (view, "details"))
    return NULL;

  guint32 row = pfo_table_find_key (view->table, key);
  gboolean lists_functions = pfo_key_get_grouping (key) != PFO_BY_FUNCTION;

  if (view->links->len > 0)
    return row < view->links->len && g_ptr_array_index (view->links, row) != NULL
               ? pfo_request_copy (g_ptr_array_index (view->links, row))
               : NULL;
  if (!lists_functions && (row == PFO_NO_ROW || view->table->rows[row].group == PFO_NO_ROW))
    return NULL;

  PfoRequest *request = pfo_request_copy (view->request);

  pfo_request_set (&request->search, NULL);
  pfo_request_set (&request->sort, NULL);
  pfo_request_set (&request->zoom, NULL);
  request->part = PFO_PART_AUTO;
  pfo_request_set (&request->view, lists_functions ? "functions" : "details");
  pfo_request_set (lists_functions ? &request->within : &request->selection, key);
  return request;
}

static void
append_sentence (GString *text, const char *sentence)
{
  if (sentence != NULL)
    g_string_append_printf (text, "%s%s", text->len > 0 ? "\n" : "", sentence);
}

char *
pfo_deck_slide_describe (const PfoDeckSlide *slide)
{
  GString *text = g_string_new (NULL);
  g_autofree char *chart = slide->chart != NULL ? pfo_chart_spec_describe (slide->chart) : NULL;

  append_sentence (text, slide->headline);
  append_sentence (text, chart);
  for (guint i = 0; slide->rows != NULL && i < MIN (slide->rows->len, SURELY_SHOWN_ROWS); i++)
    append_sentence (text, slide->view->table->rows[g_array_index (slide->rows, guint32, i)].name);
  append_sentence (text, slide->note);
  append_sentence (text, slide->view != NULL ? slide->view->caption : NULL);
  return g_string_free (text, FALSE);
}

char *
pfo_deck_dup_title (const PfoStudy *study)
{
  const PfoStudyRun *shown[2];
  guint n_shown = 0;

  if (study->title != NULL && *study->title != '\0')
    return g_strdup (study->title);
  for (guint i = 0; i < study->runs->len; i++)
    if (!pfo_study_run (study, i)->hidden && n_shown++ < G_N_ELEMENTS (shown))
      shown[n_shown - 1] = pfo_study_run (study, i);

  if (n_shown == 1)
    return g_strdup_printf (_ ("Performance of %s"), shown[0]->name);
  if (n_shown == 2)
    return g_strdup_printf (_ ("Performance of %s and %s"), shown[0]->name, shown[1]->name);
  return g_strdup_printf (ngettext ("Performance of %u run", "Performance of %u runs", n_shown), n_shown);
}

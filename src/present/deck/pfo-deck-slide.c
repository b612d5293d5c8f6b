/* One slide: what it shows of its view, and its words. */
#include "present/deck/pfo-deck.h"

#include <glib/gi18n.h>

#include "present/costs/pfo-cost-table.h"
#include "present/views/pfo-views.h"

/* More than any slide has room for. */
#define MAX_ROWS 40
#define ROWS_BEFORE_SELECTION 3
#define SURELY_SHOWN_ROWS 8

static PfoDeckSlide *
slide_new (PfoDeckLayout layout, PfoView *view, const char *title, const char *subtitle)
{
  PfoDeckSlide *slide = g_new0 (PfoDeckSlide, 1);

  slide->layout = layout;
  slide->stored = PFO_NONE;
  slide->title = g_strdup (title != NULL ? title : view != NULL ? view->title : "");
  slide->conclusion = g_strdup (slide->title);
  slide->subtitle = g_strdup (subtitle);
  slide->topic = g_strdup (view != NULL && !g_str_equal (view->title, slide->title) ? view->title : NULL);
  slide->view = view != NULL ? pfo_view_ref (view) : NULL;
  return slide;
}

void
pfo_deck_slide_free (PfoDeckSlide *slide)
{
  if (slide == NULL)
    return;
  g_free (slide->topic);
  g_free (slide->title);
  g_free (slide->conclusion);
  g_free (slide->subtitle);
  g_free (slide->note);
  g_free (slide->script);
  g_free (slide->page);
  g_free (slide->id);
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

PfoDeckSlide *
pfo_deck_slide_new_table (PfoView *view)
{
  gboolean has_sentences = (view->type->flags & PFO_VIEW_SENTENCES) != 0;
  PfoDeckSlide *slide =
      slide_new (has_sentences ? PFO_DECK_SENTENCES : PFO_DECK_TABLE, view, view->headline, view->explanation);

  if (has_sentences && view->charts->len > 0)
    slide->chart = g_ptr_array_index (view->charts, 0);
  take_rows (slide);
  return slide;
}

/* The view's headline is about its first chart. A treemap shows what that one does. */
PfoDeckSlide *
pfo_deck_slide_new_chart (PfoView *view, const PfoChartSpec *chart)
{
  gboolean is_main = chart == g_ptr_array_index (view->charts, 0) || chart->kind == PFO_CHART_TREEMAP;
  const char *title = chart->conclusion != NULL           ? chart->conclusion
                      : is_main && view->headline != NULL ? view->headline
                                                          : chart->title;
  PfoDeckSlide *slide = slide_new (
      PFO_DECK_CHART, view, title,
      is_main && chart->conclusion == NULL && view->explanation != NULL ? view->explanation : chart->explanation);

  slide->chart = chart;
  return slide;
}

/* Builds of one program lie in different folders, so a command counts from its program's name. */
static const char *
get_fact (const PfoScope *scope, guint run, const char *key)
{
  const char *value = pfo_run_get_fact (pfo_scope_first_repeat (scope, run)->data, key);

  if (value == NULL || !g_str_equal (key, PFO_FACT_COMMAND))
    return value;

  const char *slash = memrchr (value, '/', strcspn (value, " "));

  /* MAQAO writes "<executable>". */
  return *value == '<' ? NULL : slash != NULL ? slash + 1 : value;
}

/* What was run, where and when, as far as all runs agree. */
static char *
dup_setting (const PfoScope *scope)
{
  static const char *const keys[] = { PFO_FACT_COMMAND, PFO_FACT_PROCESSOR, PFO_FACT_DATE };
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      const char *value = get_fact (scope, 0, keys[i]);

      for (guint run = 1; run < scope->n_runs; run++)
        value = g_strcmp0 (value, get_fact (scope, run, keys[i])) == 0 ? value : NULL;
      if (value != NULL)
        g_string_append_printf (text, "%s%s", text->len > 0 ? " · " : "", value);
    }
  return text->len > 0 ? g_strdup (text->str) : NULL;
}

PfoDeckSlide *
pfo_deck_slide_new_cover (PfoView *view, const PfoStudy *study)
{
  g_autofree char *title = pfo_deck_dup_title (study);
  g_autofree char *setting = dup_setting (view->table->matching->scope);

  return slide_new (PFO_DECK_COVER, view, title, setting);
}

PfoDeckSlide *
pfo_deck_slide_new_message (const char *title, const char *message)
{
  return slide_new (PFO_DECK_MESSAGE, NULL, title, message);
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

  if (view->charts->len == 0 || (view->type->flags & PFO_VIEW_SENTENCES))
    return TRUE;

  const PfoChartSpec *chart = g_ptr_array_index (view->charts, 0);

  if (chart->kind != PFO_CHART_BARS && view->type->flags & PFO_VIEW_OF_SELECTION)
    return FALSE;
  if (pfo_chart_spec_has_frames (chart) || chart->kind == PFO_CHART_TIMELINE)
    return FALSE;
  return (request->search != NULL && *request->search != '\0') || request->sort != NULL
         || (request->selection != NULL && pfo_table_find_key (view->table, request->selection) != PFO_NO_ROW
             && !shows_key_early (chart, request->selection));
}

/* One bar would leave a slide half empty, and only the treemap is coloured by change. */
static guint
choose_chart (const PfoView *view)
{
  const PfoChartSpec *first = g_ptr_array_index (view->charts, 0);
  const PfoChartSpec *last = g_ptr_array_index (view->charts, view->charts->len - 1);

  return last->kind == PFO_CHART_TREEMAP && (first->rows->len == 1 || last->is_differential) ? view->charts->len - 1
                                                                                             : 0;
}

PfoDeckSlide *
pfo_deck_slide_new (PfoView *view)
{
  guint part = view->request->part;

  if (part == PFO_PART_AUTO || part >= PFO_PART_CHART + view->charts->len)
    part = prefers_table (view) ? PFO_PART_TABLE : PFO_PART_CHART + choose_chart (view);
  if (part == PFO_PART_TABLE)
    return pfo_deck_slide_new_table (view);
  return pfo_deck_slide_new_chart (view, g_ptr_array_index (view->charts, part - PFO_PART_CHART));
}

PfoRequest *
pfo_deck_slide_drill (const PfoDeckSlide *slide, const char *key)
{
  const PfoView *view = slide->view;

  if (view == NULL || key == NULL || view->type == &pfo_details_view)
    return NULL;

  guint32 row = pfo_table_find_key (view->table, key);
  PfoGrouping by = pfo_key_get_grouping (key);

  if (view->links->len > 0)
    return row < view->links->len && g_ptr_array_index (view->links, row) != NULL
               ? pfo_request_copy (g_ptr_array_index (view->links, row))
               : NULL;
  if (by == PFO_BY_FUNCTION && pfo_matching_find_key (view->table->matching, key) == PFO_NONE)
    return NULL;

  PfoRequest *request = pfo_request_copy (view->request);

  pfo_request_set (&request->search, NULL);
  pfo_request_set (&request->sort, NULL);
  pfo_request_set (&request->zoom, NULL);
  pfo_request_set (&request->selection, by == PFO_BY_FUNCTION ? key : NULL);
  pfo_request_set (&request->within, by != PFO_BY_FUNCTION ? key : NULL);
  pfo_request_set_view (request, by == PFO_BY_FUNCTION ? &pfo_details_view : &pfo_modules_view);
  request->by = by;
  request->automatic = TRUE;
  request->in_story = FALSE;
  request->part = by == PFO_BY_FUNCTION ? PFO_PART_AUTO : PFO_PART_CHART + 1;
  return request;
}

const char *
pfo_deck_slide_get_displaced (const PfoDeckSlide *slide)
{
  return slide->id == NULL && slide->topic != NULL && !g_str_equal (slide->title, slide->conclusion) ? slide->conclusion
                                                                                                     : NULL;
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

  append_sentence (text, pfo_deck_slide_get_displaced (slide));
  append_sentence (text, slide->subtitle);
  append_sentence (text, chart);
  for (guint i = 0; slide->rows != NULL && i < MIN (slide->rows->len, SURELY_SHOWN_ROWS); i++)
    append_sentence (text, slide->view->table->rows[g_array_index (slide->rows, guint32, i)].name);
  append_sentence (text, slide->note);
  append_sentence (text, slide->view != NULL ? slide->view->caption : NULL);
  return g_string_free (text, FALSE);
}

char *
pfo_deck_slide_dup_notes (const PfoDeckSlide *slide)
{
  const PfoView *view = slide->view;
  GString *text = g_string_new (slide->script);

  if (view == NULL)
    return g_string_free (text, FALSE);
  if (g_strcmp0 (view->headline, slide->title) != 0 && g_strcmp0 (view->headline, slide->subtitle) != 0)
    append_sentence (text, view->headline);
  for (guint i = 0; i < view->notes->len; i++)
    append_sentence (text, g_ptr_array_index (view->notes, i));
  for (guint i = 0; i < view->warnings->len; i++)
    append_sentence (text, g_ptr_array_index (view->warnings, i));
  append_sentence (text, view->caption);
  return g_string_free (text, FALSE);
}

char *
pfo_deck_dup_title (const PfoStudy *study)
{
  const PfoStudyRun *shown[2];
  guint n_shown = 0, fewest = G_MAXUINT, most = 0;

  if (study->title != NULL && *study->title != '\0')
    return g_strdup (study->title);
  for (guint i = 0; i < study->runs->len; i++)
    {
      const PfoStudyRun *run = pfo_study_run (study, i);

      if (run->hidden)
        continue;
      if (n_shown++ < G_N_ELEMENTS (shown))
        shown[n_shown - 1] = run;
      fewest = MIN (fewest, pfo_study_run_get_workers (run));
      most = MAX (most, pfo_study_run_get_workers (run));
    }

  if (n_shown == 1)
    return g_strdup_printf (_ ("Performance of %s"), shown[0]->name);
  if (n_shown == 2)
    return g_strdup_printf (_ ("Performance of %s and %s"), shown[0]->name, shown[1]->name);
  if (fewest > 0 && fewest < most)
    return g_strdup_printf (ngettext ("Performance from %u to %u worker", "Performance from %u to %u workers", most),
                            fewest, most);
  return g_strdup_printf (ngettext ("Performance of %u run", "Performance of %u runs", n_shown), n_shown);
}

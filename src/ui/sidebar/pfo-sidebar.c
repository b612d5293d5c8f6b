#include "ui/sidebar/pfo-sidebar.h"

#include <glib/gi18n.h>

#include "analysis/compare/pfo-compare-ranking.h"
#include "analysis/history/pfo-series.h"
#include "present/wording/pfo-format.h"
#include "ui/pfo-option-menu.h"
#include "ui/pfo-view-loader.h"
#include "ui/pfo-widgets.h"
#include "ui/sidebar/pfo-run-actions.h"
#include "ui/sidebar/pfo-run-row.h"

/* GTK builds up to 200 rows at once, in sight or not, so many runs are listed a few at a time. */
#define RUNS_AT_A_TIME 16

struct _PfoSidebar
{
  PfoPane parent_instance;

  GtkSliceListModel *listed;
  GtkLabel *ranking;
  PfoOptionMenu *event_menu;

  PfoDocument *document;
};

G_DEFINE_FINAL_TYPE (PfoSidebar, pfo_sidebar, PFO_TYPE_PANE)

/* NULL where it would say nothing true. */
static const PfoChange *
get_change (const PfoTableRun *run)
{
  const PfoChange *change = NULL;

  if (run->change != NULL && !run->is_baseline && !run->change->has_failed)
    change = !isnan (run->figures->elapsed) ? &run->change->elapsed : &run->change->cost;
  return change != NULL && !isnan (change->percent) ? change : NULL;
}

/* The change is always of the total that stands before it. */
static char *
dup_figures (const PfoTable *table, guint index, gboolean is_series)
{
  const PfoScopeRun *figures = table->runs[index].figures;
  const PfoChange *change = get_change (&table->runs[index]);
  GString *text = g_string_new (NULL);

  if (!isnan (figures->elapsed))
    pfo_run_row_add_part (text, _ ("%s wall"), pfo_format_brief (figures->elapsed, PFO_UNIT_SECONDS).text);
  else if (!isnan (figures->seconds))
    pfo_run_row_add_part (text, "%s", pfo_format_brief (figures->seconds, PFO_UNIT_SECONDS).text);
  else if (!isnan (figures->event_count))
    pfo_run_row_add_part (text, _ ("%s events"), pfo_format_brief (figures->event_count, PFO_UNIT_COUNT).text);
  if (change == NULL || is_series || text->len == 0)
    return g_string_free (text, FALSE);
  pfo_run_row_add_part (text, "%s", pfo_format_signed (change->percent, PFO_UNIT_PERCENT).text);
  if (change->verdict == PFO_VERDICT_WITHIN_NOISE)
    pfo_run_row_add_part (text, "%s", pfo_verdict_get_label (PFO_VERDICT_WITHIN_NOISE));
  return g_string_free (text, FALSE);
}

/* With nothing but shares, no run is faster than another. */
static gboolean
rank (const PfoTable *table, PfoRanking *ranking)
{
  PfoBasis basis = PFO_BASIS_AUTO;

  if (table->n_runs < 2 || table->matching == NULL || !pfo_basis_resolve (table->matching->scope, &basis, NULL)
      || (basis == PFO_BASIS_SHARE && !pfo_scope_has_elapsed (table->matching->scope)))
    return FALSE;
  *ranking = pfo_rank_runs (table->matching, basis);
  return TRUE;
}

/* Whether no other run is all but equal to it, or within noise of it. */
static gboolean
stands_alone (const PfoTable *table, guint run)
{
  const PfoChange *own = get_change (&table->runs[run]);

  for (guint i = 0; i < table->n_runs; i++)
    {
      const PfoChange *other = get_change (&table->runs[i]);
      const PfoChange *between = table->runs[run].is_baseline ? other : table->runs[i].is_baseline ? own : NULL;

      if (i == run || (other == NULL && !table->runs[i].is_baseline))
        continue;
      if (fabs ((own != NULL ? own->percent : 0) - (other != NULL ? other->percent : 0)) < PFO_NEGLIGIBLE_PERCENT
          || (between != NULL && between->verdict == PFO_VERDICT_WITHIN_NOISE))
        return FALSE;
    }
  return TRUE;
}

/* Of two runs, the change says it all. */
static const char *
get_standing (const PfoTable *table, const PfoRanking *ranking, guint run)
{
  if (table->n_runs < 3 || ranking->all_but_equal || ranking->all_in_noise)
    return NULL;
  if (run == ranking->fastest && stands_alone (table, run))
    return _ ("fastest");
  if (run == ranking->slowest && stands_alone (table, run))
    return _ ("slowest");
  return run == ranking->focus ? _ ("largest change") : NULL;
}

static char *
dup_verdict (const PfoRanking *ranking)
{
  if (ranking->all_in_noise)
    return g_strdup (_ ("No run differs from the baseline beyond noise."));
  if (ranking->all_but_equal)
    return g_strdup_printf (_ ("The runs are all but equal: within %s of each other."),
                            pfo_format_brief (ranking->spread, PFO_UNIT_PERCENT).text);
  return NULL;
}

static void
adjust (GtkWidget *owner, PfoRequest *request)
{
  /* Only the totals are wanted, and categories give the shortest table. */
  if (pfo_document_count_shown_runs (PFO_SIDEBAR (owner)->document) > 1)
    pfo_request_set_view (request, &pfo_compare_view);
  request->by = PFO_BY_CATEGORY;
}

static void
show (GtkWidget *owner, PfoView *view, const GError *error)
{
  PfoSidebar *self = PFO_SIDEBAR (owner);
  GListModel *runs = pfo_document_get_runs (self->document);
  PfoRanking ranking = { 0 };
  /* Among commits the baseline is one run of many, and its bad luck would make all others look faster. */
  gboolean is_series = view != NULL && pfo_history_is_series (view->table->matching->scope);
  gboolean is_ranked = view != NULL && !is_series && rank (view->table, &ranking);
  g_autofree char *verdict = is_ranked ? dup_verdict (&ranking) : NULL;

  for (guint i = 0; i < g_list_model_get_n_items (runs); i++)
    {
      guint run = 0;
      g_autofree char *figures = NULL;

      while (view != NULL && run < view->table->n_runs && view->table->runs[run].index != i)
        run++;
      if (view != NULL && run < view->table->n_runs)
        figures = dup_figures (view->table, run, is_series);
      g_object_set (pfo_list_peek (runs, i), "figures", figures, "standing",
                    figures != NULL && is_ranked ? get_standing (view->table, &ranking, run) : NULL, NULL);
    }
  pfo_label_show_text (self->ranking, verdict);
}

static void
offer_events (PfoSidebar *self)
{
  const PfoStudy *study = pfo_document_get_study (self->document);
  g_autoptr (GPtrArray) events = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  const char *fallback = study->event;

  for (guint i = 0; i < study->runs->len; i++)
    {
      const PfoRun *run = pfo_study_run_repeat (pfo_study_run (study, i), 0);

      /* Runs that each have one event leave nothing to choose, even where those differ. */
      for (guint p = 0; run->profiles->len > 1 && p < run->profiles->len; p++)
        {
          const char *event = ((const PfoProfile *) g_ptr_array_index (run->profiles, p))->event;

          if (event != NULL && !g_ptr_array_find_with_equal_func (events, event, g_str_equal, NULL))
            g_ptr_array_add (events, (gpointer) event);
          if (fallback == NULL && p == run->default_profile)
            fallback = event;
        }
    }
  pfo_option_menu_set_choices (self->event_menu, (const char *const *) events->pdata,
                               (const char *const *) events->pdata, fallback);
}

static void
pfo_sidebar_attach (PfoPane *pane, PfoSession *session)
{
  PfoSidebar *self = PFO_SIDEBAR (pane);

  self->document = session->document;
  g_object_set (self->event_menu, "options", pfo_navigation_get_options (session->navigation, NULL), NULL);
  pfo_follow (self, session->document, "study-changed", offer_events);
  offer_events (self);
  pfo_view_loader_attach (GTK_WIDGET (self), session, &pfo_runs_view, PFO_VIEW_LOADER_DEFAULT, adjust, show);
}

static void
list_more (gpointer data)
{
  g_autoptr (GtkSliceListModel) listed = data;
  guint size = gtk_slice_list_model_get_size (listed);

  if (g_list_model_get_n_items (G_LIST_MODEL (listed)) == size)
    gtk_slice_list_model_set_size (listed, size + RUNS_AT_A_TIME);
}

static void
list_more_soon (PfoSidebar *self)
{
  if (self->listed != NULL)
    g_idle_add_once (list_more, g_object_ref (self->listed));
}

static void
pfo_sidebar_class_init (PfoSidebarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  PFO_PANE_CLASS (klass)->attach = pfo_sidebar_attach;
  pfo_run_actions_install (widget_class);
  g_type_ensure (PFO_TYPE_OPTION_MENU);
  g_type_ensure (PFO_TYPE_RUN_ROW);
  gtk_widget_class_set_template_from_resource (widget_class, PFO_RESOURCE ("sidebar/pfo-sidebar.ui"));
  gtk_widget_class_bind_template_child (widget_class, PfoSidebar, ranking);
  gtk_widget_class_bind_template_child (widget_class, PfoSidebar, listed);
  gtk_widget_class_bind_template_callback (widget_class, list_more_soon);
  gtk_widget_class_bind_template_child (widget_class, PfoSidebar, event_menu);
}

static void
pfo_sidebar_init (PfoSidebar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

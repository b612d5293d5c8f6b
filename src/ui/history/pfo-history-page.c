#include "config.h"

#include "ui/history/pfo-history-page.h"

#include <glib/gi18n.h>

#include "analysis/history/pfo-series.h"
#include "ui/chart/pfo-chart-view.h"
#include "ui/pfo-view-loader.h"
#include "ui/pfo-widgets.h"

#define PFO_TYPE_STEP_ITEM (pfo_step_item_get_type ())
G_DECLARE_FINAL_TYPE (PfoStepItem, pfo_step_item, PFO, STEP_ITEM, PfoItem)

struct _PfoStepItem
{
  PfoItem parent_instance;
};

G_DEFINE_FINAL_TYPE (PfoStepItem, pfo_step_item, PFO_TYPE_ITEM)

static void
pfo_step_item_class_init (PfoStepItemClass *klass)
{
  pfo_item_class_add (klass, "sentence", G_TYPE_STRING);
  pfo_item_class_add (klass, "remarks", G_TYPE_STRING);
  pfo_item_class_add (klass, "mark", G_TYPE_STRING);
  pfo_item_class_add (klass, "mark-classes", G_TYPE_STRV);
  pfo_item_class_add (klass, "target", G_TYPE_VARIANT); /* its row in the view, for actions */
  pfo_item_class_add (klass, "has-source", G_TYPE_BOOLEAN);
}

static void
pfo_step_item_init (PfoStepItem *self)
{
}

struct _PfoHistoryPage
{
  PfoPane parent_instance;

  GtkStack *stack;
  AdwBin *error_bin, *chart_bin;
  GtkLabel *headline, *caption, *warnings, *notes;
  GtkWidget *by_commit;
  GtkListBox *steps;

  PfoViewLoader *loader;
  GListStore *step_items; /* the list box keeps it */
};

G_DEFINE_FINAL_TYPE (PfoHistoryPage, pfo_history_page, PFO_TYPE_PANE)

static void
follow_link (PfoHistoryPage *self, guint row, const PfoViewType *target)
{
  PfoNavigation *navigation = pfo_pane_get_session (self)->navigation;
  const PfoView *view = pfo_view_loader_get_view (self->loader);

  if (view == NULL || row >= view->links->len)
    return;

  g_autoptr (PfoRequest) link = pfo_request_copy (view->links->pdata[row]);

  pfo_request_set_view (link, target);
  if (target == &pfo_source_view)
    {
      pfo_request_set (&link->against, link->runs[0]);
      pfo_request_set (&link->run, link->runs[1]);
    }
  pfo_navigation_go (navigation, link);
}

static void
source_action (GtkWidget *widget, const char *name, GVariant *row)
{
  follow_link (PFO_HISTORY_PAGE (widget), g_variant_get_uint32 (row), &pfo_source_view);
}

static void
on_row_activated (PfoHistoryPage *self, GtkListBoxRow *row)
{
  follow_link (self, (guint) gtk_list_box_row_get_index (row), &pfo_compare_view);
}

static void
on_flag_activated (PfoHistoryPage *self, const char *key)
{
  follow_link (self, pfo_table_find_key (pfo_view_loader_get_view (self->loader)->table, key), &pfo_compare_view);
}

static void
fill_step (gpointer item, guint row, gconstpointer data)
{
  const PfoTable *table = data;
  gboolean is_slower = pfo_table_find_column (table, "stake", PFO_NO_RUN)->numbers[row] > 0;

  g_object_set (item, "sentence", pfo_table_find_column (table, "sentence", PFO_NO_RUN)->texts[row], "remarks",
                pfo_table_find_column (table, "remarks", PFO_NO_RUN)->texts[row], "mark", is_slower ? "▲" : "▼",
                "mark-classes", (const char *[]){ is_slower ? "error" : "success", NULL }, "target",
                g_variant_new_uint32 (row), "has-source", table->rows[row].file != NULL, NULL);
}

static void
show (GtkWidget *owner, PfoView *view, const GError *error)
{
  PfoHistoryPage *self = PFO_HISTORY_PAGE (owner);
  guint n_steps = view != NULL ? view->table->n_rows : 0;

  adw_bin_set_child (self->error_bin, error != NULL ? pfo_error_page_new (_ (pfo_history_view.title), error) : NULL);
  gtk_stack_set_visible_child_name (self->stack, view != NULL ? "view" : "error");
  pfo_chart_view_set_view (PFO_CHART_VIEW (adw_bin_get_child (self->chart_bin)), view, 0);
  pfo_list_fill (self->step_items, n_steps, fill_step, view != NULL ? view->table : NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->steps), n_steps > 0);
  if (view == NULL)
    return;
  pfo_label_show_text (self->headline, view->headline);
  pfo_label_show_text (self->caption, view->caption);
  pfo_label_show_sentences (self->warnings, view->warnings);
  pfo_label_show_sentences (self->notes, view->notes);
  gtk_widget_set_visible (self->by_commit, pfo_history_can_order_by_commit (view->table->matching->scope));
}

/* The user comes back from a step, where only its two runs were shown. */
static void
show_all_runs (PfoHistoryPage *self)
{
  pfo_view_options_reset (pfo_navigation_get_options (pfo_pane_get_session (self)->navigation, NULL), "runs");
}

/* A folder gives its files by name, which for hashes is no order at all. */
static void
choose_order (PfoHistoryPage *self)
{
  PfoSession *session = pfo_pane_get_session (self);
  const PfoStudy *study = pfo_document_get_study (session->document);
  gboolean are_dated = TRUE;

  for (guint i = 0; i < study->runs->len; i++)
    are_dated &= pfo_study_run (study, i)->hidden
                 || pfo_study_run_repeat (pfo_study_run (study, i), 0)->execution.commit_time != 0;
  g_object_set (pfo_navigation_get_options (session->navigation, &pfo_history_view), "by-commit", are_dated, NULL);
}

static void
pfo_history_page_attach (PfoPane *pane, PfoSession *session)
{
  PfoHistoryPage *self = PFO_HISTORY_PAGE (pane);
  GtkWidget *chart = pfo_chart_view_new (session);

  pfo_chart_view_set_full_height (PFO_CHART_VIEW (chart), TRUE);
  g_signal_connect_swapped (chart, "activated", G_CALLBACK (on_flag_activated), self);
  adw_bin_set_child (self->chart_bin, chart);
  pfo_widget_use_options (self, pfo_navigation_get_options (session->navigation, &pfo_history_view));
  g_signal_connect (self, "map", G_CALLBACK (show_all_runs), NULL);
  pfo_follow (self, session->document, "study-changed", choose_order);
  choose_order (self);
  self->loader =
      pfo_view_loader_attach (GTK_WIDGET (self), session, &pfo_history_view, PFO_VIEW_LOADER_DEFAULT, NULL, show);
}

static void
pfo_history_page_class_init (PfoHistoryPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  PFO_PANE_CLASS (klass)->attach = pfo_history_page_attach;
  gtk_widget_class_set_template_from_resource (widget_class, PFO_RESOURCE ("history/pfo-history-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, PfoHistoryPage, stack);
  gtk_widget_class_bind_template_child (widget_class, PfoHistoryPage, error_bin);
  gtk_widget_class_bind_template_child (widget_class, PfoHistoryPage, chart_bin);
  gtk_widget_class_bind_template_child (widget_class, PfoHistoryPage, headline);
  gtk_widget_class_bind_template_child (widget_class, PfoHistoryPage, caption);
  gtk_widget_class_bind_template_child (widget_class, PfoHistoryPage, warnings);
  gtk_widget_class_bind_template_child (widget_class, PfoHistoryPage, notes);
  gtk_widget_class_bind_template_child (widget_class, PfoHistoryPage, by_commit);
  gtk_widget_class_bind_template_child (widget_class, PfoHistoryPage, steps);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
  gtk_widget_class_install_action (widget_class, "history.source", "u", source_action);
}

static void
pfo_history_page_init (PfoHistoryPage *self)
{
  g_autoptr (GListStore) items = g_list_store_new (PFO_TYPE_STEP_ITEM);

  gtk_widget_init_template (GTK_WIDGET (self));
  self->step_items = items;
  pfo_list_box_bind (self->steps, G_LIST_MODEL (items), PFO_RESOURCE ("history/pfo-step-row.ui"), NULL);
}

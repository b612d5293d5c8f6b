#include "config.h"

#include "ui/pages/pfo-overview-page.h"

#include <glib/gi18n.h>

#include "analysis/compare/pfo-outlier.h"
#include "ui/chart/pfo-chart-view.h"
#include "ui/pages/pfo-facts-card.h"
#include "ui/pfo-view-loader.h"
#include "ui/pfo-widgets.h"

#define CARD_WIDTH 400

struct _PfoOverviewPage
{
  PfoPane parent_instance;

  GtkScrolledWindow *scroller;
  GtkLabel *headline, *caption, *warnings;
  GtkWidget *spinner, *findings_bin;
  GtkListBox *findings;
  GtkBox *main_column, *other_column; /* of charts: side by side where there is room */

  PfoSession *session;
  GListStore *finding_items; /* the list box keeps it */
};

G_DEFINE_FINAL_TYPE (PfoOverviewPage, pfo_overview_page, PFO_TYPE_PANE)

static PfoOverviewPage *
page_of (GtkWidget *section)
{
  return PFO_OVERVIEW_PAGE (gtk_widget_get_ancestor (section, PFO_TYPE_OVERVIEW_PAGE));
}

/* Goes to the table that lists a row of that kind. */
static void
show_in_table (PfoOverviewPage *self, const char *key)
{
  PfoRowKind kind = pfo_row_key_get_kind (key);
  const PfoViewType *view = kind == PFO_ROW_MODULE     ? &pfo_modules_view
                            : kind == PFO_ROW_CATEGORY ? &pfo_categories_view
                                                       : &pfo_functions_view;
  g_autoptr (PfoRequest) request = pfo_navigation_dup_request (self->session->navigation, view);

  pfo_request_set (&request->within, NULL);
  pfo_navigation_go (self->session->navigation, request);
}

static void
on_table_clicked (GtkWidget *button, PfoChartView *chart)
{
  const PfoChartSpec *spec = pfo_chart_view_get_spec (chart);

  show_in_table (page_of (button), pfo_chart_spec_get_key (spec, 0));
}

static GtkWidget *
build_card (PfoOverviewPage *self, PfoView *view, guint index)
{
  const PfoChartSpec *spec = view->charts->pdata[index];
  GtkWidget *card = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "css-classes",
                                  (const char *[]){ "card", "overview-card", NULL }, NULL);
  GtkWidget *bar = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "icon-name", "view-list-symbolic", "has-frame", FALSE, NULL);
  GtkWidget *chart = pfo_chart_view_new (self->session);

  pfo_chart_view_set_view (PFO_CHART_VIEW (chart), view, index);
  pfo_chart_view_set_full_height (PFO_CHART_VIEW (chart), TRUE);
  g_object_set (chart, "width-request", CARD_WIDTH, "vexpand", TRUE, NULL);
  pfo_widget_describe (button, _ ("Show as Table"));
  g_signal_connect_swapped (chart, "activated", G_CALLBACK (show_in_table), self);
  g_signal_connect (button, "clicked", G_CALLBACK (on_table_clicked), chart);

  gtk_box_append (GTK_BOX (bar),
                  g_object_new (GTK_TYPE_LABEL, "label", spec->title, "xalign", 0.0f, "hexpand", TRUE, "ellipsize",
                                PANGO_ELLIPSIZE_END, "css-classes", (const char *[]){ "heading", NULL }, NULL));
  gtk_box_append (GTK_BOX (bar), button);
  gtk_box_append (GTK_BOX (card), bar);
  gtk_box_append (GTK_BOX (card), chart);
  return card;
}

static void
show_overview (GtkWidget *owner, PfoView *view, const GError *error)
{
  PfoOverviewPage *self = PFO_OVERVIEW_PAGE (owner);

  gtk_widget_set_visible (self->spinner, FALSE);
  pfo_box_clear (self->main_column);
  pfo_box_clear (self->other_column);
  pfo_label_show_text (self->headline, view ? (view->headline ? view->headline : view->title) : NULL);
  pfo_label_show_text (self->caption, view ? view->caption : error ? error->message : NULL);
  pfo_label_show_sentences (self->warnings, view ? view->warnings : NULL);
  for (guint i = 0; view && i < view->charts->len; i++)
    if (!pfo_chart_spec_is_empty (view->charts->pdata[i]))
      gtk_box_append (i > 0 ? self->other_column : self->main_column, build_card (self, view, i));
}

static void
on_finding_activated (PfoOverviewPage *self, GtkListBoxRow *row)
{
  PfoFindingItem *item = pfo_list_peek (self->finding_items, (guint) gtk_list_box_row_get_index (row));
  g_autoptr (PfoRequest) link = g_value_dup_boxed (pfo_item_peek (item, "link"));
  GtkAdjustment *scroll = gtk_scrolled_window_get_vadjustment (self->scroller);

  /* The summary and the facts of the runs end this very page. */
  if (pfo_view_type_find (link->view) == &pfo_runs_view || pfo_view_type_find (link->view) == &pfo_summary_view)
    gtk_adjustment_set_value (scroll, gtk_adjustment_get_upper (scroll));
  else
    pfo_navigation_go (self->session->navigation, link);
}

static void
fill_finding (gpointer item, guint row, gconstpointer data)
{
  const PfoView *view = data;
  const PfoRequest *link = row < view->links->len ? view->links->pdata[row] : NULL;
  const PfoTableColumn *repeats = pfo_table_find_column (view->table, "repeat", PFO_NO_RUN);
  g_autofree char *choice =
      repeats != NULL && repeats->numbers[row] > 0 ? pfo_outlier_dup_choice (
          pfo_table_find_column (view->table, "run", PFO_NO_RUN)->texts[row], (guint) repeats->numbers[row] - 1)
                                                   : NULL;

  g_object_set (item, "sentence", view->table->rows[row].name, "link", link, "has-link", link != NULL, "repeat",
                g_variant_new_string (choice != NULL ? choice : ""), "has-repeat", choice != NULL, NULL);
}

static void
show_findings (GtkWidget *owner, PfoView *view, const GError *error)
{
  PfoOverviewPage *self = page_of (owner);
  guint count = view ? view->table->n_rows : 0;

  pfo_list_fill (self->finding_items, count, fill_finding, view);
  gtk_widget_set_visible (GTK_WIDGET (self->findings), count > 0);
}

static void
pfo_overview_page_attach (PfoPane *pane, PfoSession *session)
{
  PfoOverviewPage *self = PFO_OVERVIEW_PAGE (pane);

  self->session = session;
  pfo_view_loader_attach (GTK_WIDGET (self), session, &pfo_overview_view, PFO_VIEW_LOADER_DEFAULT, NULL, show_overview);
  pfo_view_loader_attach (self->findings_bin, session, &pfo_findings_view, PFO_VIEW_LOADER_DEFAULT, NULL,
                          show_findings);
}

static void
pfo_overview_page_class_init (PfoOverviewPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  PFO_PANE_CLASS (klass)->attach = pfo_overview_page_attach;
  g_type_ensure (PFO_TYPE_FACTS_CARD);
  gtk_widget_class_set_template_from_resource (widget_class, PFO_RESOURCE ("pages/pfo-overview-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, PfoOverviewPage, scroller);
  gtk_widget_class_bind_template_child (widget_class, PfoOverviewPage, spinner);
  gtk_widget_class_bind_template_child (widget_class, PfoOverviewPage, headline);
  gtk_widget_class_bind_template_child (widget_class, PfoOverviewPage, caption);
  gtk_widget_class_bind_template_child (widget_class, PfoOverviewPage, warnings);
  gtk_widget_class_bind_template_child (widget_class, PfoOverviewPage, findings_bin);
  gtk_widget_class_bind_template_child (widget_class, PfoOverviewPage, findings);
  gtk_widget_class_bind_template_child (widget_class, PfoOverviewPage, main_column);
  gtk_widget_class_bind_template_child (widget_class, PfoOverviewPage, other_column);
  gtk_widget_class_bind_template_callback (widget_class, on_finding_activated);
}

static void
pfo_overview_page_init (PfoOverviewPage *self)
{
  g_autoptr (GListStore) items = g_list_store_new (PFO_TYPE_FINDING_ITEM);
  g_autoptr (GtkBuilderScope) scope = gtk_builder_cscope_new ();

  gtk_widget_init_template (GTK_WIDGET (self));
  self->finding_items = items;
  gtk_builder_cscope_add_callback (scope, pfo_label_keep_options_whole);
  pfo_list_box_bind (self->findings, G_LIST_MODEL (items), PFO_RESOURCE ("pages/pfo-finding-row.ui"), scope);
}

#include "config.h"

#include "ui/pfo-overview-page.h"

#include <glib/gi18n.h>

#include "present/table/pfo-cell.h"
#include "ui/pfo-chart-view.h"
#include "ui/pfo-view-loader.h"
#include "ui/pfo-widgets.h"

#define MAX_WIDTH 1600
#define CARD_WIDTH 400
#define MAX_FACT_RUNS 12

struct _PfoOverviewPage
{
  AdwBin parent_instance;

  PfoSession *session;
  GtkBox *header, *findings, *facts;
  GtkBox *columns[2]; /* the main chart, and the others: side by side where there is room */
  GtkAdjustment *scroll;
};

G_DEFINE_FINAL_TYPE (PfoOverviewPage, pfo_overview_page, ADW_TYPE_BIN)

static PfoOverviewPage *
page_of (GtkWidget *section)
{
  return PFO_OVERVIEW_PAGE (gtk_widget_get_ancestor (section, PFO_TYPE_OVERVIEW_PAGE));
}

/* Goes to the table that lists a row of that kind. */
static void
show_in_table (PfoOverviewPage *self, const char *key)
{
  gboolean is_module = key && g_str_has_prefix (key, "module\t");
  gboolean is_category = key && g_str_has_prefix (key, "category\t");
  g_autoptr (PfoRequest) request =
      pfo_session_dup_request (self->session, is_module || is_category ? "modules" : "functions");

  if (is_module || is_category)
    request->by = is_category ? PFO_BY_CATEGORY : PFO_BY_MODULE;
  pfo_request_set (&request->within, NULL);
  pfo_session_navigate (self->session, request);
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

  pfo_box_clear (self->header);
  pfo_box_clear (self->columns[0]);
  pfo_box_clear (self->columns[1]);
  if (error)
    gtk_box_append (self->header, pfo_paragraph_new (error->message, NULL));
  if (!view)
    return;

  gtk_box_append (self->header, pfo_paragraph_new (view->headline ? view->headline : view->title, "title-3"));
  gtk_box_append (self->header, pfo_paragraph_new (view->caption, "dim-label"));
  for (guint i = 0; i < view->warnings->len; i++)
    gtk_box_append (self->header, pfo_paragraph_new (view->warnings->pdata[i], "warning"));
  for (guint i = 0; i < view->charts->len; i++)
    if (!pfo_chart_spec_is_empty (view->charts->pdata[i]))
      gtk_box_append (self->columns[i > 0], build_card (self, view, i));
}

static void
on_finding_activated (PfoOverviewPage *self, GtkListBoxRow *row)
{
  /* Navigating may rebuild the list, and free the row's own request. */
  g_autoptr (PfoRequest) link = pfo_request_copy (g_object_get_data (G_OBJECT (row), "link"));

  /* The facts of the runs end this very page. */
  if (g_str_equal (link->view, "runs"))
    gtk_adjustment_set_value (self->scroll, gtk_adjustment_get_upper (self->scroll));
  else
    pfo_session_navigate (self->session, link);
}

static GtkWidget *
build_finding (const char *sentence, const PfoRequest *link)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12);
  GtkWidget *text = pfo_paragraph_new (sentence, NULL);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "activatable", link != NULL, NULL);

  gtk_widget_set_hexpand (text, TRUE);
  gtk_box_append (GTK_BOX (box), text);
  pfo_widget_set_name (row, sentence);
  if (link)
    {
      gtk_box_append (GTK_BOX (box), gtk_image_new_from_icon_name ("go-next-symbolic"));
      g_object_set_data_full (G_OBJECT (row), "link", pfo_request_copy (link), (GDestroyNotify) pfo_request_free);
    }
  return row;
}

static void
show_findings (GtkWidget *owner, PfoView *view, const GError *error)
{
  PfoOverviewPage *self = page_of (owner);
  GtkListBox *list;

  pfo_box_clear (self->findings);
  if (!view || view->table->n_rows == 0)
    return;
  list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, "css-classes",
                       (const char *[]){ "boxed-list", "findings", NULL }, NULL);
  pfo_widget_set_name (list, view->title);
  for (guint row = 0; row < view->table->n_rows; row++)
    gtk_list_box_append (
        list, build_finding (view->table->rows[row].name, row < view->links->len ? view->links->pdata[row] : NULL));
  g_signal_connect_swapped (list, "row-activated", G_CALLBACK (on_finding_activated), self);
  gtk_box_append (self->findings, GTK_WIDGET (list));
}

static GtkWidget *
build_fact (const char *text, const char *css_class)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0f, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                                   "tooltip-text", text, NULL);

  if (css_class)
    gtk_widget_add_css_class (label, css_class);
  return label;
}

static void
attach_run (GtkGrid *grid, const PfoTable *table, const PfoTableColumn *column, int place)
{
  GtkWidget *heading = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);

  gtk_box_append (GTK_BOX (heading), pfo_run_dot_new (table->runs[column->run].colour));
  gtk_box_append (GTK_BOX (heading), build_fact (table->runs[column->run].name, "heading"));
  gtk_grid_attach (grid, heading, place, 0, 1, 1);
  for (guint row = 0; row < table->n_rows; row++)
    {
      g_autofree char *text = pfo_table_dup_cell_text (table, row, column);

      gtk_grid_attach (grid, build_fact (text, "numeric"), place, (int) row + 1, 1, 1);
    }
}

static void
show_facts (GtkWidget *owner, PfoView *view, const GError *error)
{
  PfoOverviewPage *self = page_of (owner);
  const PfoTable *table = view ? view->table : NULL;
  GtkGrid *grid;
  int shown = 0;

  pfo_box_clear (self->facts);
  if (!table || table->n_rows == 0)
    return;
  grid = g_object_new (GTK_TYPE_GRID, "column-spacing", 24, "row-spacing", 6, "css-classes",
                       (const char *[]){ "card", "pane-padding", NULL }, NULL);
  for (guint row = 0; row < table->n_rows; row++)
    {
      GtkWidget *name = build_fact (table->rows[row].name, "dim-label");

      gtk_label_set_width_chars (GTK_LABEL (name), (int) MIN (g_utf8_strlen (table->rows[row].name, -1), 16));
      gtk_grid_attach (grid, name, 0, (int) row + 1, 1, 1);
    }
  for (guint i = 0; i < table->n_columns && shown < MAX_FACT_RUNS; i++)
    if (table->columns[i]->run != PFO_NO_RUN && table->columns[i]->unit == PFO_UNIT_TEXT)
      attach_run (grid, table, table->columns[i], ++shown);
  gtk_box_append (self->facts, GTK_WIDGET (grid));
  if (table->n_runs > MAX_FACT_RUNS)
    gtk_box_append (self->facts,
                    pfo_paragraph_new (_ ("Only the first runs fit here. Hide some to see the others."), "dim-label"));
}

static void
pfo_overview_page_dispose (GObject *object)
{
  g_clear_object (&PFO_OVERVIEW_PAGE (object)->session);
  G_OBJECT_CLASS (pfo_overview_page_parent_class)->dispose (object);
}

static void
pfo_overview_page_class_init (PfoOverviewPageClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = pfo_overview_page_dispose;
}

static void
pfo_overview_page_init (PfoOverviewPage *self)
{
  GtkBox *column = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 12, "valign",
                                 GTK_ALIGN_START, "css-classes", (const char *[]){ "overview", NULL }, NULL);
  GtkWidget *clamp = g_object_new (ADW_TYPE_CLAMP, "maximum-size", MAX_WIDTH, "tightening-threshold", MAX_WIDTH,
                                   "child", column, NULL);
  GtkWidget *viewport = g_object_new (GTK_TYPE_VIEWPORT, "scroll-to-focus", TRUE, "child", clamp, NULL);
  GtkFlowBox *charts;

  self->header = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 3));
  self->findings = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
  self->facts = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 6));
  charts = g_object_new (GTK_TYPE_FLOW_BOX, "selection-mode", GTK_SELECTION_NONE, "max-children-per-line", 2,
                         "column-spacing", 12, "row-spacing", 12, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (self->columns); i++)
    {
      self->columns[i] = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 12));
      gtk_flow_box_append (charts,
                           g_object_new (GTK_TYPE_FLOW_BOX_CHILD, "child", self->columns[i], "focusable", FALSE, NULL));
    }
  gtk_widget_set_vexpand (GTK_WIDGET (charts), FALSE);
  gtk_box_append (column, GTK_WIDGET (self->header));
  gtk_box_append (column, GTK_WIDGET (self->findings));
  gtk_box_append (column, GTK_WIDGET (charts));
  gtk_box_append (column, GTK_WIDGET (self->facts));
  adw_bin_set_child (ADW_BIN (self), g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER,
                                                   "child", viewport, NULL));
  self->scroll = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (viewport));
}

GtkWidget *
pfo_overview_page_new (PfoSession *session)
{
  PfoOverviewPage *self = g_object_new (PFO_TYPE_OVERVIEW_PAGE, NULL);

  self->session = g_object_ref (session);
  pfo_view_loader_attach (GTK_WIDGET (self), session, "overview", PFO_VIEW_LOADER_DEFAULT, NULL, show_overview);
  pfo_view_loader_attach (GTK_WIDGET (self->findings), session, "findings", PFO_VIEW_LOADER_DEFAULT, NULL,
                          show_findings);
  pfo_view_loader_attach (GTK_WIDGET (self->facts), session, "runs", PFO_VIEW_LOADER_DEFAULT, NULL, show_facts);
  return GTK_WIDGET (self);
}

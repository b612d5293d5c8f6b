#include "ui/pages/pfo-table-page.h"

#include <glib/gi18n.h>

#include "ui/answer/pfo-answer-bar.h"
#include "ui/chart/pfo-chart-view.h"
#include "ui/pages/pfo-view-bar.h"
#include "ui/pfo-view-loader.h"
#include "ui/pfo-widgets.h"
#include "ui/table/pfo-row-menu.h"
#include "ui/table/pfo-table-view.h"

#define MIN_CHART_WIDTH 340
#define MIN_TABLE_HEIGHT 90
#define MIN_CHARTS_HEIGHT 50
#define MIN_ROOM_FOR_CHARTS 160
#define CHARTS_SHARE 0.52 /* of the height, at most */

/* Above a table of so few rows, the charts grow into the room that it leaves. */
#define FEW_ROWS 8
#define CHARTS_GROWTH 1.6

struct _PfoTablePage
{
  PfoPane parent_instance;

  PfoSession *session;
  PfoViewBar *bar;
  PfoViewLoader *loader;

  AdwBin *bar_bin;
  GtkSpinner *spinner;
  AdwBin *column_button_bin;
  GtkStack *stack;
  AdwBin *error_bin;
  GtkLabel *headline, *caption, *warnings, *notes;
  PfoAnswerBar *answer;
  GtkPaned *paned;
  GtkWidget *charts, *second_box;
  GtkBox *chart_buttons;
  AdwBin *first_bin, *second_bin, *table_bin;

  PfoTableView *table;
  guint second_chart;
  gboolean is_cramped;
  guint resize_tick;
};

G_DEFINE_FINAL_TYPE (PfoTablePage, pfo_table_page, PFO_TYPE_PANE)

static gboolean
activate_key (PfoTablePage *self, const char *key)
{
  return pfo_row_list_functions (self->session, key);
}

static gboolean
on_row_activated (PfoTablePage *self, guint row)
{
  g_autofree char *key = pfo_table_dup_key (pfo_table_view_get_view (self->table)->table, row);

  return activate_key (self, key);
}

static void
show_chart (PfoTablePage *self, AdwBin *bin, PfoView *view, guint index)
{
  GtkWidget *chart = adw_bin_get_child (bin);

  if (chart == NULL && view != NULL)
    {
      chart = pfo_chart_view_new (self->session);
      gtk_widget_set_size_request (chart, MIN_CHART_WIDTH, -1);
      g_signal_connect_swapped (chart, "activated", G_CALLBACK (activate_key), self);
      adw_bin_set_child (bin, chart);
    }
  if (chart == NULL)
    return;
  pfo_chart_view_set_view (PFO_CHART_VIEW (chart), view, index);
  /* Where buttons choose the chart, they name it. */
  pfo_chart_view_set_show_title (PFO_CHART_VIEW (chart), index == 0 || (view != NULL && view->charts->len == 2));
}

static GtkWidget *
append_toggle (GtkBox *box, const char *label)
{
  GtkWidget *button = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", label, "group",
                                    gtk_widget_get_first_child (GTK_WIDGET (box)), NULL);

  gtk_box_append (box, button);
  return button;
}

static guint
index_of (GtkWidget *toggle)
{
  guint index = 0;

  while ((toggle = gtk_widget_get_prev_sibling (toggle)) != NULL)
    index++;
  return index;
}

static gboolean
has_few_rows (const PfoView *view)
{
  guint count = 0;

  for (guint32 row = 0; view != NULL && row < view->table->n_rows && count <= FEW_ROWS; row++)
    count += view->table->rows[row].parent == PFO_NO_ROW;
  return count <= FEW_ROWS;
}

/* Until the user drags its handle, the paned gives the charts their minimum. A chart of one row says nothing, so a low
 * page goes to the table. */
static gboolean
resize_charts (GtkWidget *paned, GdkFrameClock *clock, gpointer data)
{
  PfoTablePage *self = data;
  int room = gtk_widget_get_height (paned);
  gboolean is_cramped = room > 0 && room - MIN_TABLE_HEIGHT < MIN_ROOM_FOR_CHARTS;
  gboolean is_dragged;
  int natural;

  if (self->is_cramped != is_cramped)
    gtk_paned_set_position (self->paned, is_cramped ? 0 : -1);
  self->is_cramped = is_cramped;
  g_object_get (paned, "position-set", &is_dragged, NULL);
  gtk_widget_measure (gtk_scrolled_window_get_child (GTK_SCROLLED_WINDOW (self->charts)), GTK_ORIENTATION_VERTICAL, -1,
                      NULL, &natural, NULL, NULL);
  if (has_few_rows (pfo_view_loader_get_view (self->loader)))
    natural = (int) (CHARTS_GROWTH * natural);
  gtk_widget_set_size_request (self->charts, -1,
                               is_dragged ? MIN_CHARTS_HEIGHT : MIN (natural, (int) (CHARTS_SHARE * room)));
  self->resize_tick = 0;
  return G_SOURCE_REMOVE;
}

/* The room is told during allocation, too late to act in the same frame. */
static void
queue_resize_charts (PfoTablePage *self)
{
  if (self->resize_tick == 0)
    self->resize_tick = gtk_widget_add_tick_callback (GTK_WIDGET (self->paned), resize_charts, self, NULL);
}

static void
on_chart_chosen (GtkWidget *button, PfoTablePage *self)
{
  self->second_chart = index_of (button) + 1;
  show_chart (self, self->second_bin, pfo_view_loader_get_view (self->loader), self->second_chart);
  queue_resize_charts (self);
}

/* The main chart always shows, and beside it one of the others. */
static void
show_charts (PfoTablePage *self, PfoView *view)
{
  guint n_charts = view != NULL && view->type->page.shows_charts ? view->charts->len : 0;

  if (self->second_chart == 0 || (n_charts > 1 && self->second_chart >= n_charts))
    self->second_chart = 1;
  gtk_widget_set_visible (self->charts, n_charts > 0);
  gtk_widget_set_visible (self->second_box, n_charts > 1);
  gtk_widget_set_visible (GTK_WIDGET (self->chart_buttons), n_charts > 2);
  show_chart (self, self->first_bin, n_charts > 0 ? view : NULL, 0);
  show_chart (self, self->second_bin, n_charts > 1 ? view : NULL, self->second_chart);

  pfo_box_clear (self->chart_buttons);
  for (guint i = 1; i < n_charts; i++)
    {
      const PfoChartSpec *spec = g_ptr_array_index (view->charts, i);
      GtkWidget *button = append_toggle (self->chart_buttons, spec->title);

      gtk_widget_add_css_class (button, "flat");
      gtk_widget_set_tooltip_text (button, spec->title);
      gtk_label_set_ellipsize (GTK_LABEL (gtk_button_get_child (GTK_BUTTON (button))), PANGO_ELLIPSIZE_END);
      gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (button), i == self->second_chart);
      g_signal_connect (button, "clicked", G_CALLBACK (on_chart_chosen), self);
    }
  if (n_charts > 0)
    queue_resize_charts (self);
}

static void
adjust (GtkWidget *owner, PfoRequest *request)
{
  request->nested = TRUE;
}

static void
show (GtkWidget *owner, PfoView *view, const GError *error)
{
  PfoTablePage *self = PFO_TABLE_PAGE (owner);

  adw_bin_set_child (self->error_bin,
                     error != NULL ? pfo_error_page_new (_ (pfo_view_bar_get_view (self->bar)->title), error) : NULL);
  gtk_stack_set_visible_child_name (self->stack, view != NULL ? "view" : "error");
  pfo_table_view_set_view (self->table, view);
  show_charts (self, view);
  if (view == NULL)
    return;
  pfo_label_show_text (self->headline, view->headline);
  pfo_answer_bar_show (self->answer, view, self->headline);
  gtk_label_set_text (self->caption, view->caption != NULL ? view->caption : "");
  pfo_label_show_sentences (self->warnings, view->warnings);
  pfo_label_show_sentences (self->notes, view->notes);
  pfo_view_bar_show (self->bar, view);
}

static void
follow_tab (PfoTablePage *self)
{
  pfo_view_loader_set_view_type (self->loader, pfo_view_bar_get_view (self->bar));
}

static void
pfo_table_page_class_init (PfoTablePageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  g_type_ensure (PFO_TYPE_ANSWER_BAR);
  gtk_widget_class_set_template_from_resource (widget_class, PFO_RESOURCE ("pages/pfo-table-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, PfoTablePage, bar_bin);
  gtk_widget_class_bind_template_child (widget_class, PfoTablePage, spinner);
  gtk_widget_class_bind_template_child (widget_class, PfoTablePage, column_button_bin);
  gtk_widget_class_bind_template_child (widget_class, PfoTablePage, stack);
  gtk_widget_class_bind_template_child (widget_class, PfoTablePage, error_bin);
  gtk_widget_class_bind_template_child (widget_class, PfoTablePage, headline);
  gtk_widget_class_bind_template_child (widget_class, PfoTablePage, answer);
  gtk_widget_class_bind_template_child (widget_class, PfoTablePage, caption);
  gtk_widget_class_bind_template_child (widget_class, PfoTablePage, warnings);
  gtk_widget_class_bind_template_child (widget_class, PfoTablePage, notes);
  gtk_widget_class_bind_template_child (widget_class, PfoTablePage, paned);
  gtk_widget_class_bind_template_child (widget_class, PfoTablePage, charts);
  gtk_widget_class_bind_template_child (widget_class, PfoTablePage, second_box);
  gtk_widget_class_bind_template_child (widget_class, PfoTablePage, chart_buttons);
  gtk_widget_class_bind_template_child (widget_class, PfoTablePage, first_bin);
  gtk_widget_class_bind_template_child (widget_class, PfoTablePage, second_bin);
  gtk_widget_class_bind_template_child (widget_class, PfoTablePage, table_bin);
}

static void
pfo_table_page_init (PfoTablePage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_set_size_request (GTK_WIDGET (self->table_bin), -1, MIN_TABLE_HEIGHT);
  g_signal_connect_swapped (self->paned, "notify::max-position", G_CALLBACK (queue_resize_charts), self);
  g_signal_connect_swapped (self->paned, "notify::position-set", G_CALLBACK (queue_resize_charts), self);
}

GtkWidget *
pfo_table_page_new (PfoSession *session, const PfoViewType *page)
{
  PfoTablePage *self = pfo_pane_new (PFO_TYPE_TABLE_PAGE, session);

  self->session = session;
  self->bar = PFO_VIEW_BAR (pfo_view_bar_new (session, page));
  adw_bin_set_child (self->bar_bin, GTK_WIDGET (self->bar));
  self->table = PFO_TABLE_VIEW (pfo_table_view_new (session, PFO_TABLE_VIEW_PAGE));
  adw_bin_set_child (self->table_bin, GTK_WIDGET (self->table));
  adw_bin_set_child (self->column_button_bin, pfo_table_view_new_column_button (self->table));
  g_signal_connect_swapped (self->table, "row-activated", G_CALLBACK (on_row_activated), self);
  self->loader = pfo_view_loader_attach (GTK_WIDGET (self), session, pfo_view_bar_get_view (self->bar),
                                         PFO_VIEW_LOADER_FOLD_NOISE, adjust, show);
  g_object_bind_property (self->loader, "busy", self->spinner, "spinning", G_BINDING_SYNC_CREATE);
  pfo_follow (self, self->bar, "notify::view", follow_tab);
  return GTK_WIDGET (self);
}

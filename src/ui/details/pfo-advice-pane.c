#include "ui/details/pfo-advice-pane.h"

#include "ui/pfo-view-loader.h"
#include "ui/pfo-widgets.h"
#include "ui/state/pfo-item.h"

G_DECLARE_FINAL_TYPE (PfoAdviceItem, pfo_advice_item, PFO, ADVICE_ITEM, PfoItem)

struct _PfoAdviceItem
{
  PfoItem parent_instance;
};

G_DEFINE_FINAL_TYPE (PfoAdviceItem, pfo_advice_item, PFO_TYPE_ITEM)

/* Columns of the view, and properties of an item. Each also has a boolean, such as "has-title". */
static const char *const parts[][2] = {
  { "title", "has-title" },
  { "detail", "has-detail" },
  { "text", "has-text" },
  { "remedy", "has-remedy" },
};

static void
pfo_advice_item_class_init (PfoAdviceItemClass *klass)
{
  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    {
      pfo_item_class_add (klass, parts[i][0], G_TYPE_STRING);
      pfo_item_class_add (klass, parts[i][1], G_TYPE_BOOLEAN);
    }
  pfo_item_class_add (klass, "has-line", G_TYPE_BOOLEAN);
}

static void
pfo_advice_item_init (PfoAdviceItem *self)
{
}

struct _PfoAdvicePane
{
  PfoPane parent_instance;

  GtkScrolledWindow *scroller;
  GtkLabel *heading;
  GtkListBox *list;

  GListStore *items; /* for the rows after the first, which is the loop's. The list box keeps it */
  PfoViewLoader *loader;
};

G_DEFINE_FINAL_TYPE (PfoAdvicePane, pfo_advice_pane, PFO_TYPE_PANE)

static guint line_chosen_signal;

static void
on_row_activated (PfoAdvicePane *self, GtkListBoxRow *widget)
{
  const PfoTable *table = pfo_view_loader_get_view (self->loader)->table;
  const PfoRow *row = &table->rows[gtk_list_box_row_get_index (widget) + 1];

  for (guint run = 0; row->file != NULL && run < table->n_runs; run++)
    if (table->runs[run].is_focus)
      g_signal_emit (self, line_chosen_signal, 0, table->runs[run].name, row->file, row->line);
}

static void
fill_item (gpointer item, guint position, gconstpointer data)
{
  const PfoTable *table = data;

  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    {
      const PfoTableColumn *column = pfo_table_find_column (table, parts[i][0], PFO_NO_RUN);
      const char *text = column != NULL ? column->texts[position + 1] : NULL;

      g_object_set (item, parts[i][0], text != NULL ? text : "", parts[i][1], text != NULL, NULL);
    }
  g_object_set (item, "has-line", table->rows[position + 1].file != NULL, NULL);
}

static void
show (GtkWidget *owner, PfoView *view, const GError *error)
{
  PfoAdvicePane *self = PFO_ADVICE_PANE (owner);
  const PfoTable *table = view != NULL && view->table->n_rows > 0 ? view->table : NULL;

  pfo_label_show_text (self->heading, table != NULL ? table->rows[0].name : error != NULL ? error->message : NULL);
  pfo_list_fill (self->items, table != NULL ? table->n_rows - 1 : 0, fill_item, table);
}

static void
adjust (GtkWidget *owner, PfoRequest *request)
{
  if (pfo_row_key_get_kind (request->selection) != PFO_ROW_LOOP)
    pfo_request_set (&request->view, NULL);
}

static void
follow_selection (PfoAdvicePane *self)
{
  const char *selection = pfo_navigation_get_selection (pfo_pane_get_session (self)->navigation);

  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller), 0);
  gtk_widget_set_visible (GTK_WIDGET (self), pfo_row_key_get_kind (selection) == PFO_ROW_LOOP);
}

static void
pfo_advice_pane_attach (PfoPane *pane, PfoSession *session)
{
  PfoAdvicePane *self = PFO_ADVICE_PANE (pane);

  pfo_follow (self, session->navigation, "notify::selection", follow_selection);
  self->loader =
      pfo_view_loader_attach (GTK_WIDGET (self), session, &pfo_advice_view, PFO_VIEW_LOADER_SELECTION, adjust, show);
  follow_selection (self);
}

static void
pfo_advice_pane_class_init (PfoAdvicePaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  PFO_PANE_CLASS (klass)->attach = pfo_advice_pane_attach;
  line_chosen_signal = g_signal_new ("line-chosen", PFO_TYPE_ADVICE_PANE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                     G_TYPE_NONE, 3, G_TYPE_STRING, G_TYPE_STRING, G_TYPE_UINT);
  gtk_widget_class_set_template_from_resource (widget_class, PFO_RESOURCE ("details/pfo-advice-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, PfoAdvicePane, scroller);
  gtk_widget_class_bind_template_child (widget_class, PfoAdvicePane, heading);
  gtk_widget_class_bind_template_child (widget_class, PfoAdvicePane, list);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
}

static void
pfo_advice_pane_init (PfoAdvicePane *self)
{
  g_autoptr (GListStore) items = g_list_store_new (pfo_advice_item_get_type ());
  g_autoptr (GtkBuilderScope) scope = gtk_builder_cscope_new ();

  gtk_widget_init_template (GTK_WIDGET (self));
  self->items = items;
  gtk_builder_cscope_add_callback (scope, pfo_label_keep_options_whole);
  pfo_list_box_bind (self->list, G_LIST_MODEL (items), PFO_RESOURCE ("details/pfo-advice-row.ui"), scope);
}

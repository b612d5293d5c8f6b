#include "config.h"

#include "ui/details/pfo-selection-table.h"

#include <glib/gi18n.h>

#include "ui/pfo-view-loader.h"
#include "ui/pfo-widgets.h"
#include "ui/table/pfo-row-menu.h"
#include "ui/table/pfo-table-view.h"

struct _PfoSelectionTable
{
  PfoPane parent_instance;

  PfoSession *session;
  GtkStack *stack;
  GtkWidget *message_page;
  GtkLabel *heading, *message;
  const PfoViewType *view;
  PfoTableView *table; /* made on first need */
};

G_DEFINE_FINAL_TYPE (PfoSelectionTable, pfo_selection_table, PFO_TYPE_PANE)

enum
{
  PROP_VIEW = 1,
  PROP_TITLE,
};

enum
{
  SHOWN,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

static gboolean
on_row_activated (PfoSelectionTable *self, guint index)
{
  const PfoTable *table = pfo_table_view_get_view (self->table)->table;
  const PfoRow *row = &table->rows[index];
  g_autofree char *key = NULL;

  if (row->kind == PFO_ROW_FUNCTION || row->kind == PFO_ROW_FRAME)
    {
      key = pfo_table_dup_key (table, index);
      pfo_navigation_select (self->session->navigation, key);
    }
  else if (row->file)
    pfo_row_open_source (self->session, table, index, PFO_NO_RUN);
  return TRUE;
}

static void
adjust_request (GtkWidget *owner, PfoRequest *request)
{
  if (!request->selection)
    pfo_request_set (&request->view, NULL);
}

/* Machine code keeps the order of its addresses, and begins with a prologue that costs nothing. */
static void
reveal_hottest_instruction (PfoSelectionTable *self, const PfoTable *table)
{
  guint32 hottest = 0;
  double highest = 0;

  for (guint run = 0; run < table->n_runs; run++)
    {
      const PfoTableColumn *shares = pfo_table_find_column (table, "share", (int) run);

      for (guint32 row = 0; shares && row < table->n_rows; row++)
        if (shares->numbers[row] > highest)
          {
            highest = shares->numbers[row];
            hottest = row;
          }
    }
  pfo_table_view_reveal_row (self->table, hottest);
}

static void
show_table (PfoSelectionTable *self, PfoView *view)
{
  if (!self->table)
    {
      self->table = PFO_TABLE_VIEW (pfo_table_view_new (self->session, PFO_TABLE_VIEW_UNFOLDED));
      g_signal_connect_swapped (self->table, "row-activated", G_CALLBACK (on_row_activated), self);
      gtk_stack_add_child (self->stack, GTK_WIDGET (self->table));
    }
  pfo_table_view_set_view (self->table, view);
  gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->table));
  if (view->table->rows[0].kind == PFO_ROW_INSTRUCTION)
    reveal_hottest_instruction (self, view->table);
}

static void
show_view (GtkWidget *owner, PfoView *view, const GError *error)
{
  PfoSelectionTable *self = PFO_SELECTION_TABLE (owner);
  gboolean has_rows = view && view->table->n_rows > 0;

  if (has_rows)
    show_table (self, view);
  else
    {
      gtk_label_set_text (self->message, error  ? error->message
                                         : view ? C_ ("an empty list", "None")
                                                : _ ("Select a row to see more about it."));
      gtk_stack_set_visible_child (self->stack, self->message_page);
    }
  g_signal_emit (self, signals[SHOWN], 0, has_rows ? view : NULL);
}

static void
pfo_selection_table_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  if (id == PROP_VIEW)
    PFO_SELECTION_TABLE (object)->view = pfo_view_type_find (g_value_get_string (value));
  else
    pfo_label_show_text (PFO_SELECTION_TABLE (object)->heading, g_value_get_string (value));
}

static void
pfo_selection_table_attach (PfoPane *pane, PfoSession *session)
{
  PfoSelectionTable *self = PFO_SELECTION_TABLE (pane);

  self->session = session;
  pfo_view_loader_attach (GTK_WIDGET (self), session, self->view, PFO_VIEW_LOADER_SELECTION, adjust_request, show_view);
}

static void
pfo_selection_table_class_init (PfoSelectionTableClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  PFO_PANE_CLASS (klass)->attach = pfo_selection_table_attach;
  G_OBJECT_CLASS (klass)->set_property = pfo_selection_table_set_property;
  g_object_class_install_property (
      G_OBJECT_CLASS (klass), PROP_VIEW,
      g_param_spec_string ("view", NULL, NULL, NULL, G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
  g_object_class_install_property (
      G_OBJECT_CLASS (klass), PROP_TITLE,
      g_param_spec_string ("title", NULL, NULL, NULL, G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
  signals[SHOWN] = g_signal_new ("shown", PFO_TYPE_SELECTION_TABLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                                 1, G_TYPE_POINTER);

  gtk_widget_class_set_template_from_resource (widget_class, PFO_RESOURCE ("details/pfo-selection-table.ui"));
  gtk_widget_class_bind_template_child (widget_class, PfoSelectionTable, heading);
  gtk_widget_class_bind_template_child (widget_class, PfoSelectionTable, stack);
  gtk_widget_class_bind_template_child (widget_class, PfoSelectionTable, message_page);
  gtk_widget_class_bind_template_child (widget_class, PfoSelectionTable, message);
}

static void
pfo_selection_table_init (PfoSelectionTable *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

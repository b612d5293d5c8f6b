#include "config.h"

#include "ui/details/pfo-selection-table.h"

#include <glib/gi18n.h>

#include "ui/pfo-view-loader.h"
#include "ui/pfo-table-view.h"
#include "ui/pfo-widgets.h"

struct _PfoSelectionTable
{
  AdwBin parent_instance;

  PfoSession *session;
  GtkStack *stack;
  GtkWidget *message_page;
  GtkLabel *message;
  PfoTableView *table; /* made on first need */
};

G_DEFINE_FINAL_TYPE (PfoSelectionTable, pfo_selection_table, ADW_TYPE_BIN)

enum
{
  ROW_SELECTED,
  SHOWN,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

static void
on_row_selected (PfoSelectionTable *self, guint row)
{
  g_signal_emit (self, signals[ROW_SELECTED], 0, pfo_table_view_get_view (self->table)->table, row);
}

static gboolean
on_row_activated (PfoSelectionTable *self, guint index)
{
  const PfoTable *table = pfo_table_view_get_view (self->table)->table;
  const PfoRow *row = &table->rows[index];
  g_autofree char *key = NULL;

  if (row->kind == PFO_ROW_FUNCTION || row->kind == PFO_ROW_FRAME)
    {
      key = pfo_table_dup_key (table, index);
      pfo_session_select (self->session, key);
    }
  else if (row->file)
    pfo_session_open_source (self->session, row->file, row->line, row->last_line, -1);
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
      g_signal_connect_swapped (self->table, "row-selected", G_CALLBACK (on_row_selected), self);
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
pfo_selection_table_dispose (GObject *object)
{
  g_clear_object (&PFO_SELECTION_TABLE (object)->session);
  G_OBJECT_CLASS (pfo_selection_table_parent_class)->dispose (object);
}

static void
pfo_selection_table_class_init (PfoSelectionTableClass *klass)
{
  GType type = G_TYPE_FROM_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pfo_selection_table_dispose;
  signals[ROW_SELECTED] = g_signal_new ("row-selected", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
                                        G_TYPE_POINTER, G_TYPE_UINT);
  signals[SHOWN] = g_signal_new ("shown", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
}

static void
pfo_selection_table_init (PfoSelectionTable *self)
{
  self->message = GTK_LABEL (pfo_paragraph_new (_ ("Select a row to see more about it."), "dim-label"));
  g_object_set (self->message, "xalign", 0.5f, "justify", GTK_JUSTIFY_CENTER, "selectable", TRUE, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->message), "pane-padding");
  self->message_page =
      g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER, "child", self->message, NULL);
  self->stack = g_object_new (GTK_TYPE_STACK, "vexpand", TRUE, "hexpand", TRUE, NULL);
  gtk_stack_add_child (self->stack, self->message_page);
}

GtkWidget *
pfo_selection_table_new (PfoSession *session, const char *view, const char *title)
{
  PfoSelectionTable *self = g_object_new (PFO_TYPE_SELECTION_TABLE, NULL);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  self->session = g_object_ref (session);
  if (title)
    {
      GtkWidget *heading = pfo_paragraph_new (title, "caption-heading");

      gtk_widget_add_css_class (heading, "pane-bar");
      gtk_box_append (GTK_BOX (box), heading);
    }
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->stack));
  adw_bin_set_child (ADW_BIN (self), box);
  pfo_view_loader_attach (GTK_WIDGET (self), session, view, PFO_VIEW_LOADER_SELECTION, adjust_request, show_view);
  return GTK_WIDGET (self);
}

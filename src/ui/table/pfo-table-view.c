#include "ui/table/pfo-table-view.h"

#include <glib/gi18n.h>

#include "ui/pfo-widgets.h"
#include "ui/state/pfo-settings.h"
#include "ui/state/pfo-work.h"
#include "ui/table/pfo-column-chooser.h"
#include "ui/table/pfo-row-copy.h"
#include "ui/table/pfo-row-menu.h"
#include "ui/table/pfo-row-order.h"
#include "ui/table/pfo-table-columns.h"
#include "ui/table/pfo-table-grid.h"

/* A table of this many rows is arranged faster than a frame is drawn, so no worker is asked. */
#define SMALL_TABLE 2000
#define MAX_OPEN_KEYS 32

typedef enum
{
  SCROLL_NOT,
  SCROLL_TO_TOP,
  SCROLL_TO_SELECTION,
} Scroll;

struct _PfoTableView
{
  PfoPane parent_instance;

  PfoSession *session;
  GSignalGroup *options; /* of the view on show */
  PfoTableViewFlags flags;
  PfoTableGrid *grid;
  GtkLabel *placeholder;
  GtkWidget *pager, *earlier_runs, *later_runs;
  GtkLabel *pager_label;

  PfoView *view;
  GArray *rows; /* NULL until `view` is on show */
  GBytes *open;
  GPtrArray *open_keys; /* opened by hand; they stay open in the next view */
  guint32 selected;
  char *selection; /* the key of `selected`, or of a row yet to be found */
  char *search;
  const PfoTableColumn *sort;
  gboolean ascending;
  PfoColumnLayout *layout;
  int fitted_width; /* 0 where the columns are out of date */
  PfoRunPage page;

  Scroll scroll;
  GCancellable *cancellable;
  gboolean is_updating;
};

G_DEFINE_FINAL_TYPE (PfoTableView, pfo_table_view, PFO_TYPE_PANE)

enum
{
  ROW_SELECTED,
  ROW_ACTIVATED,
  N_SIGNALS
};
static guint signals[N_SIGNALS];

typedef struct
{
  PfoTableView *self; /* cancels before it goes */
  PfoRowOrder *order;
} Arranging;

static guint32
row_at (PfoTableView *self, guint position)
{
  return self->rows != NULL && position < self->rows->len ? g_array_index (self->rows, guint32, position) : PFO_NO_ROW;
}

static const GtkBitset *
selected_positions (PfoTableView *self)
{
  return pfo_row_list_get_selected (pfo_table_grid_get_list (self->grid));
}

/* A table that has yet to be laid out will be about as wide as what holds it. */
static int
get_room (PfoTableView *self)
{
  for (GtkWidget *widget = GTK_WIDGET (self); widget != NULL; widget = gtk_widget_get_parent (widget))
    if (gtk_widget_get_width (widget) > 0)
      return gtk_widget_get_width (widget);
  return G_MAXINT;
}

/* NULL where those on show will do. */
static GArray *
fit_columns (PfoTableView *self)
{
  if (self->fitted_width == get_room (self))
    return NULL;
  self->fitted_width = get_room (self);
  return pfo_column_layout_fit (self->layout, self->fitted_width, &self->page);
}

static void
show_rows (PfoTableView *self)
{
  g_autoptr (GArray) columns = fit_columns (self);
  guint n_runs = self->view->table->n_runs;
  guint end = self->page.first + self->page.length;
  /* Translators: a range of runs, and how many there are. */
  g_autofree char *range = g_strdup_printf (_ ("Runs %1$u–%2$u of %3$u"), self->page.first + 1, end, n_runs);

  self->is_updating = TRUE;

  pfo_table_grid_show (self->grid, self->view, self->rows, columns);
  pfo_table_grid_mark_sort (self->grid, self->sort, self->ascending);
  self->is_updating = FALSE;

  gtk_widget_set_visible (self->pager, self->page.length < n_runs);
  gtk_widget_set_sensitive (self->earlier_runs, self->page.first > 0);
  gtk_widget_set_sensitive (self->later_runs, end < n_runs);
  gtk_label_set_text (self->pager_label, range);
  gtk_label_set_text (self->placeholder, self->search != NULL ? _ ("No row matches the search") : _ ("No rows"));
  gtk_widget_set_visible (GTK_WIDGET (self->placeholder), self->rows->len == 0);
}

static gboolean
arrange_in_thread (gpointer data, const PfoJob *job, GError **error)
{
  return pfo_row_order_compute (((Arranging *) data)->order, job, error);
}

static void
on_arranged (gpointer data, const GError *error)
{
  PfoTableView *self = ((Arranging *) data)->self;
  PfoRowOrder *order = ((Arranging *) data)->order;

  g_clear_object (&self->cancellable);
  if (error != NULL)
    {
      pfo_document_add_problem (self->session->document, error->message);
      return;
    }
  g_clear_pointer (&self->rows, g_array_unref);
  g_clear_pointer (&self->open, g_bytes_unref);
  self->rows = g_steal_pointer (&order->rows);
  self->open = g_steal_pointer (&order->open);
  show_rows (self);

  self->selected = order->selected;
  self->is_updating = TRUE;
  pfo_row_list_select (pfo_table_grid_get_list (self->grid), order->position);
  self->is_updating = FALSE;
  if (self->scroll == SCROLL_TO_TOP)
    pfo_table_grid_scroll_to (self->grid, 0);
  else if (self->scroll == SCROLL_TO_SELECTION)
    pfo_table_grid_scroll_to (self->grid, order->position < self->rows->len ? order->position : 0);
  self->scroll = SCROLL_NOT;
}

static void
arranging_free (gpointer data)
{
  pfo_row_order_free (((Arranging *) data)->order);
  g_free (data);
}

static void
cancel (PfoTableView *self)
{
  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
}

static void
arrange (PfoTableView *self, Scroll scroll)
{
  Arranging *arranging = g_new (Arranging, 1);
  PfoRowOrder *order = g_new (PfoRowOrder, 1);

  self->scroll = MAX (self->scroll, scroll);
  *arranging = (Arranging){ self, order };
  *order = (PfoRowOrder){
    .view = pfo_view_ref (self->view),
    .sort = self->sort,
    .ascending = self->ascending,
    .search = g_strdup (self->search),
    .open = self->open != NULL ? g_bytes_ref (self->open) : NULL,
    .open_all = (self->flags & PFO_TABLE_VIEW_UNFOLDED) != 0,
    .open_keys = g_strdupv ((GStrv) self->open_keys->pdata),
    .selection = g_strdup (self->selection),
    .reveal = self->scroll == SCROLL_TO_SELECTION,
    .selected = self->selected,
  };
  cancel (self);
  if (self->view->table->n_rows > SMALL_TABLE)
    {
      self->cancellable = g_cancellable_new ();
      pfo_work_run (self->cancellable, arrange_in_thread, on_arranged, arranging, arranging_free);
      return;
    }
  pfo_row_order_compute (order, NULL, NULL);
  on_arranged (arranging, NULL);
  arranging_free (arranging);
}

/* Takes over the session's order, search and selection. */
static Scroll
read_session (PfoTableView *self)
{
  g_autoptr (PfoRequest) request = pfo_navigation_dup_request (self->session->navigation, self->view->type);
  const PfoTableColumn *sort =
      request->sort != NULL ? pfo_table_find_column_by_key (self->view->table, request->sort) : NULL;
  Scroll scroll = sort != self->sort || request->ascending != self->ascending ? SCROLL_TO_TOP : SCROLL_NOT;

  self->sort = sort;
  self->ascending = request->ascending;
  if ((self->flags & PFO_TABLE_VIEW_SEARCH) && g_strcmp0 (request->search, self->search) != 0)
    {
      pfo_request_set (&self->search, request->search);
      scroll = self->search == NULL && self->selected != PFO_NO_ROW ? SCROLL_TO_SELECTION : SCROLL_TO_TOP;
    }
  if ((self->flags & PFO_TABLE_VIEW_SELECTION) && g_strcmp0 (request->selection, self->selection) != 0)
    {
      pfo_request_set (&self->selection, request->selection);
      self->selected = PFO_NO_ROW;
      scroll = SCROLL_TO_SELECTION;
    }
  return scroll;
}

static void
follow_session (PfoTableView *self)
{
  Scroll scroll = self->view != NULL && gtk_widget_get_mapped (GTK_WIDGET (self)) ? read_session (self) : SCROLL_NOT;

  if (scroll != SCROLL_NOT)
    arrange (self, scroll);
}

static void
follow_notes (PfoTableView *self)
{
  pfo_table_grid_set_notes (self->grid, pfo_document_get_study (self->session->document)->notes);
}

void
pfo_table_view_set_view (PfoTableView *self, PfoView *view)
{
  if (view == self->view)
    return;
  cancel (self);
  g_clear_pointer (&self->layout, pfo_column_layout_free);
  g_clear_pointer (&self->view, pfo_work_unref_view);
  g_clear_pointer (&self->rows, g_array_unref);
  g_clear_pointer (&self->open, g_bytes_unref);
  self->selected = PFO_NO_ROW;
  self->sort = NULL;
  if (view == NULL)
    {
      pfo_table_grid_show (self->grid, NULL, NULL, NULL);
      gtk_widget_set_visible (self->pager, FALSE);
      gtk_widget_set_visible (GTK_WIDGET (self->placeholder), FALSE);
      return;
    }
  self->view = pfo_view_ref (view);
  self->layout = pfo_column_layout_new (view, GTK_WIDGET (self));
  self->fitted_width = 0;
  g_signal_group_set_target (self->options, pfo_navigation_get_options (self->session->navigation, view->type));
  pfo_widget_set_name (self, view->title);
  read_session (self);
  arrange (self, self->selection != NULL ? SCROLL_TO_SELECTION : SCROLL_NOT);
}

static void
set_selected (PfoTableView *self, guint32 row)
{
  self->selected = row;
  g_free (self->selection);
  self->selection = pfo_table_dup_key (self->view->table, row);
  if (self->flags & PFO_TABLE_VIEW_SELECTION)
    pfo_navigation_select (self->session->navigation, self->selection);
}

void
pfo_table_view_reveal_row (PfoTableView *self, guint32 row)
{
  g_return_if_fail (self->view != NULL && row < self->view->table->n_rows);

  set_selected (self, row);
  arrange (self, SCROLL_TO_SELECTION);
}

static void
on_selection_changed (PfoTableView *self)
{
  const GtkBitset *positions = selected_positions (self);
  guint32 row = row_at (self, gtk_bitset_get_minimum (positions));

  if (self->is_updating || gtk_bitset_get_size (positions) != 1 || row == PFO_NO_ROW)
    return;
  set_selected (self, row);
  g_signal_emit (self, signals[ROW_SELECTED], 0, row);
}

static void
set_open (PfoTableView *self, guint32 row, gboolean is_open)
{
  char *key = pfo_table_dup_key (self->view->table, row);
  gsize size;
  guint8 *open = g_bytes_unref_to_data (self->open, &size);
  guint index;

  open[row] = (guint8) is_open;
  self->open = g_bytes_new_take (open, size);
  if (g_ptr_array_find_with_equal_func (self->open_keys, key, g_str_equal, &index))
    g_ptr_array_remove_index (self->open_keys, index);
  if (is_open && self->open_keys->len < MAX_OPEN_KEYS)
    g_ptr_array_add (self->open_keys, g_steal_pointer (&key));
  g_free (key);
  arrange (self, SCROLL_NOT);
}

static void
on_activated (PfoTableView *self, guint position)
{
  guint32 row = row_at (self, position);
  gboolean handled = FALSE;

  if (row == PFO_NO_ROW)
    return;
  pfo_row_list_select (pfo_table_grid_get_list (self->grid), position);
  g_signal_emit (self, signals[ROW_ACTIVATED], 0, row, &handled);
  if (handled || row_at (self, position) != row)
    return;
  if (self->view->table->rows[row].file != NULL && self->view->table->rows[row].group != PFO_NO_ROW
      && !(self->view->table->rows[row].kind == PFO_ROW_FRAME && self->view->table->rows[row].has_children))
    pfo_row_open_source (self->session, self->view->table, row, PFO_NO_RUN);
  else if (self->view->table->rows[row].has_children)
    set_open (self, row, !pfo_table_grid_is_open (self->grid, position));
  else if (self->flags & PFO_TABLE_VIEW_SELECTION)
    pfo_session_open_details (self->session);
}

static void
on_sorted (PfoTableView *self, const char *key, gboolean ascending)
{
  if (self->view != NULL)
    pfo_navigation_sort (self->session->navigation, self->view->type, key, ascending);
}

static void
on_pressed (GtkGestureClick *gesture, int n_press, double x, double y, PfoTableView *self)
{
  PfoCellView *cell = pfo_table_grid_pick (self->grid, x, y);
  guint position = cell != NULL ? pfo_cell_view_get_position (cell) : GTK_INVALID_LIST_POSITION;
  guint32 row = row_at (self, position);
  GdkEvent *event = gtk_event_controller_get_current_event (GTK_EVENT_CONTROLLER (gesture));
  graphene_point_t point;

  if (row == PFO_NO_ROW
      || !gtk_widget_compute_point (GTK_WIDGET (self->grid), GTK_WIDGET (cell), &GRAPHENE_POINT_INIT (x, y), &point))
    return;
  if (event != NULL && gdk_event_triggers_context_menu (event))
    {
      if (!gtk_bitset_contains (selected_positions (self), position))
        pfo_row_list_select (pfo_table_grid_get_list (self->grid), position);
      pfo_row_menu_popup (self->session, GTK_WIDGET (self), self->view, row, x, y);
    }
  else if (pfo_cell_view_hits_expander (cell, point.x))
    set_open (self, row, !pfo_table_grid_is_open (self->grid, position));
  else if (pfo_cell_view_get_column (cell)->unit == PFO_UNIT_SOURCE && self->view->table->rows[row].file != NULL)
    {
      g_autoptr (PfoShownView) view = pfo_view_ref (self->view);
      int run = pfo_cell_view_get_column (cell)->run;

      pfo_row_list_select (pfo_table_grid_get_list (self->grid), position);
      pfo_row_open_source (self->session, view->table, row, run);
    }
  else
    return;
  gtk_gesture_set_state (GTK_GESTURE (gesture), GTK_EVENT_SEQUENCE_CLAIMED);
}

/* Right opens the row. Left closes it, or goes to its parent. */
static gboolean
fold_by_key (PfoTableView *self, gboolean opening)
{
  guint position = pfo_table_grid_get_cursor (self->grid);
  guint32 index = row_at (self, position);
  const PfoRow *row = index != PFO_NO_ROW ? &self->view->table->rows[index] : NULL;

  if (row == NULL)
    return FALSE;
  if (row->has_children && pfo_table_grid_is_open (self->grid, position) != opening)
    set_open (self, index, opening);
  else if (!opening && row->parent != PFO_NO_ROW)
    pfo_table_view_reveal_row (self, row->parent);
  else
    pfo_table_grid_scroll_across (self->grid, opening);
  return TRUE;
}

static gboolean
pop_up_by_key (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  PfoTableView *self = PFO_TABLE_VIEW (widget);
  guint position = pfo_table_grid_get_cursor (self->grid);
  PfoCellView *cell = pfo_table_grid_find_cell (self->grid, position);
  graphene_rect_t bounds;

  if (row_at (self, position) == PFO_NO_ROW || cell == NULL
      || !gtk_widget_compute_bounds (GTK_WIDGET (cell), widget, &bounds))
    return FALSE;
  if (!gtk_bitset_contains (selected_positions (self), position))
    pfo_row_list_select (pfo_table_grid_get_list (self->grid), position);
  pfo_row_menu_popup (self->session, widget, self->view, row_at (self, position), bounds.size.width / 2,
                      bounds.origin.y + bounds.size.height);
  return TRUE;
}

void
pfo_table_view_copy (PfoTableView *self)
{
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GPtrArray) columns = NULL;
  GtkBitsetIter iter;
  guint position;

  if (self->rows == NULL)
    return;
  for (gboolean more = gtk_bitset_iter_init_first (&iter, selected_positions (self), &position); more;
       more = gtk_bitset_iter_next (&iter, &position))
    g_array_append_vals (rows, &g_array_index (self->rows, guint32, position), 1);
  columns = pfo_columns_list_shown (self->view);
  pfo_rows_copy (self->session, GTK_WIDGET (self), self->view, rows->len > 0 ? rows : self->rows, columns);
}

static gboolean
copy_by_key (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  pfo_table_view_copy (PFO_TABLE_VIEW (widget));
  return TRUE;
}

PfoView *
pfo_table_view_get_view (PfoTableView *self)
{
  return self->view;
}

guint32
pfo_table_view_get_selected_row (PfoTableView *self)
{
  return self->selected;
}

const GArray *
pfo_table_view_get_rows (PfoTableView *self)
{
  return self->rows;
}

static void
on_resized (PfoTableView *self)
{
  if (self->rows != NULL && self->fitted_width != get_room (self))
    show_rows (self);
}

static void
on_columns_changed (PfoTableView *self)
{
  self->fitted_width = 0;
  on_resized (self);
}

static void
create_chooser (GtkMenuButton *button, gpointer data)
{
  PfoTableView *self = data;

  gtk_menu_button_set_popover (
      button, self->view != NULL ? pfo_column_chooser_new (self->session, self->view, self->layout) : NULL);
}

GtkWidget *
pfo_table_view_new_column_button (PfoTableView *self)
{
  GtkWidget *button =
      g_object_new (GTK_TYPE_MENU_BUTTON, "label", _ ("Co_lumns"), "use-underline", TRUE, "has-frame", FALSE, NULL);

  gtk_menu_button_set_create_popup_func (GTK_MENU_BUTTON (button), create_chooser, self, NULL);
  return button;
}

static void
on_page_turned (GtkWidget *button, PfoTableView *self)
{
  if (button == self->later_runs)
    self->page.first += self->page.length;
  else
    self->page.first -= MIN (self->page.first, self->page.length);
  on_columns_changed (self);
}

/* Ahead of the list, which would take the arrows to move the focus. */
static gboolean
on_key_pressed (PfoTableView *self, guint key, guint code, GdkModifierType modifiers)
{
  if ((key != GDK_KEY_Left && key != GDK_KEY_Right) || (modifiers & gtk_accelerator_get_default_mod_mask ()) != 0)
    return FALSE;
  return fold_by_key (self, key == GDK_KEY_Right);
}

static void
pfo_table_view_dispose (GObject *object)
{
  PfoTableView *self = PFO_TABLE_VIEW (object);

  cancel (self);
  g_clear_pointer (&self->layout, pfo_column_layout_free);
  g_clear_pointer (&self->view, pfo_work_unref_view);
  g_clear_pointer (&self->rows, g_array_unref);
  g_clear_pointer (&self->open, g_bytes_unref);
  g_clear_pointer (&self->open_keys, g_ptr_array_unref);
  g_clear_pointer (&self->selection, g_free);
  g_clear_pointer (&self->search, g_free);
  g_clear_object (&self->options);
  G_OBJECT_CLASS (pfo_table_view_parent_class)->dispose (object);
}

static void
pfo_table_view_class_init (PfoTableViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pfo_table_view_dispose;

  signals[ROW_SELECTED] = g_signal_new ("row-selected", PFO_TYPE_TABLE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                        G_TYPE_NONE, 1, G_TYPE_UINT);
  signals[ROW_ACTIVATED] = g_signal_new ("row-activated", PFO_TYPE_TABLE_VIEW, G_SIGNAL_RUN_LAST, 0,
                                         g_signal_accumulator_true_handled, NULL, NULL, G_TYPE_BOOLEAN, 1, G_TYPE_UINT);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, copy_by_key, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Menu, 0, pop_up_by_key, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_F10, GDK_SHIFT_MASK, pop_up_by_key, NULL);

  g_type_ensure (PFO_TYPE_TABLE_GRID);
  gtk_widget_class_set_template_from_resource (widget_class, PFO_RESOURCE ("table/pfo-table-view.ui"));
  gtk_widget_class_bind_template_child (widget_class, PfoTableView, grid);
  gtk_widget_class_bind_template_child (widget_class, PfoTableView, placeholder);
  gtk_widget_class_bind_template_child (widget_class, PfoTableView, pager);
  gtk_widget_class_bind_template_child (widget_class, PfoTableView, earlier_runs);
  gtk_widget_class_bind_template_child (widget_class, PfoTableView, later_runs);
  gtk_widget_class_bind_template_child (widget_class, PfoTableView, pager_label);
  gtk_widget_class_bind_template_callback (widget_class, on_sorted);
  gtk_widget_class_bind_template_callback (widget_class, on_resized);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_pressed);
  gtk_widget_class_bind_template_callback (widget_class, on_key_pressed);
  gtk_widget_class_bind_template_callback (widget_class, on_page_turned);
}

static void
pfo_table_view_init (PfoTableView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->options = g_signal_group_new (PFO_TYPE_VIEW_OPTIONS);
  g_signal_group_connect_swapped (self->options, "notify::sort", G_CALLBACK (follow_session), self);
  g_signal_group_connect_swapped (self->options, "notify::ascending", G_CALLBACK (follow_session), self);
  self->selected = PFO_NO_ROW;
  self->open_keys = g_ptr_array_new_null_terminated (0, g_free, TRUE);
  g_signal_connect_object (pfo_table_grid_get_list (self->grid), "selection-changed", G_CALLBACK (on_selection_changed),
                           self, G_CONNECT_SWAPPED);
  g_signal_connect_object (pfo_settings_get (), "changed::shown-columns", G_CALLBACK (on_columns_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_after (self, "map", G_CALLBACK (follow_session), NULL);
}

GtkWidget *
pfo_table_view_new (PfoSession *session, PfoTableViewFlags flags)
{
  PfoTableView *self = pfo_pane_new (PFO_TYPE_TABLE_VIEW, session);

  self->session = session;
  self->flags = flags;
  if (flags & PFO_TABLE_VIEW_SELECTION)
    pfo_follow (self, session->navigation, "notify::selection", follow_session);
  if (flags & PFO_TABLE_VIEW_SEARCH)
    pfo_follow (self, session->navigation, "notify::search", follow_session);
  pfo_follow (self, session->document, "notes-changed", follow_notes);
  follow_notes (self);
  return GTK_WIDGET (self);
}

#include "ui/table/pfo-table-grid.h"

#include "present/table/pfo-cell.h"
#include "ui/pfo-compat.h"
#include "ui/pfo-focus.h"
#include "ui/pfo-widgets.h"
#include "ui/state/pfo-work.h"
#include "ui/table/pfo-heading.h"
#include "ui/table/pfo-table-columns.h"

#define SPARE_ROWS 2

/* One column of the widget, which shows whichever of the table's columns comes at its place. */
typedef struct
{
  PfoCellColumn cells;
  PfoTableGrid *grid;
  GtkColumnViewColumn *widget;
} Slot;

struct _PfoTableGrid
{
  AdwBin parent_instance;

  GtkColumnView *column_view;
  GtkAdjustment *scroll, *across;
  PfoRowList *list;
  PfoView *view;
  PfoCellContext context;
  GPtrArray *slots;
  GHashTable *cells;
  const PfoTableColumn *sorted;
  gboolean is_updating;
  guint scroll_goal;
  guint scroll_source;
  double top, page; /* of the scrolled part, when last seen */
  guint steady_source;
  double width; /* when last seen */
  guint resize_source;
};

G_DEFINE_FINAL_TYPE (PfoTableGrid, pfo_table_grid, ADW_TYPE_BIN)

enum
{
  SORTED,
  ACTIVATED,
  RESIZED,
  N_SIGNALS
};
static guint signals[N_SIGNALS];

static void
for_each_cell (PfoTableGrid *self, void (*func) (PfoCellView *))
{
  GHashTableIter iter;
  gpointer cell;

  g_hash_table_iter_init (&iter, self->cells);
  while (g_hash_table_iter_next (&iter, &cell, NULL))
    func (cell);
}

static void
on_setup (Slot *slot, GtkListItem *item)
{
  gtk_list_item_set_child (item, pfo_cell_view_new (&slot->cells));
}

static void
on_bind (Slot *slot, GtkListItem *item)
{
  GtkWidget *cell = gtk_list_item_get_child (item);

  g_hash_table_add (slot->grid->cells, g_object_ref (cell));
  pfo_cell_view_set_item (PFO_CELL_VIEW (cell), gtk_list_item_get_item (item));
}

static void
on_unbind (Slot *slot, GtkListItem *item)
{
  pfo_cell_view_set_item (PFO_CELL_VIEW (gtk_list_item_get_child (item)), NULL);
  g_hash_table_remove (slot->grid->cells, gtk_list_item_get_child (item));
}

static void
on_sorter_changed (PfoTableGrid *self)
{
  const PfoTableColumn *column = NULL;
  const GtkColumnViewColumn *sorted;
  gboolean ascending;

  if (self->is_updating)
    return;
  sorted = pfo_column_view_get_sorted (self->column_view, &ascending);
  for (guint i = 0; i < self->slots->len; i++)
    if (((const Slot *) self->slots->pdata[i])->widget == sorted)
      column = ((const Slot *) self->slots->pdata[i])->cells.column;
  if (column == NULL)
    return;
  if (column != self->sorted && pfo_table_column_is_numeric (column))
    ascending = FALSE;
  g_signal_emit (self, signals[SORTED], 0, column->key, ascending);
}

static void
on_width_changed (Slot *slot)
{
  slot->cells.width = gtk_column_view_column_get_fixed_width (slot->widget);
  if (slot->grid->is_updating || slot->cells.column == NULL)
    return;
  pfo_columns_remember_width (slot->grid->view, slot->cells.column, slot->cells.width);
  if (slot->grid->context.wraps)
    for_each_cell (slot->grid, pfo_cell_view_refresh);
}

static void
add_slot (PfoTableGrid *self)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  Slot *slot = g_new (Slot, 1);

  *slot = (Slot){ { &self->context }, self, gtk_column_view_column_new (NULL, factory) };
  g_signal_connect_swapped (factory, "setup", G_CALLBACK (on_setup), slot);
  g_signal_connect_swapped (factory, "bind", G_CALLBACK (on_bind), slot);
  g_signal_connect_swapped (factory, "unbind", G_CALLBACK (on_unbind), slot);
  g_signal_connect_swapped (slot->widget, "notify::fixed-width", G_CALLBACK (on_width_changed), slot);
  pfo_column_make_sortable (slot->widget);
  gtk_column_view_column_set_resizable (slot->widget, TRUE);
  g_ptr_array_add (self->slots, slot);
  gtk_column_view_append_column (self->column_view, slot->widget);
  g_object_unref (slot->widget);
}

static void
style_headings (PfoTableGrid *self)
{
  g_autoptr (GPtrArray) headings = pfo_column_view_list_headings (self->column_view);

  for (guint i = 0; i < MIN (self->slots->len, headings->len); i++)
    {
      const Slot *slot = g_ptr_array_index (self->slots, i);

      if (slot->cells.column != NULL)
        pfo_heading_style (headings->pdata[i], self->view->table, slot->cells.column, &self->context.theme);
    }
}

static gboolean
takes_spare_width (const PfoTable *table, const PfoTableColumn *column)
{
  return column->unit == PFO_UNIT_NAME || column->unit == PFO_UNIT_TEXT
         || ((column->flags & PFO_COLUMN_BAR) && table->n_runs <= 2);
}

/* A NULL `placed` hides it. */
static void
fill_slot (PfoTableGrid *self, Slot *slot, const PfoPlacedColumn *placed)
{
  const PfoTableColumn *column = placed != NULL ? placed->column : NULL;
  g_autofree char *title = NULL;

  slot->cells.column = column;
  gtk_column_view_column_set_visible (slot->widget, column != NULL);
  /* GTK 4.8 gives a hidden column its width too, and a share of what is spare. */
  gtk_column_view_column_set_fixed_width (slot->widget, column != NULL ? placed->width : 0);
  gtk_column_view_column_set_expand (slot->widget, column != NULL && takes_spare_width (self->view->table, column));
  if (column == NULL)
    return;

  self->context.shows_modules |= column->unit == PFO_UNIT_MODULE;
  slot->cells.change_width = placed->change_width;
  slot->cells.bar_inset = placed->bar_inset;
  slot->cells.is_brief = placed->is_brief;
  title = pfo_heading_dup_text (self->view->table, column);
  gtk_column_view_column_set_title (slot->widget, title);
}

static void
update_style (PfoTableGrid *self)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), "0");

  pango_layout_get_pixel_size (layout, &self->context.digit_width, &self->context.row_height);
  self->context.row_height += PFO_ROW_PADDING;
  pfo_theme_init_for_style (&self->context.theme);
}

static void
on_style_changed (PfoTableGrid *self)
{
  if (self->column_view == NULL)
    return;
  update_style (self);
  style_headings (self);
  for_each_cell (self, pfo_cell_view_refresh);
}

/* A list that is resized keeps its focused row at the same fraction of its height. So the row that was clicked would
 * slide from under the pointer as the details open. */
static gboolean
keep_top (gpointer data)
{
  PfoTableGrid *self = data;
  guint selected = gtk_bitset_get_minimum (pfo_row_list_get_selected (self->list));
  gboolean was_in_sight = selected >= self->context.first_drawn && selected <= self->context.last_drawn;

  self->steady_source = 0;
  /* An empty list keeps the range that it had, and warns when it is scrolled. */
  if (g_list_model_get_n_items (G_LIST_MODEL (self->list)) == 0)
    return G_SOURCE_REMOVE;
  gtk_adjustment_set_value (self->scroll, self->top);
  if (was_in_sight && self->scroll_goal == GTK_INVALID_LIST_POSITION)
    pfo_table_grid_scroll_to (self, selected);
  return G_SOURCE_REMOVE;
}

static void
on_scrolled (PfoTableGrid *self)
{
  guint n_items = g_list_model_get_n_items (G_LIST_MODEL (self->list));
  double top = gtk_adjustment_get_value (self->scroll);
  double page = gtk_adjustment_get_page_size (self->scroll);
  double upper = gtk_adjustment_get_upper (self->scroll);
  /* Rows are equally high, though the theme may add to what a cell asks for. */
  double height = MAX (upper > page && n_items > 0 ? upper / n_items : 0, self->context.row_height);

  if (page < self->page && top != self->top && self->steady_source == 0)
    self->steady_source = g_idle_add_full (G_PRIORITY_HIGH_IDLE, keep_top, self, NULL);
  if (self->steady_source == 0)
    self->top = top;
  self->page = page;
  self->context.first_drawn = (guint) MAX (top / height - SPARE_ROWS, 0);
  self->context.last_drawn = (guint) ((top + page) / height) + SPARE_ROWS;
  for_each_cell (self, pfo_cell_view_scrolled);
}

static gboolean
tell_resized (gpointer data)
{
  PFO_TABLE_GRID (data)->resize_source = 0;
  g_signal_emit (data, signals[RESIZED], 0);
  return G_SOURCE_REMOVE;
}

/* This comes during allocation, when columns must not change. */
static void
on_across_changed (PfoTableGrid *self)
{
  double width = gtk_adjustment_get_page_size (self->across);

  if (width != self->width && self->resize_source == 0 && self->column_view != NULL)
    self->resize_source = g_idle_add_full (G_PRIORITY_HIGH_IDLE, tell_resized, self, NULL);
  self->width = width;
}

void
pfo_table_grid_show (PfoTableGrid *self, PfoView *view, GArray *rows, const GArray *columns)
{
  gboolean is_new = view != self->view;
  PfoView *old_view = is_new ? self->view : NULL;
  guint n_columns = columns != NULL ? columns->len : 0;

  if (is_new)
    self->view = view != NULL ? pfo_view_ref (view) : NULL;
  if (pfo_shown_rows_show (pfo_row_list_get_rows (self->list), view, rows))
    self->scroll_goal = GTK_INVALID_LIST_POSITION;
  if (view != NULL && is_new)
    {
      g_clear_handle_id (&self->steady_source, g_source_remove);
      pfo_widget_set_name (self, view->title);
      pfo_widget_set_name (self->column_view, view->title);
    }
  if (view == NULL || columns != NULL)
    {
      self->is_updating = TRUE;
      update_style (self);
      self->context.shows_modules = FALSE;
      self->context.wraps = view != NULL && pfo_table_wraps (view->table);
      for (guint i = 0; i < self->slots->len; i++)
        ((Slot *) g_ptr_array_index (self->slots, i))->cells.column = NULL;
      /* A new column gets a cell in every row at once; an emptied list fills again in steps. */
      if (n_columns > self->slots->len + 2)
        pfo_row_list_set_length (self->list, 0);
      while (self->slots->len < n_columns)
        add_slot (self);
      for (guint i = 0; i < self->slots->len; i++)
        fill_slot (self, g_ptr_array_index (self->slots, i),
                   i < n_columns ? &g_array_index (columns, PfoPlacedColumn, i) : NULL);
      style_headings (self);
      self->is_updating = FALSE;
    }
  pfo_row_list_set_length (self->list, view != NULL ? rows->len : 0);
  for_each_cell (self, pfo_cell_view_refresh);
  g_clear_pointer (&old_view, pfo_work_unref_view);
}

void
pfo_table_grid_mark_sort (PfoTableGrid *self, const PfoTableColumn *column, gboolean ascending)
{
  self->is_updating = TRUE;
  self->sorted = column;
  gtk_column_view_sort_by_column (self->column_view, NULL, GTK_SORT_ASCENDING);
  for (guint i = 0; i < self->slots->len && column != NULL; i++)
    {
      const Slot *slot = g_ptr_array_index (self->slots, i);

      if (slot->cells.column == column)
        gtk_column_view_sort_by_column (self->column_view, slot->widget,
                                        ascending ? GTK_SORT_ASCENDING : GTK_SORT_DESCENDING);
    }
  self->is_updating = FALSE;
}

void
pfo_table_grid_set_notes (PfoTableGrid *self, GHashTable *notes)
{
  if (pfo_shown_rows_take_notes (pfo_row_list_get_rows (self->list), notes))
    for_each_cell (self, pfo_cell_view_refresh);
}

PfoRowList *
pfo_table_grid_get_list (PfoTableGrid *self)
{
  return self->list;
}

gboolean
pfo_table_grid_is_open (PfoTableGrid *self, guint position)
{
  return pfo_shown_rows_is_open (pfo_row_list_get_rows (self->list), position);
}

PfoCellView *
pfo_table_grid_find_cell (PfoTableGrid *self, guint position)
{
  const Slot *first = self->slots->len > 0 ? g_ptr_array_index (self->slots, 0) : NULL;
  GHashTableIter iter;
  gpointer cell;

  g_hash_table_iter_init (&iter, self->cells);
  while (first != NULL && g_hash_table_iter_next (&iter, &cell, NULL))
    if (pfo_cell_view_get_position (cell) == position && pfo_cell_view_get_column (cell) == first->cells.column)
      return cell;
  return NULL;
}

guint
pfo_table_grid_get_cursor (PfoTableGrid *self)
{
  GtkWidget *content = pfo_column_view_get_focused_content (self->column_view);

  return PFO_IS_CELL_VIEW (content) ? pfo_cell_view_get_position (PFO_CELL_VIEW (content))
                                    : gtk_bitset_get_minimum (pfo_row_list_get_selected (self->list));
}

void
pfo_table_grid_scroll_across (PfoTableGrid *self, gboolean forwards)
{
  gtk_adjustment_set_value (self->across, gtk_adjustment_get_value (self->across)
                                              + gtk_adjustment_get_page_size (self->across) / (forwards ? 4 : -4));
}

static gboolean
focus_position (PfoTableGrid *self, guint position)
{
  PfoCellView *cell = pfo_table_grid_find_cell (self, position);

  return cell != NULL && gtk_widget_grab_focus (pfo_cell_get_row (GTK_WIDGET (cell)));
}

static gboolean
scroll_to_goal (gpointer data)
{
  PfoTableGrid *self = data;
  guint position = self->scroll_goal;

  self->scroll_source = 0;
  if (position >= g_list_model_get_n_items (G_LIST_MODEL (self->list)))
    return G_SOURCE_REMOVE;
  self->scroll_goal = GTK_INVALID_LIST_POSITION;
  pfo_column_view_scroll_to (self->column_view, position);
  if (gtk_widget_get_focus_child (GTK_WIDGET (self)) != NULL)
    focus_position (self, position);
  return G_SOURCE_REMOVE;
}

/* An idle runs after the next layout, without which the list does not know where a row is. */
static void
queue_scroll (PfoTableGrid *self)
{
  if (self->scroll_goal != GTK_INVALID_LIST_POSITION && self->scroll_source == 0)
    self->scroll_source = g_idle_add (scroll_to_goal, self);
}

void
pfo_table_grid_scroll_to (PfoTableGrid *self, guint position)
{
  self->scroll_goal = position;
  queue_scroll (self);
}

PfoCellView *
pfo_table_grid_pick (PfoTableGrid *self, double x, double y)
{
  GtkWidget *widget = gtk_widget_pick (GTK_WIDGET (self), x, y, GTK_PICK_DEFAULT);

  return PFO_IS_CELL_VIEW (widget) ? PFO_CELL_VIEW (widget) : NULL;
}

static void
on_activate (PfoTableGrid *self, guint position)
{
  g_signal_emit (self, signals[ACTIVATED], 0, position);
}

static gboolean
pfo_table_grid_grab_focus (GtkWidget *widget)
{
  PfoTableGrid *self = PFO_TABLE_GRID (widget);
  const GtkBitset *selected = pfo_row_list_get_selected (self->list);
  guint position = gtk_bitset_get_minimum (selected);

  if (position < self->context.first_drawn || position > self->context.last_drawn)
    position = self->context.first_drawn > 0 ? self->context.first_drawn + SPARE_ROWS + 1 : 0;
  return gtk_widget_get_mapped (widget) && focus_position (self, position);
}

/* The table is one stop of the Tab key, which would otherwise visit every row. */
static gboolean
pfo_table_grid_focus (GtkWidget *widget, GtkDirectionType direction)
{
  if (gtk_widget_get_focus_child (widget) == NULL)
    return gtk_widget_grab_focus (widget);
  return direction != GTK_DIR_TAB_FORWARD && direction != GTK_DIR_TAB_BACKWARD
         && GTK_WIDGET_CLASS (pfo_table_grid_parent_class)->focus (widget, direction);
}

static void
pfo_table_grid_dispose (GObject *object)
{
  PfoTableGrid *self = PFO_TABLE_GRID (object);

  /* Cells point into the slots, so they go first. */
  if (self->column_view != NULL)
    {
      self->is_updating = TRUE;
      pfo_row_list_set_length (self->list, 0);
      gtk_column_view_set_model (g_steal_pointer (&self->column_view), NULL);
    }
  g_clear_handle_id (&self->scroll_source, g_source_remove);
  g_clear_handle_id (&self->steady_source, g_source_remove);
  g_clear_handle_id (&self->resize_source, g_source_remove);
  G_OBJECT_CLASS (pfo_table_grid_parent_class)->dispose (object);
}

static void
pfo_table_grid_finalize (GObject *object)
{
  PfoTableGrid *self = PFO_TABLE_GRID (object);

  g_hash_table_unref (self->cells);
  g_ptr_array_unref (self->slots);
  g_object_unref (self->list);
  g_clear_pointer (&self->view, pfo_work_unref_view);
  G_OBJECT_CLASS (pfo_table_grid_parent_class)->finalize (object);
}

static void
pfo_table_grid_class_init (PfoTableGridClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = pfo_table_grid_dispose;
  G_OBJECT_CLASS (klass)->finalize = pfo_table_grid_finalize;
  GTK_WIDGET_CLASS (klass)->grab_focus = pfo_table_grid_grab_focus;
  GTK_WIDGET_CLASS (klass)->focus = pfo_table_grid_focus;
  signals[SORTED] = g_signal_new ("sorted", PFO_TYPE_TABLE_GRID, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
                                  G_TYPE_STRING, G_TYPE_BOOLEAN);
  signals[ACTIVATED] = g_signal_new ("activated", PFO_TYPE_TABLE_GRID, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                     G_TYPE_NONE, 1, G_TYPE_UINT);
  signals[RESIZED] =
      g_signal_new ("resized", PFO_TYPE_TABLE_GRID, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
pfo_table_grid_init (PfoTableGrid *self)
{
  GtkWidget *scrolled = gtk_scrolled_window_new ();

  self->list = pfo_row_list_new ();
  self->slots = g_ptr_array_new_with_free_func (g_free);
  self->cells = g_hash_table_new_full (NULL, NULL, g_object_unref, NULL);
  self->scroll_goal = GTK_INVALID_LIST_POSITION;
  self->column_view = g_object_new (GTK_TYPE_COLUMN_VIEW, "model", self->list, "reorderable", FALSE, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->column_view), "figures");
  gtk_scrolled_window_set_child (GTK_SCROLLED_WINDOW (scrolled), GTK_WIDGET (self->column_view));
  adw_bin_set_child (ADW_BIN (self), scrolled);
  pfo_focus_prefer (self);
  self->scroll = gtk_scrolled_window_get_vadjustment (GTK_SCROLLED_WINDOW (scrolled));
  self->across = gtk_scrolled_window_get_hadjustment (GTK_SCROLLED_WINDOW (scrolled));
  update_style (self);

  pfo_follow (self, self->scroll, "value-changed", on_scrolled);
  pfo_follow (self, self->scroll, "changed", on_scrolled);
  pfo_follow (self, self->across, "changed", on_across_changed);
  pfo_follow (self, self->list, "items-changed", queue_scroll);
  pfo_follow (self, self->column_view, "activate", on_activate);
  pfo_follow (self, gtk_column_view_get_sorter (self->column_view), "changed", on_sorter_changed);
  pfo_follow (self, adw_style_manager_get_default (), "notify::dark", on_style_changed);
  pfo_follow (self, adw_style_manager_get_default (), "notify::high-contrast", on_style_changed);
}

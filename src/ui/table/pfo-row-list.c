#include "ui/table/pfo-row-list.h"

/* A list view builds widgets for about 200 rows, which costs far more than the items after them. */
#define FIRST_STEP 32
#define WIDGET_STEP 16
#define WIDGET_ROWS 224
#define ITEM_STEP 20000

struct _PfoRowList
{
  GObject parent_instance;

  PfoShownRows *rows;
  GListStore *store; /* never shrinks */
  guint n_items;
  guint length; /* that `n_items` grows to */
  guint grow_source;
  GtkBitset *selected;
};

static GType
get_item_type (GListModel *model)
{
  return PFO_TYPE_ROW_ITEM;
}

static guint
get_n_items (GListModel *model)
{
  return PFO_ROW_LIST (model)->n_items;
}

static gpointer
get_item (GListModel *model, guint position)
{
  PfoRowList *self = PFO_ROW_LIST (model);

  return position < self->n_items ? g_list_model_get_item (G_LIST_MODEL (self->store), position) : NULL;
}

static void
list_model_init (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

static gboolean
is_selected (GtkSelectionModel *model, guint position)
{
  return gtk_bitset_contains (PFO_ROW_LIST (model)->selected, position);
}

static void
replace_selection (PfoRowList *self, GtkBitset *selected)
{
  g_autoptr (GtkBitset) changed = self->selected;
  guint first;

  self->selected = selected;
  gtk_bitset_difference (changed, selected);
  gtk_bitset_remove_range_closed (changed, self->n_items, G_MAXUINT - 1);
  if (gtk_bitset_is_empty (changed))
    return;
  first = gtk_bitset_get_minimum (changed);
  gtk_selection_model_selection_changed (GTK_SELECTION_MODEL (self), first,
                                         gtk_bitset_get_maximum (changed) - first + 1);
}

static gboolean
set_selection (GtkSelectionModel *model, GtkBitset *selected, GtkBitset *mask)
{
  PfoRowList *self = PFO_ROW_LIST (model);
  g_autoptr (GtkBitset) added = gtk_bitset_copy (selected);
  GtkBitset *result = gtk_bitset_copy (self->selected);

  gtk_bitset_intersect (added, mask);
  gtk_bitset_subtract (result, mask);
  gtk_bitset_union (result, added);
  gtk_bitset_remove_range_closed (result, self->n_items, G_MAXUINT - 1);
  replace_selection (self, result);
  return TRUE;
}

static void
selection_model_init (GtkSelectionModelInterface *iface)
{
  iface->is_selected = is_selected;
  iface->set_selection = set_selection;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (PfoRowList, pfo_row_list, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init)
                                   G_IMPLEMENT_INTERFACE (GTK_TYPE_SELECTION_MODEL, selection_model_init))

static gboolean
grow (gpointer data)
{
  PfoRowList *self = data;
  guint old = self->n_items;
  guint stored = g_list_model_get_n_items (G_LIST_MODEL (self->store));
  guint goal = old == 0 ? FIRST_STEP : old < WIDGET_ROWS ? old + WIDGET_STEP : stored + ITEM_STEP;
  g_autoptr (GPtrArray) items = g_ptr_array_new_with_free_func (g_object_unref);

  goal = MIN (goal, self->length);
  for (guint i = stored; i < goal; i++)
    g_ptr_array_add (items, pfo_row_item_new (self->rows, i));
  if (items->len > 0)
    g_list_store_splice (self->store, stored, 0, items->pdata, items->len);
  self->n_items = goal;
  if (goal == self->length)
    self->grow_source = 0;
  g_list_model_items_changed (G_LIST_MODEL (self), old, 0, goal - old);
  return goal < self->length;
}

PfoShownRows *
pfo_row_list_get_rows (PfoRowList *self)
{
  return self->rows;
}

void
pfo_row_list_set_length (PfoRowList *self, guint length)
{
  guint old = self->n_items;

  self->length = length;
  g_clear_handle_id (&self->grow_source, g_source_remove);
  if (length < old)
    {
      self->n_items = length;
      gtk_bitset_remove_range_closed (self->selected, length, G_MAXUINT - 1);
      g_list_model_items_changed (G_LIST_MODEL (self), length, old - length, 0);
    }
  else if (length > old && (old >= FIRST_STEP || grow (self)))
    self->grow_source = g_idle_add (grow, self);
}

void
pfo_row_list_select (PfoRowList *self, guint position)
{
  replace_selection (self, position < self->length ? gtk_bitset_new_range (position, 1) : gtk_bitset_new_empty ());
}

const GtkBitset *
pfo_row_list_get_selected (PfoRowList *self)
{
  return self->selected;
}

/* Freeing a million items takes longer than closing a window may. */
static gboolean
drain (gpointer store)
{
  guint length = g_list_model_get_n_items (store);
  guint step = MIN (length, ITEM_STEP);

  g_list_store_splice (store, length - step, step, NULL, 0);
  return length > step;
}

static void
pfo_row_list_finalize (GObject *object)
{
  PfoRowList *self = PFO_ROW_LIST (object);

  g_clear_handle_id (&self->grow_source, g_source_remove);
  pfo_shown_rows_show (self->rows, NULL, NULL);
  pfo_shown_rows_unref (self->rows);
  if (drain (self->store))
    g_idle_add_full (G_PRIORITY_LOW, drain, g_object_ref (self->store), g_object_unref);
  g_object_unref (self->store);
  gtk_bitset_unref (self->selected);
  G_OBJECT_CLASS (pfo_row_list_parent_class)->finalize (object);
}

static void
pfo_row_list_class_init (PfoRowListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = pfo_row_list_finalize;
}

static void
pfo_row_list_init (PfoRowList *self)
{
  self->rows = pfo_shown_rows_new ();
  self->store = g_list_store_new (PFO_TYPE_ROW_ITEM);
  self->selected = gtk_bitset_new_empty ();
}

PfoRowList *
pfo_row_list_new (void)
{
  return g_object_new (PFO_TYPE_ROW_LIST, NULL);
}

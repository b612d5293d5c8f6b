#include "ui/state/pfo-row-item.h"

#include "ui/state/pfo-work.h"

struct PfoShownRows
{
  grefcount count;
  PfoView *view;     /* or NULL */
  GArray *rows;      /* guint32, by position */
  GHashTable *notes; /* NULL where there are none */
  gboolean is_tree;

  PfoNameMarks *marks; /* NULL until a name is cut */
  struct
  {
    guint chars, first, last;
  } marked;
};

PfoShownRows *
pfo_shown_rows_new (void)
{
  PfoShownRows *self = g_new0 (PfoShownRows, 1);

  g_ref_count_init (&self->count);
  return self;
}

void
pfo_shown_rows_unref (PfoShownRows *self)
{
  if (!g_ref_count_dec (&self->count))
    return;
  pfo_shown_rows_show (self, NULL, NULL);
  g_clear_pointer (&self->notes, g_hash_table_unref);
  g_free (self);
}

static gboolean
has_nested_rows (const PfoTable *table)
{
  for (guint i = 0; i < table->n_rows; i++)
    if (table->rows[i].has_children)
      return TRUE;
  return FALSE;
}

gboolean
pfo_shown_rows_show (PfoShownRows *self, PfoView *view, GArray *rows)
{
  g_autoptr (PfoShownView) old_view = self->view;
  g_autoptr (GArray) old_rows = self->rows;

  self->view = view != NULL ? pfo_view_ref (view) : NULL;
  self->rows = view != NULL ? g_array_ref (rows) : NULL;
  g_clear_pointer (&self->marks, pfo_name_marks_free);
  if (view != old_view)
    self->is_tree = view != NULL && has_nested_rows (view->table);
  return self->rows != old_rows;
}

gboolean
pfo_shown_rows_take_notes (PfoShownRows *self, GHashTable *notes)
{
  g_autoptr (GHashTable) old = self->notes;

  self->notes = g_hash_table_size (notes) > 0 ? g_hash_table_ref (notes) : NULL;
  return self->notes != old;
}

static guint32
row_at (const PfoShownRows *self, guint position)
{
  return self->rows != NULL && position < self->rows->len ? g_array_index (self->rows, guint32, position) : PFO_NO_ROW;
}

gboolean
pfo_shown_rows_is_open (const PfoShownRows *self, guint position)
{
  guint32 next = row_at (self, position + 1);

  return next != PFO_NO_ROW && self->view->table->rows[next].parent == row_at (self, position);
}

struct _PfoRowItem
{
  GObject parent_instance;

  PfoShownRows *set;
  guint position;
};

G_DEFINE_FINAL_TYPE (PfoRowItem, pfo_row_item, G_TYPE_OBJECT)

enum
{
  PROP_POSITION = 1,
  PROP_NAME,
  PROP_KEY,
  PROP_DEPTH,
  PROP_OPEN,
  N_PROPERTIES
};

static guint32
get_index (PfoRowItem *self)
{
  return row_at (self->set, self->position);
}

guint
pfo_row_item_get_position (PfoRowItem *self)
{
  return self->position;
}

const PfoRow *
pfo_row_item_get_row (PfoRowItem *self)
{
  return get_index (self) != PFO_NO_ROW ? &pfo_row_item_get_table (self)->rows[get_index (self)] : NULL;
}

const PfoTable *
pfo_row_item_get_table (PfoRowItem *self)
{
  return self->set->view->table;
}

gboolean
pfo_row_item_has_cell (PfoRowItem *self, const PfoTableColumn *column)
{
  return pfo_table_has_cell (pfo_row_item_get_table (self), get_index (self), column);
}

void
pfo_row_item_get_cell (PfoRowItem *self, const PfoTableColumn *column, PfoCell *cell)
{
  pfo_table_get_cell (pfo_row_item_get_table (self), get_index (self), column, cell);
}

char *
pfo_row_item_dup_text (PfoRowItem *self, const PfoTableColumn *column)
{
  return pfo_table_dup_cell_text (pfo_row_item_get_table (self), get_index (self), column);
}

char *
pfo_row_item_dup_short_name (PfoRowItem *self, guint max_chars, guint least_chars, guint first, guint last)
{
  PfoShownRows *set = self->set;

  if (set->marks == NULL || set->marked.chars != least_chars || set->marked.first != first || set->marked.last != last)
    {
      guint end = MIN (last + 1, set->rows->len), start = MIN (first, end);

      g_clear_pointer (&set->marks, pfo_name_marks_free);
      set->marks = pfo_name_marks_new_for_rows (set->view->table, &g_array_index (set->rows, guint32, start),
                                                end - start, least_chars);
      set->marked.chars = least_chars;
      set->marked.first = first;
      set->marked.last = last;
    }
  return pfo_name_marks_shorten (set->marks, pfo_row_item_get_row (self)->name, MAX (max_chars, least_chars));
}

gboolean
pfo_row_item_has_namesake (PfoRowItem *self, guint first, guint last)
{
  const PfoRow *row = pfo_row_item_get_row (self);

  for (guint position = first; row->module != NULL && position <= last && position < self->set->rows->len; position++)
    {
      const PfoRow *other = &self->set->view->table->rows[row_at (self->set, position)];

      if (other->parent == row->parent && g_str_equal (other->name, row->name)
          && g_strcmp0 (other->module, row->module) != 0)
        return TRUE;
    }
  return FALSE;
}

const char *
pfo_row_item_get_note (PfoRowItem *self)
{
  g_autofree char *key =
      self->set->notes != NULL ? pfo_table_dup_key (pfo_row_item_get_table (self), get_index (self)) : NULL;

  return key != NULL ? g_hash_table_lookup (self->set->notes, key) : NULL;
}

gboolean
pfo_row_item_is_open (PfoRowItem *self)
{
  return pfo_shown_rows_is_open (self->set, self->position);
}

gboolean
pfo_row_item_is_in_tree (PfoRowItem *self)
{
  return self->set->is_tree;
}

static void
pfo_row_item_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  PfoRowItem *self = PFO_ROW_ITEM (object);
  const PfoRow *row = pfo_row_item_get_row (self);

  if (id == PROP_POSITION)
    g_value_set_uint (value, self->position);
  else if (row == NULL)
    g_param_value_set_default (spec, value);
  else if (id == PROP_NAME)
    g_value_set_string (value, row->name);
  else if (id == PROP_KEY)
    g_value_take_string (value, pfo_table_dup_key (pfo_row_item_get_table (self), get_index (self)));
  else if (id == PROP_DEPTH)
    g_value_set_uint (value, row->depth);
  else
    g_value_set_boolean (value, pfo_row_item_is_open (self));
}

static void
pfo_row_item_finalize (GObject *object)
{
  pfo_shown_rows_unref (PFO_ROW_ITEM (object)->set);
  G_OBJECT_CLASS (pfo_row_item_parent_class)->finalize (object);
}

static void
pfo_row_item_class_init (PfoRowItemClass *klass)
{
  const GParamFlags flags = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;
  static GParamSpec *properties[N_PROPERTIES];

  G_OBJECT_CLASS (klass)->get_property = pfo_row_item_get_property;
  G_OBJECT_CLASS (klass)->finalize = pfo_row_item_finalize;
  properties[PROP_POSITION] = g_param_spec_uint ("position", NULL, NULL, 0, G_MAXUINT, 0, flags);
  properties[PROP_NAME] = g_param_spec_string ("name", NULL, NULL, NULL, flags);
  properties[PROP_KEY] = g_param_spec_string ("key", NULL, NULL, NULL, flags);
  properties[PROP_DEPTH] = g_param_spec_uint ("depth", NULL, NULL, 0, G_MAXUINT, 0, flags);
  properties[PROP_OPEN] = g_param_spec_boolean ("open", NULL, NULL, FALSE, flags);
  g_object_class_install_properties (G_OBJECT_CLASS (klass), N_PROPERTIES, properties);
}

static void
pfo_row_item_init (PfoRowItem *self)
{
}

PfoRowItem *
pfo_row_item_new (PfoShownRows *set, guint position)
{
  PfoRowItem *self = g_object_new (PFO_TYPE_ROW_ITEM, NULL);

  g_ref_count_inc (&set->count);
  self->set = set;
  self->position = position;
  return self;
}

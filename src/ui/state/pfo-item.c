#include "ui/state/pfo-item.h"

typedef struct
{
  GValue *values; /* by property id, less one */
} PfoItemPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (PfoItem, pfo_item, G_TYPE_OBJECT)

static GValue *
find_value (PfoItem *self, guint id, const GParamSpec *spec)
{
  PfoItemPrivate *priv = pfo_item_get_instance_private (self);

  if (priv->values == NULL)
    priv->values = g_new0 (GValue, PFO_ITEM_GET_CLASS (self)->n_properties);
  if (!G_IS_VALUE (&priv->values[id - 1]))
    g_value_init (&priv->values[id - 1], spec->value_type);
  return &priv->values[id - 1];
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_copy (find_value (PFO_ITEM (object), id, spec), value);
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  GValue *kept = find_value (PFO_ITEM (object), id, spec);

  if (g_param_values_cmp (spec, kept, value) == 0)
    return;
  g_value_copy (value, kept);
  g_object_notify_by_pspec (object, spec);
}

static GParamSpec *
spec_new (const char *name, GType type)
{
  const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_EXPLICIT_NOTIFY | G_PARAM_STATIC_STRINGS;

  if (type == G_TYPE_STRING)
    return g_param_spec_string (name, NULL, NULL, NULL, flags);
  if (type == G_TYPE_BOOLEAN)
    return g_param_spec_boolean (name, NULL, NULL, FALSE, flags);
  if (type == G_TYPE_UINT)
    return g_param_spec_uint (name, NULL, NULL, 0, G_MAXUINT, 0, flags);
  if (type == G_TYPE_DOUBLE)
    return g_param_spec_double (name, NULL, NULL, -G_MAXDOUBLE, G_MAXDOUBLE, 0, flags);
  if (type == G_TYPE_VARIANT)
    return g_param_spec_variant (name, NULL, NULL, G_VARIANT_TYPE_ANY, NULL, flags);
  return g_param_spec_boxed (name, NULL, NULL, type, flags);
}

void
pfo_item_class_add (gpointer klass, const char *name, GType type)
{
  guint id = ++PFO_ITEM_CLASS (klass)->n_properties;
  GParamSpec *spec = spec_new (name, type);

  G_OBJECT_CLASS (klass)->get_property = get_property;
  G_OBJECT_CLASS (klass)->set_property = set_property;
  g_object_class_install_property (klass, id, spec);
}

const GValue *
pfo_item_peek (gpointer item, const char *name)
{
  const GParamSpec *spec = g_object_class_find_property (G_OBJECT_GET_CLASS (item), name);

  g_return_val_if_fail (spec != NULL, NULL);

  return find_value (PFO_ITEM (item), spec->param_id, spec);
}

gpointer
pfo_list_peek (gpointer model, guint position)
{
  g_autoptr (GObject) item = g_list_model_get_item (model, position);

  return item;
}

void
pfo_list_fill (GListStore *store, guint length, PfoItemFillFunc fill, gconstpointer data)
{
  guint old = g_list_model_get_n_items (G_LIST_MODEL (store));
  g_autoptr (GPtrArray) added = g_ptr_array_new_with_free_func (g_object_unref);

  if (length < old)
    g_list_store_splice (store, length, old - length, NULL, 0);
  for (guint i = 0; i < length; i++)
    {
      if (i >= old)
        g_ptr_array_add (added, g_object_new (g_list_model_get_item_type (G_LIST_MODEL (store)), NULL));
      fill (i < old ? pfo_list_peek (store, i) : added->pdata[i - old], i, data);
    }
  if (added->len > 0)
    g_list_store_splice (store, old, 0, added->pdata, added->len);
}

static void
pfo_item_finalize (GObject *object)
{
  PfoItemPrivate *priv = pfo_item_get_instance_private (PFO_ITEM (object));

  for (guint i = 0; priv->values != NULL && i < PFO_ITEM_GET_CLASS (object)->n_properties; i++)
    g_value_unset (&priv->values[i]);
  g_free (priv->values);
  G_OBJECT_CLASS (pfo_item_parent_class)->finalize (object);
}

static void
pfo_item_class_init (PfoItemClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = pfo_item_finalize;
}

static void
pfo_item_init (PfoItem *self)
{
}

/* The base of list items: an object that keeps the properties which its class installs, and tells of a value only when
 * it differs. An item stands for a place in its list and outlives edits, so its row keeps the focus. */
#pragma once

#include <gio/gio.h>

#define PFO_TYPE_ITEM (pfo_item_get_type ())
G_DECLARE_DERIVABLE_TYPE (PfoItem, pfo_item, PFO, ITEM, GObject)

struct _PfoItemClass
{
  GObjectClass parent_class;

  guint n_properties;
};

/* `type` is a string, boolean, unsigned, double, variant or boxed type. */
void pfo_item_class_add (gpointer klass, const char *name, GType type);

/* The item owns the value. */
const GValue *pfo_item_peek (gpointer item, const char *name);

/* The item at `position`, which the model owns; NULL past the end. */
gpointer pfo_list_peek (gpointer model, guint position);

/* Sets the properties of the item for one place. */
typedef void (*PfoItemFillFunc) (gpointer item, guint position, gconstpointer data);

/* Gives `store` `length` items, and fills each. New items join it filled. */
void pfo_list_fill (GListStore *store, guint length, PfoItemFillFunc fill, gconstpointer data);

#include "ui/state/pfo-filter-list.h"

#include <glib/gi18n.h>

#include "model/pfo-row-key.h"

typedef struct
{
  char *label;
  const char *option;
  guint step;
} Entry;

static void
entry_clear (gpointer data)
{
  g_free (((Entry *) data)->label);
}

static void
add (GArray *entries, char *label, const char *option, guint step)
{
  g_array_append_vals (entries, &(Entry){ label, option, step }, 1);
}

static char *
dup_within_label (const char *text)
{
  g_auto (PfoRowKey) key = pfo_row_key_parse (text);

  switch (key.kind)
    {
    case PFO_ROW_CATEGORY:
      return g_strdup_printf (_ ("Category: %s"), key.name);
    case PFO_ROW_NAMESPACE:
      return g_strdup_printf (_ ("Namespace: %s"), key.name);
    case PFO_ROW_FOLDER:
      return g_strdup_printf (_ ("Folder: %s"), key.name);
    case PFO_ROW_FILE:
      return g_strdup_printf (_ ("File: %s"), key.name);
    default:
      return g_strdup_printf (_ ("Module: %s"), key.name);
    }
}

static char *
dup_without_label (const char *text)
{
  g_auto (PfoRowKey) key = pfo_row_key_parse (text);

  return g_strdup_printf (_ ("Left out: %s"), key.name);
}

static void
fill_item (gpointer item, guint position, gconstpointer entries)
{
  const Entry *entry = &g_array_index ((const GArray *) entries, Entry, position);
  g_autofree char *removal = g_strdup_printf (_ ("Remove the filter “%s”"), entry->label);

  g_object_set (item, "label", entry->label, "removal", removal, "target", g_variant_new_uint32 (position), "option",
                entry->option, "step", entry->step, NULL);
}

void
pfo_filter_list_fill (GListStore *store, const PfoRequest *request)
{
  g_autoptr (PfoFilter) filter = pfo_filter_from_variant (request->filter);
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (Entry));

  g_array_set_clear_func (entries, entry_clear);
  if (request->within != NULL)
    add (entries, dup_within_label (request->within), "within", 0);
  for (guint i = 0; request->without != NULL && request->without[i] != NULL; i++)
    add (entries, dup_without_label (request->without[i]), "without", i);
  for (guint i = 0; i < pfo_filter_get_n_steps (filter); i++)
    add (entries, pfo_filter_step_label (pfo_filter_get_step (filter, i)), NULL, i);
  if (request->inlining != PFO_INLINE_DEFAULT)
    add (entries,
         g_strdup (request->inlining == PFO_INLINE_SHOW ? _ ("Inlined frames shown") : _ ("Inlined frames hidden")),
         "inlining", 0);
  if (request->match == PFO_MATCH_EXACT)
    add (entries, g_strdup (_ ("Exact symbols")), "match", 0);
  if (request->runs != NULL)
    add (entries, g_strdup (_ ("Some runs only")), "runs", 0);
  pfo_list_fill (store, entries->len, fill_item, entries);
}

PfoRequest *
pfo_filter_item_dup_without (PfoFilterItem *item, const PfoRequest *request)
{
  const char *option = g_value_get_string (pfo_item_peek (item, "option"));
  guint step = g_value_get_uint (pfo_item_peek (item, "step"));
  g_autoptr (PfoFilter) filter = pfo_filter_from_variant (request->filter);
  PfoRequest *result = pfo_request_copy (request);

  if (option == NULL)
    {
      pfo_filter_remove (filter, step);
      pfo_request_set_member (result, "filter",
                              pfo_filter_get_n_steps (filter) > 0 ? pfo_filter_to_variant (filter) : NULL);
    }
  else if (g_str_equal (option, "without") && result->without[1] != NULL)
    {
      g_free (result->without[step]);
      for (char **key = &result->without[step]; (key[0] = key[1]) != NULL; key++)
        ;
    }
  else
    pfo_request_set_member (result, option, NULL);
  return result;
}

#include "binary/pfo-symbol-table.h"

#include "base/pfo-sort.h"

#include <string.h>

/* How far back a lookup goes for a large symbol that encloses smaller ones. */
#define MAX_ENCLOSED 16

#define KERNEL_PAGE ((guint64) 4096)
#define KALLSYMS_LINE_LENGTH 40

struct PfoSymbolTable
{
  GArray *symbols;
  GStringChunk *names;
  const guint64 *starts; /* the search reads these alone, to touch fewer cache lines */
  GBytes *storage;       /* of `starts`, and of the names of a table that was unpacked */
};

PfoSymbolTable *
pfo_symbol_table_new (void)
{
  PfoSymbolTable *table = g_new0 (PfoSymbolTable, 1);

  table->symbols = g_array_new (FALSE, FALSE, sizeof (PfoAddressSymbol));
  table->names = g_string_chunk_new (1 << 14);
  return table;
}

void
pfo_symbol_table_free (PfoSymbolTable *table)
{
  if (table == NULL)
    return;
  g_array_unref (table->symbols);
  g_string_chunk_free (table->names);
  g_bytes_unref (table->storage);
  g_free (table);
}

void
pfo_symbol_table_add (PfoSymbolTable *table, const PfoAddressSymbol *symbol)
{
  g_array_append_vals (table->symbols, symbol, 1);
}

const char *
pfo_symbol_table_keep (PfoSymbolTable *table, const char *name, gssize length)
{
  return g_string_chunk_insert_len (table->names, name, length);
}

/* kallsyms comes sorted. The sort is stable, which the choice among aliases relies on. */
static void
sort_symbols (GArray *array)
{
  PfoAddressSymbol *symbols = (PfoAddressSymbol *) array->data;
  guint n_sorted = 1;

  while (n_sorted < array->len && symbols[n_sorted - 1].start <= symbols[n_sorted].start)
    n_sorted++;
  if (n_sorted >= array->len)
    return;

  g_autofree PfoAddressSymbol *unsorted = g_memdup2 (symbols, array->len * sizeof *symbols);
  g_autofree PfoSortItem *order = g_new (PfoSortItem, array->len);

  for (guint i = 0; i < array->len; i++)
    order[i] = (PfoSortItem){ symbols[i].start, i };
  pfo_sort_items (order, array->len);
  for (guint i = 0; i < array->len; i++)
    symbols[i] = unsorted[order[i].index];
}

/* perf's order of preference, so that both tools give a function the same name. perf gives the last alias of no
 * size the extent up to the next symbol before it chooses; `later_is_last` says that this is that one. */
static gboolean
later_alias_wins (const PfoAddressSymbol *earlier, const PfoAddressSymbol *later, gboolean later_is_last)
{
  gboolean later_has_extent = later->sized || later_is_last;
  gsize earlier_underscores = strspn (earlier->name, "_");
  gsize later_underscores = strspn (later->name, "_");

  if (earlier->sized != later_has_extent)
    return later_has_extent;
  if (earlier->binding != later->binding)
    return later->binding > earlier->binding;
  if (earlier_underscores != later_underscores)
    return later_underscores < earlier_underscores;
  return strlen (later->name) > strlen (earlier->name);
}

static void
mark_enclosed (GArray *array)
{
  PfoAddressSymbol *symbols = (PfoAddressSymbol *) array->data;
  guint64 reach = 0;

  for (guint i = 0; i < array->len; i++)
    {
      symbols[i].is_enclosed = reach > symbols[i].start;
      reach = MAX (reach, symbols[i].end);
    }
}

static void
finish (PfoSymbolTable *table, gboolean newest_wins)
{
  PfoAddressSymbol *symbols = (PfoAddressSymbol *) table->symbols->data;
  guint count = table->symbols->len;
  guint kept = 0;

  sort_symbols (table->symbols);
  for (guint i = 0; i < count; i++)
    {
      gboolean is_last = i + 1 == count || symbols[i + 1].start != symbols[i].start;

      if (kept == 0 || symbols[kept - 1].start != symbols[i].start)
        symbols[kept++] = symbols[i];
      else if (newest_wins || later_alias_wins (&symbols[kept - 1], &symbols[i], is_last))
        symbols[kept - 1] = symbols[i];
    }

  guint64 *starts = g_new (guint64, kept);

  for (guint i = 0; i < kept; i++)
    {
      starts[i] = symbols[i].start;
      if (!symbols[i].sized && i + 1 < kept)
        symbols[i].end = MIN (symbols[i].end, symbols[i + 1].start);
    }
  mark_enclosed (g_array_set_size (table->symbols, kept));
  g_bytes_unref (table->storage);
  table->storage = g_bytes_new_take (starts, kept * sizeof *starts);
  table->starts = starts;
}

void
pfo_symbol_table_finish (PfoSymbolTable *table)
{
  finish (table, FALSE);
}

guint
pfo_symbol_table_get_size (const PfoSymbolTable *table)
{
  return table->symbols->len;
}

const PfoAddressSymbol *
pfo_symbol_table_get (const PfoSymbolTable *table, guint index)
{
  return &g_array_index (table->symbols, PfoAddressSymbol, index);
}

gint
pfo_symbol_table_lookup (const PfoSymbolTable *table, guint64 address)
{
  guint count = table->symbols->len;
  guint last = 0;

  if (count == 0 || address < table->starts[0])
    return -1;
  while (count > 1)
    {
      guint half = count / 2;

      last += table->starts[last + half] <= address ? half : 0;
      count -= half;
    }
  for (guint back = 0; back <= MIN (last, MAX_ENCLOSED); back++)
    if (address < pfo_symbol_table_get (table, last - back)->end)
      return (gint) (last - back);
    else if (!pfo_symbol_table_get (table, last - back)->is_enclosed)
      break;
  return -1;
}

GVariant *
pfo_symbol_table_pack (const PfoSymbolTable *table)
{
  guint count = table->symbols->len;
  g_autofree guint64 *ends = g_new (guint64, count);
  g_autofree guint32 *offsets = g_new (guint32, count);
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 0; i < count; i++)
    {
      const PfoAddressSymbol *symbol = pfo_symbol_table_get (table, i);

      ends[i] = symbol->end;
      offsets[i] = names->len;
      g_string_append_len (names, symbol->name, (gssize) strlen (symbol->name) + 1);
    }
  return g_variant_new ("(@at@at@au@ay)",
                        g_variant_new_fixed_array (G_VARIANT_TYPE_UINT64, table->starts, count, sizeof *table->starts),
                        g_variant_new_fixed_array (G_VARIANT_TYPE_UINT64, ends, count, sizeof *ends),
                        g_variant_new_fixed_array (G_VARIANT_TYPE_UINT32, offsets, count, sizeof *offsets),
                        g_variant_new_fixed_array (G_VARIANT_TYPE_BYTE, names->str, names->len, 1));
}

static gconstpointer
get_array (GVariant *serialised, guint index, gsize element_size, gsize *count)
{
  g_autoptr (GVariant) child = g_variant_get_child_value (serialised, index);

  return g_variant_get_fixed_array (child, count, element_size);
}

PfoSymbolTable *
pfo_symbol_table_unpack (GVariant *packed)
{
  g_autoptr (PfoSymbolTable) table = pfo_symbol_table_new ();
  gsize count, n_ends, n_offsets, length;

  table->storage = g_variant_get_data_as_bytes (packed);
  table->starts = get_array (packed, 0, sizeof (guint64), &count);

  const guint64 *ends = get_array (packed, 1, sizeof *ends, &n_ends);
  const guint32 *offsets = get_array (packed, 2, sizeof *offsets, &n_offsets);
  const char *names = get_array (packed, 3, 1, &length);

  if (count == 0 || n_ends != count || n_offsets != count || length == 0 || names[length - 1] != '\0')
    return NULL;
  g_array_set_size (table->symbols, count);
  for (gsize i = 0; i < count; i++)
    {
      if (offsets[i] >= length)
        return NULL;
      g_array_index (table->symbols, PfoAddressSymbol, i) =
          (PfoAddressSymbol){ table->starts[i], ends[i], names + offsets[i] };
    }
  mark_enclosed (table->symbols);
  return g_steal_pointer (&table);
}

/* Reads a hexadecimal number and the space after it; returns what follows, or NULL. */
static const char *
read_hex_field (const char *at, const char *end, guint64 *value)
{
  const char *first;
  guint64 number = 0;

  if (end - at > 2 && at[0] == '0' && at[1] == 'x')
    at += 2;
  for (first = at; at < end && g_ascii_isxdigit (*at); at++)
    number = number << 4 | (guint64) ((*at & 15) + 9 * (*at >> 6));
  *value = number;
  return at > first && at - first <= 16 && at < end && *at == ' ' ? at + 1 : NULL;
}

static const char *
find_or_end (const char *at, const char *end, char wanted)
{
  const char *found = memchr (at, wanted, end - at);

  return found != NULL ? found : end;
}

static gboolean
is_code (char type)
{
  return type == 't' || type == 'T' || type == 'w' || type == 'W';
}

PfoSymbolTable *
pfo_symbol_table_parse_kallsyms (const char *text, gsize length, const char *anchor, guint64 *anchor_address)
{
  PfoSymbolTable *table = pfo_symbol_table_new ();

  g_array_set_size (g_array_set_size (table->symbols, length / KALLSYMS_LINE_LENGTH), 0);
  *anchor_address = 0;
  for (gsize offset = 0; offset < length;)
    {
      const char *end = find_or_end (text + offset, text + length, '\n');
      PfoAddressSymbol symbol = { 0 };
      const char *type = read_hex_field (text + offset, end, &symbol.start);

      offset = end - text + 1;
      if (type == NULL || end - type < 3 || symbol.start == 0 || type[2] == '$' || !is_code (*type))
        continue;

      symbol.name = pfo_symbol_table_keep (table, type + 2, find_or_end (type + 2, end, '\t') - (type + 2));
      symbol.binding = *type == 'T' ? PFO_BINDING_GLOBAL : *type == 't' ? PFO_BINDING_LOCAL : PFO_BINDING_WEAK;
      /* No sizes are given. The bound keeps the last symbol of the kernel from claiming the modules above it. */
      symbol.end = symbol.start + MIN (64 * KERNEL_PAGE, G_MAXUINT64 - symbol.start);
      if (*anchor_address == 0 && g_strcmp0 (symbol.name, anchor) == 0)
        *anchor_address = symbol.start;
      pfo_symbol_table_add (table, &symbol);
    }
  finish (table, FALSE);
  return table;
}

PfoSymbolTable *
pfo_symbol_table_parse_jit_map (const char *text, gsize length)
{
  PfoSymbolTable *table = pfo_symbol_table_new ();

  for (gsize offset = 0; offset < length;)
    {
      const char *end = find_or_end (text + offset, text + length, '\n');
      PfoAddressSymbol symbol = { .sized = TRUE };
      guint64 size = 0;
      const char *name = read_hex_field (text + offset, end, &symbol.start);

      offset = end - text + 1;
      if (name != NULL)
        name = read_hex_field (name, end, &size);
      if (name == NULL || name == end || size == 0 || !g_uint64_checked_add (&symbol.end, symbol.start, size))
        continue;
      symbol.name = pfo_symbol_table_keep (table, name, end - name);
      pfo_symbol_table_add (table, &symbol);
    }
  finish (table, TRUE);
  return table;
}

/* Smart matching of ordinary functions. Spellings with one base name form a family, and within it those of one module
 * and one parameter list are one function. What a report leaves out fits only where a single candidate exists. */
#include "analysis/match/pfo-match-rules.h"

#include <stdlib.h>

#include "base/pfo-index.h"
#include "base/pfo-memory.h"
#include "symbols/pfo-symbol.h"

typedef struct
{
  const char *base;
  const char *parameters;
  guint32 next; /* in its family; until it has joined one, the hash of `base` */
  guint32 is_head;
} Name;

typedef struct
{
  guint32 spelling;
  guint32 module;
  const char *qualifier;
  const char *parameters;
} Relative;

static int
compare_relatives (gconstpointer pa, gconstpointer pb)
{
  const Relative *a = pa, *b = pb;
  int order = (a->module > b->module) - (a->module < b->module);

  if (order == 0)
    order = g_strcmp0 (a->qualifier, b->qualifier);
  return order != 0 ? order : g_strcmp0 (a->parameters, b->parameters);
}

/* Folded stacks name no modules, yet can be compared with a report that does. */
static void
fill_in_module (Relative *family, guint n)
{
  guint32 only = PFO_NO_MODULE;

  for (guint i = 0; i < n; i++)
    if (family[i].module != PFO_NO_MODULE)
      {
        if (only != PFO_NO_MODULE && only != family[i].module)
          return;
        only = family[i].module;
      }
  for (guint i = 0; i < n; i++)
    family[i].module = only;
}

/* `overloads` are sorted, so those without parameters come first. */
static void
unite_overloads (PfoSpellings *spellings, const Relative *overloads, guint n)
{
  guint n_bare = 0;

  for (guint i = 1; i < n; i++)
    if (g_strcmp0 (overloads[i - 1].parameters, overloads[i].parameters) == 0)
      pfo_spellings_unite (spellings, overloads[i - 1].spelling, overloads[i].spelling, PFO_MATCH_NONE);
  while (n_bare < n && overloads[n_bare].parameters == NULL)
    n_bare++;
  if (n_bare > 0 && n_bare < n && g_str_equal (overloads[n_bare].parameters, overloads[n - 1].parameters))
    pfo_spellings_unite (spellings, overloads[0].spelling, overloads[n_bare].spelling, PFO_MATCH_PARAMETERS);
}

/* A clone has its own symbol, so it is not marked as the namesake that its original is. It goes with its file. */
static void
fill_in_files (PfoSpellings *spellings, Relative *family, guint n)
{
  gboolean has_namesakes = FALSE;

  for (guint i = 0; i < n; i++)
    has_namesakes |= family[i].qualifier != NULL;
  for (guint i = 0; has_namesakes && i < n; i++)
    family[i].qualifier = pfo_spellings_intern_file (
        spellings, pfo_member_function (spellings->matching, &spellings->all[family[i].spelling].first)->file);
}

static void
unite_family (PfoSpellings *spellings, const Name *names, guint32 head, GArray *scratch)
{
  const char *symbol = spellings->all[head].symbol;
  Relative *family;

  g_array_set_size (scratch, 0);
  for (guint32 id = head; id != PFO_NONE; id = names[id].next)
    {
      Relative relative = { id, pfo_spellings_get_module (spellings, id), spellings->all[id].qualifier,
                            names[id].parameters };

      g_array_append_val (scratch, relative);
    }
  family = &g_array_index (scratch, Relative, 0);
  if (symbol != NULL && !pfo_symbol_is_unresolved (symbol))
    fill_in_module (family, scratch->len);
  fill_in_files (spellings, family, scratch->len);
  qsort (family, scratch->len, sizeof *family, compare_relatives);

  for (guint start = 0, end = 0; start < scratch->len; start = end)
    {
      while (end < scratch->len && family[end].module == family[start].module
             && family[end].qualifier == family[start].qualifier)
        end++;
      unite_overloads (spellings, family + start, end - start);
    }
}

static gboolean
has_base (gconstpointer names, guint32 id, gconstpointer base)
{
  return g_str_equal (((const Name *) names)[id].base, base);
}

static void
join_family (PfoIndex *heads, Name *names, guint32 id)
{
  guint32 hash = names[id].next;
  guint32 head = pfo_index_find (heads, hash, has_base, names, names[id].base);

  names[id].is_head = head == PFO_INDEX_NONE;
  names[id].next = names[id].is_head ? PFO_NONE : names[head].next;
  if (names[id].is_head)
    pfo_index_insert (heads, hash, id);
  else
    names[head].next = id;
}

/* Regions, overloads that only their lines tell apart, and what no rule may touch, are left without a base. */
static Name
name_spelling (const PfoSpellings *spellings, guint32 id, GStringChunk *strings, GArray *regions)
{
  const char *symbol = spellings->all[id].symbol;
  g_auto (PfoSymbolKey) key = { .base = "" };
  Name name = { 0 };

  if (spellings->all[id].is_settled || spellings->all[id].is_overload)
    return name;
  if (symbol != NULL)
    pfo_symbol_key_init (&key, symbol);
  if (key.kind == PFO_SYMBOL_REGION)
    {
      /* Clang inlines a region's body into a wrapper, and the wrapper stands for it. */
      if (!spellings->all[id].is_only_inlined)
        g_array_append_val (regions, id);
      return name;
    }
  name.base = key.base == symbol ? symbol : g_string_chunk_insert (strings, key.base);
  name.parameters = key.parameters != NULL ? g_string_chunk_insert (strings, key.parameters) : NULL;
  name.next = pfo_hash_bytes (name.base, strlen (name.base));
  return name;
}

gboolean
pfo_match_functions (PfoSpellings *spellings, GArray *regions, const PfoJob *job, GError **error)
{
  g_autoptr (GStringChunk) strings = g_string_chunk_new (65536);
  g_autoptr (GArray) scratch = g_array_new (FALSE, FALSE, sizeof (Relative));
  g_autofree Name *names = pfo_new_dense (Name, spellings->n);
  g_auto (PfoIndex) heads = { 0 };

  pfo_index_reserve (&heads, spellings->n);
  for (guint32 first = 0, end; first < spellings->n; first = end)
    {
      if (!pfo_job_step (job, first, error))
        return FALSE;
      end = MIN (first + PFO_INDEX_BATCH, spellings->n);
      for (guint32 id = first; id < end; id++)
        {
          names[id] = name_spelling (spellings, id, strings, regions);
          pfo_index_prefetch (&heads, names[id].next);
        }
      for (guint32 id = first; id < end; id++)
        if (names[id].base != NULL)
          join_family (&heads, names, id);
    }
  for (guint32 id = 0; id < spellings->n; id++)
    {
      if (!pfo_job_step (job, id, error))
        return FALSE;
      if (names[id].is_head && names[id].next != PFO_NONE)
        unite_family (spellings, names, id, scratch);
    }
  return TRUE;
}

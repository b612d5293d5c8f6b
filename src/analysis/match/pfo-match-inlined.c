/* GCC gives an inlined C++ function with internal linkage no mangled name: `Parser::next(int)` in an anonymous
 * namespace is just `next`, and a template's arguments are spelled otherwise. The file and the line still tell which it
 * is. */
#include "analysis/match/pfo-match-rules.h"

typedef struct
{
  guint32 root;
  guint32 run;
  guint32 line;
} Definition;

static char *
dup_place (PfoSpellings *spellings, guint32 id, const PfoFunction *function)
{
  g_auto (PfoSymbolKey) key = { 0 };
  g_autofree char *identifier = NULL;

  pfo_symbol_key_init (&key, function->symbol);
  identifier = pfo_symbol_key_dup_identifier (&key);
  /* All the lambdas of a file are one inlined `operator()`. */
  if (key.kind != PFO_SYMBOL_FUNCTION || g_str_equal (identifier, "operator()"))
    return NULL;
  return g_strdup_printf ("%u %s %s", pfo_spellings_get_module (spellings, id),
                          pfo_spellings_intern_file (spellings, function->file), identifier);
}

/* The one definition on that line, else the only one of that name if it is another run's, where lines may have moved.
 */
static guint32
choose (const GArray *definitions, guint32 run, guint32 line)
{
  for (guint pass = 0; pass < 2; pass++)
    {
      guint32 found = PFO_NONE;

      for (guint i = 0; i < definitions->len; i++)
        {
          const Definition *definition = &g_array_index (definitions, Definition, i);

          if (pass == 0 && definition->line != line)
            continue;
          if ((found != PFO_NONE && found != definition->root) || (pass == 1 && definition->run == run))
            return PFO_NONE;
          found = definition->root;
        }
      if (found != PFO_NONE)
        return found;
    }
  return PFO_NONE;
}

static gboolean
is_unmangled_frame (const PfoSpellings *spellings, guint32 id)
{
  const PfoSpelling *spelling = &spellings->all[id];

  return spelling->is_only_inlined && !spelling->is_settled && spelling->symbol != NULL
         && !g_str_has_prefix (spelling->symbol, "_Z")
         && pfo_member_function (spellings->matching, &spelling->first)->file != NULL;
}

void
pfo_match_inlined (PfoSpellings *spellings)
{
  const PfoMatching *matching = spellings->matching;
  g_autoptr (GHashTable) symbols =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_array_unref);
  g_autofree guint8 *has_symbol = NULL;

  if (!spellings->has_inlined)
    return;
  has_symbol = g_new0 (guint8, spellings->n);
  for (guint32 id = 0; id < spellings->n; id++)
    {
      const PfoSpelling *spelling = &spellings->all[id];
      const PfoFunction *function = pfo_member_function (matching, &spelling->first);
      Definition definition = { pfo_spellings_find (spellings, id),
                                matching->scope->repeats[spelling->first.repeat].run, function->line };
      char *place = NULL;
      GArray *definitions;

      has_symbol[definition.root] |= !spelling->is_only_inlined || g_str_has_prefix (function->symbol, "_Z");
      if (spelling->is_settled || function->file == NULL || !g_str_has_prefix (function->symbol, "_Z")
          || (place = dup_place (spellings, id, function)) == NULL)
        continue;
      if ((definitions = g_hash_table_lookup (symbols, place)) == NULL)
        g_hash_table_insert (symbols, g_strdup (place), definitions = g_array_new (FALSE, FALSE, sizeof (Definition)));
      g_array_append_val (definitions, definition);
      g_free (place);
    }
  for (guint32 id = 0; g_hash_table_size (symbols) > 0 && id < spellings->n; id++)
    if (is_unmangled_frame (spellings, id) && !has_symbol[pfo_spellings_find (spellings, id)])
      {
        const PfoMember *first = &spellings->all[id].first;
        const PfoFunction *function = pfo_member_function (matching, first);
        g_autofree char *place = dup_place (spellings, id, function);
        const GArray *definitions = place != NULL ? g_hash_table_lookup (symbols, place) : NULL;
        guint32 root = definitions != NULL
                           ? choose (definitions, matching->scope->repeats[first->repeat].run, function->line)
                           : PFO_NONE;

        if (root == PFO_NONE)
          continue;
        pfo_spellings_unite (spellings, root, id, PFO_MATCH_SOURCE);
        has_symbol[pfo_spellings_find (spellings, id)] = TRUE;
      }
}

#include "analysis/match/pfo-joins.h"

#include <glib/gi18n.h>

typedef enum
{
  TOGETHER,
  BY_NAME,
  BY_SPELLING,
  AUTOMATIC,
} Arrangement;

/* A region's number is part of its name. */
static char *
dup_source_name (const char *symbol)
{
  g_auto (PfoSymbolKey) key = { 0 };

  pfo_symbol_key_init (&key, symbol);
  return key.kind == PFO_SYMBOL_REGION ? g_strdup (symbol) : pfo_symbol_key_to_name (&key);
}

static void
set_aliases (const PfoMatching *matching, guint32 group, Arrangement arrangement, const char *name, PfoStudy *study)
{
  g_autoptr (GPtrArray) spellings = pfo_matching_list_spellings (matching, group);

  for (guint i = 0; i < spellings->len; i++)
    {
      const PfoMember *member = g_ptr_array_index (spellings, i);
      const char *symbol = pfo_member_function (matching, member)->symbol;
      const char *module = pfo_member_module (matching, member);
      g_autofree char *part =
          arrangement == BY_NAME ? dup_source_name (symbol) : g_strconcat (symbol, "\t", module, NULL);
      g_autofree char *own = g_strconcat (name, "\n", part, NULL);

      pfo_study_set_alias (study, symbol, module,
                           arrangement == TOGETHER    ? name
                           : arrangement == AUTOMATIC ? NULL
                                                      : own);
    }
}

void
pfo_matching_join (const PfoMatching *matching, guint32 a, guint32 b, PfoStudy *study)
{
  g_autofree char *name = pfo_matching_dup_key (matching, a);

  set_aliases (matching, a, TOGETHER, name, study);
  set_aliases (matching, b, TOGETHER, name, study);
}

gboolean
pfo_matching_join_names (const PfoMatching *matching, const char *pair, PfoStudy *study, GError **error)
{
  g_autofree char *unknown = NULL;

  /* A name can hold the sign too, as `operator=` does. */
  for (const char *sign = strchr (pair, '='); sign != NULL; sign = strchr (sign + 1, '='))
    {
      g_autofree char *first = g_strndup (pair, sign - pair);
      guint32 a = pfo_matching_find_name (matching, first), b = pfo_matching_find_name (matching, sign + 1);

      if (a != PFO_NONE && b != PFO_NONE)
        {
          pfo_matching_join (matching, a, b, study);
          return TRUE;
        }
      if (sign > pair && sign[1] != '\0' && (unknown == NULL || a != PFO_NONE))
        {
          g_free (unknown);
          unknown = g_strdup (a == PFO_NONE ? first : sign + 1);
        }
    }
  if (unknown == NULL)
    g_set_error (error, PFO_ERROR, PFO_ERROR_USAGE, _ ("“%s” names no two functions to join. Write OLD=NEW."), pair);
  else
    g_set_error (error, PFO_ERROR, PFO_ERROR_USAGE, _ ("Cannot join “%s”: no run has a function named “%s”."), pair,
                 unknown);
  return FALSE;
}

void
pfo_matching_split (const PfoMatching *matching, guint32 group, PfoStudy *study)
{
  g_autofree char *name = pfo_matching_dup_key (matching, group);

  set_aliases (matching, group, (matching->reasons[group] & PFO_MATCH_RENAMED) ? BY_NAME : BY_SPELLING, name, study);
}

/* The parts of a split row share the first line of their alias groups, and come back together. */
void
pfo_matching_reset (const PfoMatching *matching, guint32 group, PfoStudy *study)
{
  const PfoMember *member = pfo_matching_member (matching, group, 0);
  g_autofree char *prefix = NULL;

  for (guint i = 0; prefix == NULL && i < study->aliases->len; i++)
    {
      const PfoAlias *alias = g_ptr_array_index (study->aliases, i);

      if (g_str_equal (alias->symbol, pfo_member_function (matching, member)->symbol)
          && g_strcmp0 (alias->module, pfo_member_module (matching, member)) == 0
          && strchr (alias->group, '\n') != NULL)
        prefix = g_strndup (alias->group, strcspn (alias->group, "\n") + 1);
    }
  for (guint i = study->aliases->len; prefix != NULL && i-- > 0;)
    if (g_str_has_prefix (((const PfoAlias *) g_ptr_array_index (study->aliases, i))->group, prefix))
      g_ptr_array_remove_index (study->aliases, i);
  set_aliases (matching, group, AUTOMATIC, "", study);
}

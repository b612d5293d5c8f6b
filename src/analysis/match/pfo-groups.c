/* Questions about one group of a finished matching. */
#include "analysis/match/pfo-matching.h"

#include "symbols/pfo-symbol.h"

/* The first member from that run on. */
static guint
first_member_from (const PfoMatching *matching, guint32 group, guint run)
{
  guint low = 0, high = matching->groups[group].n_members;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (pfo_matching_member (matching, group, middle)->repeat < run)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

/* A group leads to its member and that to its function, so each is fetched some steps before the next. */
void
pfo_matching_prefetch (const PfoMatching *matching, const GArray *groups, guint at)
{
  enum
  {
    FUNCTION_AHEAD = 8,
    MEMBER_AHEAD = 16,
    GROUP_AHEAD = 24
  };

  if (at + GROUP_AHEAD >= groups->len)
    return;

  const guint32 *next = &g_array_index (groups, guint32, at);
  const PfoFunction *function = pfo_member_function (matching, pfo_matching_member (matching, next[FUNCTION_AHEAD], 0));

  __builtin_prefetch (&matching->groups[next[GROUP_AHEAD]]);
  __builtin_prefetch (pfo_matching_member (matching, next[MEMBER_AHEAD], 0));
  __builtin_prefetch (function);
  __builtin_prefetch (&function->flags);
}

PfoPlace
pfo_matching_get_place (const PfoMatching *matching, guint32 group, guint run)
{
  guint first = 0, end = matching->groups[group].n_members;
  PfoPlace place = { 0 };

  if (run != PFO_NONE)
    {
      const PfoScopeRun *e = &matching->scope->runs[run];

      first = first_member_from (matching, group, e->first_repeat);
      end = first_member_from (matching, group, e->first_repeat + e->n_repeats);
    }
  for (guint i = first; i < end; i++)
    {
      const PfoMember *member = pfo_matching_member (matching, group, i);
      const PfoFunction *function = pfo_member_function (matching, member);

      if (place.module == NULL)
        place.module = pfo_member_module (matching, member);
      if (place.compile_options == NULL)
        place.compile_options = function->compile_options;
      if (place.file == NULL && function->file != NULL)
        {
          place.file = function->file;
          place.line = function->line;
          place.last_line = function->last_line;
        }
    }
  return place;
}

static int
compare_spellings (const PfoMatching *matching, const PfoMember *a, const PfoMember *b)
{
  int order = strcmp (pfo_member_function (matching, a)->symbol, pfo_member_function (matching, b)->symbol);

  return order != 0 ? order : g_strcmp0 (pfo_member_module (matching, a), pfo_member_module (matching, b));
}

GPtrArray *
pfo_matching_list_spellings (const PfoMatching *matching, guint32 group)
{
  GPtrArray *spellings = g_ptr_array_new ();
  g_autoptr (GHashTable) seen = NULL;
  const PfoMember *first = pfo_matching_member (matching, group, 0);

  g_ptr_array_add (spellings, (gpointer) first);
  if (!matching->groups[group].is_merged && !pfo_matching_is_folded (matching, group))
    return spellings;
  for (guint i = 1; i < matching->groups[group].n_members; i++)
    {
      const PfoMember *member = pfo_matching_member (matching, group, i);

      if (compare_spellings (matching, first, member) == 0)
        continue;
      if (seen == NULL)
        seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
      if (g_hash_table_add (seen, g_strconcat (pfo_member_function (matching, member)->symbol, "\t",
                                               pfo_member_module (matching, member), NULL)))
        g_ptr_array_add (spellings, (gpointer) member);
    }
  return spellings;
}

gboolean
pfo_matching_is_folded (const PfoMatching *matching, guint32 group)
{
  return matching->folds_addresses
         && pfo_symbol_is_address (pfo_member_function (matching, pfo_matching_member (matching, group, 0))->symbol);
}

PfoMatchReason
pfo_matching_get_reasons (const PfoMatching *matching, guint32 group)
{
  const PfoMember *first = pfo_matching_member (matching, group, 0);
  const PfoFunction *function = pfo_member_function (matching, first);
  guint32 module = pfo_module_matching_get (matching->modules, first->repeat, function->module);
  g_autoptr (GPtrArray) spellings = NULL;
  PfoMatchReason reasons = matching->reasons[group], of_names = PFO_MATCH_NONE;
  gboolean symbols_differ = FALSE;

  if ((reasons & PFO_MATCH_BY_HAND) || pfo_matching_is_folded (matching, group))
    return reasons;
  spellings = pfo_matching_list_spellings (matching, group);
  for (guint i = 0; i < spellings->len; i++)
    {
      const PfoMember *member = g_ptr_array_index (spellings, i);
      const char *ours = pfo_member_module (matching, member), *theirs = pfo_member_module (matching, first);
      g_auto (PfoSymbolKey) key = { 0 };

      pfo_symbol_key_init (&key, pfo_member_function (matching, member)->symbol);
      of_names |= key.reasons;
      symbols_differ |= !g_str_equal (pfo_member_function (matching, member)->symbol, function->symbol);
      if (ours != NULL && theirs != NULL && !g_str_equal (ours, theirs))
        reasons |= pfo_module_group (matching->modules, module)->renamed ? PFO_MATCH_RENAMED_PROGRAM
                                                                         : PFO_MATCH_MODULE_VERSION;
    }
  return symbols_differ ? reasons | of_names : reasons;
}

PfoRowKey
pfo_matching_get_key (const PfoMatching *matching, guint32 group)
{
  const PfoMember *least = pfo_matching_member (matching, group, 0);

  for (guint i = 1; i < matching->groups[group].n_members; i++)
    if (compare_spellings (matching, pfo_matching_member (matching, group, i), least) < 0)
      least = pfo_matching_member (matching, group, i);
  return (PfoRowKey){ PFO_ROW_FUNCTION, pfo_member_function (matching, least)->symbol,
                      pfo_member_module (matching, least), matching->qualifiers[group] };
}

char *
pfo_matching_dup_key (const PfoMatching *matching, guint32 group)
{
  PfoRowKey key = pfo_matching_get_key (matching, group);

  return pfo_row_key_to_string (&key);
}

guint32
pfo_matching_find_key (const PfoMatching *matching, const char *text)
{
  g_auto (PfoRowKey) key = pfo_row_key_parse (text);
  guint32 found = PFO_NONE;

  for (guint r = 0; pfo_row_key_has_function (&key) && r < matching->scope->n_repeats; r++)
    {
      const PfoRun *run = matching->scope->repeats[r].data;

      for (PfoId f = 0; f < run->functions->len; f++)
        {
          guint32 group = matching->group_of[r][f];
          const char *qualifier, *module;

          if (!pfo_row_key_names_symbol (&key, pfo_run_function (run, f)->symbol, &qualifier))
            continue;
          module = pfo_run_get_module_name (run, f);
          if (g_strcmp0 (key.module, module != NULL && *module != '\0' ? module : NULL) != 0)
            continue;
          if (g_strcmp0 (qualifier, matching->qualifiers[group]) == 0)
            return group;
          found = MIN (found, group);
        }
    }
  return found;
}

guint32
pfo_matching_find_name (const PfoMatching *matching, const char *name_or_symbol)
{
  guint32 found = PFO_NONE;
  double highest = -1;

  for (guint r = 0; name_or_symbol != NULL && r < matching->scope->n_repeats; r++)
    {
      const PfoScopeRepeat *repeat = &matching->scope->repeats[r];

      for (PfoId f = 0; f < repeat->data->functions->len; f++)
        {
          guint32 group = matching->group_of[r][f];
          double share = fmax (pfo_columns_get (&repeat->profile->functions, PFO_ROLE_SHARE, f), 0);

          if (share > highest
              && (g_str_equal (matching->groups[group].name, name_or_symbol)
                  || g_str_equal (pfo_run_function (repeat->data, f)->symbol, name_or_symbol)))
            {
              highest = share;
              found = group;
            }
        }
    }
  return found;
}

typedef enum
{
  TOGETHER,
  APART,
  AUTOMATIC,
} Arrangement;

static void
set_aliases (const PfoMatching *matching, guint32 group, Arrangement arrangement, const char *name, PfoStudy *study)
{
  g_autoptr (GPtrArray) spellings = pfo_matching_list_spellings (matching, group);

  for (guint i = 0; i < spellings->len; i++)
    {
      const PfoMember *member = g_ptr_array_index (spellings, i);
      const char *symbol = pfo_member_function (matching, member)->symbol;
      const char *module = pfo_member_module (matching, member);
      g_autofree char *own = g_strconcat (name, "\n", symbol, "\t", module, NULL);

      pfo_study_set_alias (study, symbol, module, arrangement == TOGETHER ? name : arrangement == APART ? own : NULL);
    }
}

void
pfo_matching_join (const PfoMatching *matching, guint32 a, guint32 b, PfoStudy *study)
{
  g_autofree char *name = pfo_matching_dup_key (matching, a);

  set_aliases (matching, a, TOGETHER, name, study);
  set_aliases (matching, b, TOGETHER, name, study);
}

void
pfo_matching_split (const PfoMatching *matching, guint32 group, PfoStudy *study)
{
  g_autofree char *name = pfo_matching_dup_key (matching, group);

  set_aliases (matching, group, APART, name, study);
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

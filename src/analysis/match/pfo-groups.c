/* Questions about one group of a finished matching. */
#include "analysis/match/pfo-groups.h"

#include "symbols/pfo-symbol.h"

static void
free_arrays (PfoMatching *matching)
{
  for (guint r = 0; r < matching->scope->n_repeats; r++)
    g_free (matching->group_of[r]);
  g_free (matching->group_of);
  g_free (matching->groups);
  g_free (matching->members);
  g_free (matching->reasons);
  g_free (matching->qualifiers);
  g_string_chunk_free (matching->strings);
  g_string_chunk_free (matching->names);
  pfo_module_matching_free (matching->modules);
}

PfoMatching *
pfo_matching_ref (const PfoMatching *matching)
{
  PfoMatching *self = (PfoMatching *) matching;

  g_atomic_ref_count_inc (&self->references);
  return self;
}

void
pfo_matching_unref (PfoMatching *matching)
{
  if (!g_atomic_ref_count_dec (&matching->references))
    return;
  if (matching->original != NULL)
    pfo_matching_unref (matching->original);
  else
    free_arrays (matching);
  g_clear_pointer (&matching->doubts, g_array_unref);
  pfo_scope_unref (matching->scope);
  g_free (matching);
}

/* The first member from that repeat on. */
static guint
first_member_from (const PfoMatching *matching, guint32 group, guint repeat)
{
  guint low = 0, high = matching->groups[group].n_members;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (pfo_matching_member (matching, group, middle)->repeat < repeat)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

PfoPlace
pfo_matching_get_place (const PfoMatching *matching, guint32 group, guint run)
{
  guint first = 0, end = matching->groups[group].n_members;
  PfoPlace place = { 0 };

  if (run != PFO_NONE)
    {
      const PfoScopeRun *own = &matching->scope->runs[run];

      first = first_member_from (matching, group, own->first_repeat);
      end = first_member_from (matching, group, own->first_repeat + own->n_repeats);
    }
  for (guint i = first; i < end; i++)
    {
      const PfoMember *member = pfo_matching_member (matching, group, i);
      const PfoFunction *function = pfo_member_function (matching, member);

      if (place.module == NULL)
        place.module = pfo_member_module (matching, member);
      if (place.module != NULL && matching->lacks_sources)
        break;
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

static gboolean
has_several_spellings (const PfoMatching *matching, guint32 group)
{
  return matching->groups[group].is_merged || pfo_matching_is_folded (matching, group);
}

GPtrArray *
pfo_matching_list_spellings (const PfoMatching *matching, guint32 group)
{
  GPtrArray *spellings = g_ptr_array_new ();
  g_autoptr (GHashTable) seen = NULL;
  const PfoMember *first = pfo_matching_member (matching, group, 0);

  g_ptr_array_add (spellings, (gpointer) first);
  if (!has_several_spellings (matching, group))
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
  /* How two names are mangled says nothing of why they are one. */
  return symbols_differ && !(reasons & PFO_MATCH_RENAMED) ? reasons | of_names : reasons;
}

PfoRowKey
pfo_matching_get_key (const PfoMatching *matching, guint32 group)
{
  const PfoMember *least = pfo_matching_member (matching, group, 0);

  for (guint i = 1; has_several_spellings (matching, group) && i < matching->groups[group].n_members; i++)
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
      const PfoRun *data = matching->scope->repeats[r].data;

      for (PfoId f = 0; f < data->functions->len; f++)
        {
          guint32 group = matching->group_of[r][f];
          const char *qualifier, *module;

          if (!pfo_row_key_names_symbol (&key, pfo_run_function (data, f)->symbol, &qualifier))
            continue;
          module = pfo_run_get_module_name (data, f);
          if (g_strcmp0 (key.module, module != NULL && *module != '\0' ? module : NULL) != 0)
            continue;
          if (g_strcmp0 (qualifier, matching->qualifiers[group]) == 0)
            return group;
          found = MIN (found, group);
        }
    }
  return found;
}

static gboolean
has_name (const PfoMatching *matching, guint32 group, const char *symbol, const char *name)
{
  return g_str_equal (matching->groups[group].name, name) || g_str_equal (symbol, name);
}

/* As people type it: `mesh::refine` or `refine`, also for the former name of a renamed function. */
static gboolean
has_short_name (const PfoMatching *matching, guint32 group, const char *symbol, const char *name)
{
  g_auto (PfoSymbolKey) key = { 0 };
  g_autofree char *whole = NULL;
  g_autofree char *identifier = NULL;

  pfo_symbol_key_init (&key, symbol);
  if (key.storage == NULL || key.kind != PFO_SYMBOL_FUNCTION)
    return FALSE;
  return g_str_equal (key.base, name) || g_str_equal (whole = pfo_symbol_key_to_name (&key), name)
         || g_str_equal (identifier = pfo_symbol_key_dup_identifier (&key), name);
}

static guint32
find_hottest (const PfoMatching *matching, const char *name_or_symbol,
              gboolean (*fits) (const PfoMatching *, guint32, const char *, const char *))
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

          if (share > highest && fits (matching, group, pfo_run_function (repeat->data, f)->symbol, name_or_symbol))
            {
              highest = share;
              found = group;
            }
        }
    }
  return found;
}

guint32
pfo_matching_find_name (const PfoMatching *matching, const char *name_or_symbol)
{
  guint32 found = find_hottest (matching, name_or_symbol, has_name);

  return found != PFO_NONE ? found : find_hottest (matching, name_or_symbol, has_short_name);
}

static gboolean
has_build (const PfoMatching *matching, guint run, const char *build)
{
  const PfoRun *data = pfo_scope_first_repeat (matching->scope, run)->data;

  for (PfoId module = 0; module < data->modules->len; module++)
    if (g_strcmp0 (pfo_run_module (data, module)->build_id, build) == 0)
      return TRUE;
  return FALSE;
}

gboolean
pfo_matching_is_unmatchable (const PfoMatching *matching, guint32 group, guint a, guint b)
{
  const char *build = matching->qualifiers[group];

  return build != NULL && pfo_symbol_is_address (matching->groups[group].name)
         && !(has_build (matching, a, build) && has_build (matching, b, build));
}

const PfoDoubt *
pfo_doubts_lookup (const GArray *doubts, guint32 group, guint run)
{
  for (guint i = 0; doubts != NULL && i < doubts->len; i++)
    if (g_array_index (doubts, PfoDoubt, i).group == group && g_array_index (doubts, PfoDoubt, i).run == run)
      return &g_array_index (doubts, PfoDoubt, i);
  return NULL;
}

static const PfoMember *
list_members (const PfoMatching *matching, guint32 group, guint run, const PfoMember **end)
{
  const PfoScopeRun *own = &matching->scope->runs[run];

  *end = pfo_matching_member (matching, group, first_member_from (matching, group, own->first_repeat + own->n_repeats));
  return pfo_matching_member (matching, group, first_member_from (matching, group, own->first_repeat));
}

static double
get_share (const PfoMatching *matching, const PfoMember *member)
{
  return fmax (
      pfo_columns_get (&matching->scope->repeats[member->repeat].profile->functions, PFO_ROLE_SHARE, member->function),
      0);
}

const PfoMember *
pfo_matching_get_main_member (const PfoMatching *matching, guint32 group, guint run)
{
  const PfoMember *end, *best = NULL;
  double highest = -1;

  for (const PfoMember *member = list_members (matching, group, run, &end); member < end; member++)
    {
      const PfoFunction *function = pfo_member_function (matching, member);
      double rating = (function->flags & PFO_FUNCTION_INLINED ? 0 : 400) + (function->code_length > 0 ? 200 : 0)
                      + get_share (matching, member);

      if (rating > highest)
        {
          highest = rating;
          best = member;
        }
    }
  return best;
}

static gboolean
has_code (const PfoMatching *matching, guint32 group, guint run, const PfoFunction *wanted)
{
  const PfoMember *end;

  for (const PfoMember *member = list_members (matching, group, run, &end); member < end; member++)
    if (pfo_member_function (matching, member)->code_hash == wanted->code_hash
        && pfo_member_function (matching, member)->code_length == wanted->code_length)
      return TRUE;
  return FALSE;
}

/* A cold part or a clone can go unsampled on one side, so each side's main part is looked for among all of the other.
 */
PfoCodeChange
pfo_matching_compare_code (const PfoMatching *matching, guint32 group, guint a, guint b)
{
  const PfoMember *in_a = pfo_matching_get_main_member (matching, group, a), *in_b;

  if (in_a == NULL || pfo_member_function (matching, in_a)->code_length == 0
      || (in_b = pfo_matching_get_main_member (matching, group, b)) == NULL
      || pfo_member_function (matching, in_b)->code_length == 0)
    return PFO_CODE_UNKNOWN;
  return has_code (matching, group, b, pfo_member_function (matching, in_a))
                 && has_code (matching, group, a, pfo_member_function (matching, in_b))
             ? PFO_CODE_SAME
             : PFO_CODE_DIFFERENT;
}

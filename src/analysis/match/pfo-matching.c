#include "analysis/match/pfo-matching.h"

#include <glib/gi18n.h>

#include "analysis/match/pfo-doubts.h"
#include "analysis/match/pfo-inlining.h"
#include "analysis/match/pfo-match-rules.h"
#include "base/pfo-memory.h"
#include "base/pfo-parallel.h"
#include "symbols/pfo-symbol.h"

/* A window asks for the runs with and without their lines and inlined frames. */
#define KEPT_MATCHINGS 4

/* Fewer are not worth a thread. */
#define MANY_SPELLINGS 2000

#define NAMED_AT_ONCE 256

/* What the user joined or split is out of the rules' reach. */
static void
apply_aliases (PfoSpellings *spellings, const GPtrArray *aliases)
{
  g_autoptr (GHashTable) symbols = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) first_by_group = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < aliases->len; i++)
    g_hash_table_add (symbols, ((const PfoAlias *) g_ptr_array_index (aliases, i))->symbol);
  for (guint32 id = 0; id < spellings->n; id++)
    {
      PfoSpelling *spelling = &spellings->all[id];

      if (spelling->symbol == NULL || !g_hash_table_contains (symbols, spelling->symbol))
        continue;
      for (guint i = 0; i < aliases->len; i++)
        {
          const PfoAlias *alias = g_ptr_array_index (aliases, i);
          gpointer first;

          if (!g_str_equal (alias->symbol, spelling->symbol)
              || g_strcmp0 (alias->module, pfo_member_module (spellings->matching, &spelling->first)) != 0)
            continue;
          spelling->is_settled = TRUE;
          if (g_hash_table_lookup_extended (first_by_group, alias->group, NULL, &first))
            pfo_spellings_unite (spellings, GPOINTER_TO_UINT (first), id, PFO_MATCH_BY_HAND);
          else
            g_hash_table_insert (first_by_group, alias->group, GUINT_TO_POINTER (id));
        }
    }
}

static const char *
take_string (PfoMatching *matching, char *text)
{
  const char *kept = g_string_chunk_insert (matching->strings, text);

  g_free (text);
  return kept;
}

/* The regions of one parent must not all read the same. */
static char *
dup_common_name (const PfoSymbolKey *key, guint source_line)
{
  g_autofree char *name = pfo_symbol_key_to_name (key);
  guint line = source_line != 0 ? source_line : key->line;

  if (key->kind != PFO_SYMBOL_REGION || (line == 0 && key->ordinal == 0) || !g_str_has_suffix (name, "]"))
    return g_steal_pointer (&name);
  return g_strdup_printf (line != 0 ? "%.*s L%u]" : "%.*s #%u]", (int) strlen (name) - 1, name,
                          line != 0 ? line : key->ordinal);
}

/* What the spellings have in common, from the one that tells most. A renamed function goes by its latest name. */
static const char *
name_of_merged (PfoMatching *matching, guint32 group)
{
  g_autoptr (GPtrArray) spellings = pfo_matching_list_spellings (matching, group);
  g_autofree char *name = NULL;
  int best = -1;
  const PfoMember *last = pfo_matching_member (matching, group, matching->groups[group].n_members - 1);
  gboolean is_renamed = (matching->reasons[group] & PFO_MATCH_RENAMED) != 0;

  if (is_renamed)
    g_ptr_array_insert (
        spellings, 0,
        (gpointer) pfo_matching_get_main_member (matching, group, matching->scope->repeats[last->repeat].run));
  for (guint i = 0; i < spellings->len; i++)
    {
      const PfoFunction *function = pfo_member_function (matching, g_ptr_array_index (spellings, i));
      g_auto (PfoSymbolKey) key = { 0 };
      int detail;

      pfo_symbol_key_init (&key, function->symbol);
      detail = (key.base[0] != '\0') * 2 + (key.parameters != NULL && !is_renamed);
      if (detail > best)
        {
          best = detail;
          g_free (name);
          name = dup_common_name (&key, pfo_matching_get_place (matching, group, PFO_NONE).line);
        }
    }
  return g_string_chunk_insert (matching->strings, name);
}

static void
list_members (PfoMatching *matching, const guint32 *group_of_spelling)
{
  const PfoScope *scope = matching->scope;
  guint32 n_members = 0;

  for (guint r = 0; r < scope->n_repeats; r++)
    for (PfoId f = 0; f < scope->repeats[r].data->functions->len; f++)
      {
        matching->group_of[r][f] = group_of_spelling[matching->group_of[r][f]];
        matching->groups[matching->group_of[r][f]].n_members++;
      }
  for (guint32 g = 0; g < matching->n_groups; g++)
    {
      matching->groups[g].first_member = n_members;
      n_members += matching->groups[g].n_members;
      matching->groups[g].n_members = 0;
    }
  matching->members = pfo_new_dense (PfoMember, n_members);
  for (guint r = 0; r < scope->n_repeats; r++)
    for (PfoId f = 0; f < scope->repeats[r].data->functions->len; f++)
      {
        PfoGroup *group = &matching->groups[matching->group_of[r][f]];

        matching->members[group->first_member + group->n_members++] = (PfoMember){ r, f };
      }
}

/* A symbol that stands for two rows needs their lines to give each a key. */
static void
qualify_by_line (PfoMatching *matching, const PfoSpellings *spellings, const guint32 *group_of_spelling)
{
  g_autoptr (GHashTable) first_by_symbol = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint32 id = 0; id < spellings->n; id++)
    {
      const PfoSpelling *spelling = &spellings->all[id];
      guint32 group = group_of_spelling[id];
      gpointer first;

      if (spelling->line == 0)
        continue;
      if (!g_hash_table_lookup_extended (first_by_symbol, spelling->symbol, NULL, &first))
        g_hash_table_insert (first_by_symbol, (gpointer) spelling->symbol, GUINT_TO_POINTER (group));
      else if (GPOINTER_TO_UINT (first) != group)
        matching->qualifiers[group] = take_string (matching, g_strdup_printf ("%u", spelling->line));
    }
}

static gboolean
make_groups (PfoMatching *matching, PfoSpellings *spellings, const char *const *names, const PfoJob *job,
             GError **error)
{
  g_autofree guint32 *group_of_spelling = g_new (guint32, spellings->n);
  g_autofree guint8 *has_several_symbols = g_new0 (guint8, spellings->n);

  matching->groups = pfo_new_dense (PfoGroup, spellings->n);
  matching->reasons = g_new0 (PfoMatchReason, spellings->n);
  matching->qualifiers = g_new0 (const char *, spellings->n);
  for (guint32 id = 0; id < spellings->n; id++)
    {
      const PfoSpelling *spelling = &spellings->all[id];
      guint32 root = pfo_spellings_find (spellings, id);
      guint32 group = group_of_spelling[id] = root == id ? matching->n_groups++ : group_of_spelling[root];

      if (!pfo_job_step (job, id, error))
        return FALSE;
      if (root == id)
        {
          matching->groups[group] = (PfoGroup){ names[id], .is_settled = spelling->is_settled };
          matching->reasons[group] = spelling->reasons;
          if (spelling->qualifier != NULL)
            matching->qualifiers[group] = spelling->qualifier;
        }
      else
        {
          matching->groups[group].is_merged |= spelling->line == 0 || spelling->module != spellings->all[root].module
                                               || g_strcmp0 (spelling->symbol, spellings->all[root].symbol) != 0;
          has_several_symbols[group] |= g_strcmp0 (spelling->symbol, spellings->all[root].symbol) != 0;
        }
    }
  list_members (matching, group_of_spelling);
  qualify_by_line (matching, spellings, group_of_spelling);
  for (guint32 group = 0; group < matching->n_groups; group++)
    if (has_several_symbols[group])
      matching->groups[group].name = name_of_merged (matching, group);
  return TRUE;
}

/* One pass in order, which spares each row of a table a search through the memory of every repeat. */
static gboolean
lacks_sources (const PfoScope *scope)
{
  for (guint r = 0; r < scope->n_repeats; r++)
    for (PfoId id = 0; id < scope->repeats[r].data->functions->len; id++)
      {
        const PfoFunction *function = pfo_run_function (scope->repeats[r].data, id);

        if (function->file != NULL || function->compile_options != NULL)
          return FALSE;
      }
  return TRUE;
}

/* The naming demangles every symbol, so it runs beside the rules, whose thread joins in once they are done. */
typedef struct
{
  PfoSpellings *spellings;
  const GPtrArray *aliases;
  const char **names; /* by spelling */
  const PfoJob *job;
  GError **error;
  gboolean is_applied;
  guint n_taken; /* of the spellings, to be named */
} Work;

static gboolean
match_smartly (PfoSpellings *spellings, const GPtrArray *aliases, const PfoJob *job, GError **error)
{
  g_autoptr (GArray) regions = g_array_new (FALSE, FALSE, sizeof (guint32));

  if (aliases != NULL && aliases->len > 0)
    apply_aliases (spellings, aliases);
  if (!pfo_match_functions (spellings, regions, job, error))
    return FALSE;
  if (regions->len > 1)
    pfo_match_regions (spellings, regions);
  pfo_match_inlined (spellings);
  return pfo_match_renames (spellings, job, error);
}

static void
name_spellings (Work *work, GStringChunk *strings)
{
  guint32 first;

  while ((first = g_atomic_int_add (&work->n_taken, NAMED_AT_ONCE)) < work->spellings->n
         && pfo_job_check (work->job, NULL))
    for (guint32 id = first; id < MIN (first + NAMED_AT_ONCE, work->spellings->n); id++)
      {
        const char *symbol = work->spellings->all[id].symbol;
        g_autofree char *decoded =
            symbol != NULL ? pfo_symbol_decode (symbol) : g_strdup (_ ("[unresolved addresses]"));

        work->names[id] = decoded != NULL ? g_string_chunk_insert (strings, decoded) : symbol;
      }
}

static void
apply_rules_then_name (gpointer data)
{
  Work *work = data;
  PfoMatching *matching = work->spellings->matching;

  work->is_applied =
      matching->mode != PFO_MATCH_SMART || match_smartly (work->spellings, work->aliases, work->job, work->error);
  name_spellings (work, matching->strings);
}

static void
name_meanwhile (gpointer data)
{
  Work *work = data;

  name_spellings (work, work->spellings->matching->names);
}

static PfoMatching *
match (const PfoScope *scope, PfoMatchMode mode, const GPtrArray *aliases, gboolean fold_addresses, const PfoJob *job,
       GError **error)
{
  g_autoptr (PfoMatching) matching = g_new0 (PfoMatching, 1);
  g_autofree const char **names = NULL;
  g_auto (PfoSpellings) spellings = { 0 };
  Work work;

  g_atomic_ref_count_init (&matching->references);
  matching->scope = pfo_scope_ref (scope);
  matching->mode = mode;
  matching->folds_addresses = fold_addresses;
  matching->modules = pfo_module_matching_new (scope, mode);
  matching->group_of = g_new0 (guint32 *, scope->n_repeats);
  matching->strings = g_string_chunk_new (65536);
  matching->names = g_string_chunk_new (65536);

  if (!pfo_spellings_init (&spellings, matching, fold_addresses, job, error))
    return NULL;
  names = g_new (const char *, spellings.n);
  work = (Work){ &spellings, aliases, names, job, error };
  pfo_parallel_both (apply_rules_then_name, name_meanwhile, &work, spellings.n > MANY_SPELLINGS);
  if (!work.is_applied || !pfo_job_check (job, error) || !make_groups (matching, &spellings, names, job, error))
    return NULL;
  if (scope->by_source && spellings.has_inlined)
    {
      PfoScope *apart = pfo_inlining_set_apart (matching, job, error);

      if (apart == NULL)
        return NULL;
      pfo_scope_unref (matching->scope);
      matching->scope = apart;
    }
  matching->lacks_sources = scope->n_repeats > 1 && lacks_sources (matching->scope);
  matching->doubts = pfo_doubts_find (matching);
  return g_steal_pointer (&matching);
}

typedef struct
{
  PfoScope *scope;
  PfoMatchMode mode;
  GPtrArray *aliases;
  gboolean fold_addresses;
} Question;

static void
question_free (gpointer data)
{
  Question *question = data;

  pfo_scope_unref (question->scope);
  g_ptr_array_unref (question->aliases);
  g_free (question);
}

/* Scopes that differ only in baseline, colours and workers have the same groups. */
static gboolean
have_equal_repeats (const PfoScope *a, const PfoScope *b)
{
  gboolean equal = a->n_repeats == b->n_repeats && a->by_source == b->by_source && a->sources == b->sources;

  for (guint i = 0; equal && i < a->n_repeats; i++)
    {
      const PfoScopeRepeat *x = &a->repeats[i], *y = &b->repeats[i];

      equal = x->data == y->data && (x->profile == y->profile || x->profile == a->no_profile)
              && g_str_equal (a->runs[x->run].name, b->runs[y->run].name)
              && g_strcmp0 (a->runs[x->run].revision, b->runs[y->run].revision) == 0;
    }
  return equal;
}

static gboolean
equal_questions (gconstpointer first, gconstpointer second)
{
  const Question *a = first, *b = second;
  gboolean equal = a->mode == b->mode && a->fold_addresses == b->fold_addresses && a->aliases->len == b->aliases->len;

  for (guint i = 0; equal && i < a->aliases->len; i++)
    {
      const PfoAlias *x = g_ptr_array_index (a->aliases, i), *y = g_ptr_array_index (b->aliases, i);

      equal = g_str_equal (x->symbol, y->symbol) && g_strcmp0 (x->module, y->module) == 0
              && g_str_equal (x->group, y->group);
    }
  return equal && have_equal_repeats (a->scope, b->scope);
}

static gpointer
answer (gconstpointer data, const PfoJob *job, GError **error)
{
  const Question *question = data;

  return match (question->scope, question->mode, question->aliases, question->fold_addresses, job, error);
}

PfoMatching *
pfo_matching_new (PfoContext *context, const PfoStudy *study, const PfoScope *scope, PfoMatchMode mode,
                  gboolean fold_addresses, const PfoJob *job, GError **error)
{
  static const PfoQuestionType type = {
    equal_questions, question_free, answer, (GBoxedCopyFunc) pfo_matching_ref, (GDestroyNotify) pfo_matching_unref,
  };
  const Question question = { pfo_scope_ref (scope), mode, pfo_study_dup_aliases (study), fold_addresses };
  PfoMatching *original =
      pfo_context_ask (context, &type, g_memdup2 (&question, sizeof question), KEPT_MATCHINGS, job, error);
  g_autoptr (GPtrArray) repeats = g_ptr_array_new ();
  PfoMatching *matching;

  if (original == NULL || original->scope == scope)
    return original;
  matching = g_new0 (PfoMatching, 1);
  memcpy (matching, original, G_STRUCT_OFFSET (PfoMatching, original));
  for (guint r = 0; r < scope->n_repeats; r++)
    g_ptr_array_add (repeats, original->scope->repeats[r].data);
  matching->scope = pfo_scope_new_with_repeats (scope, repeats);
  matching->original = original;
  g_atomic_ref_count_init (&matching->references);
  matching->doubts =
      scope->baseline == original->scope->baseline ? g_array_ref (original->doubts) : pfo_doubts_find (matching);
  return matching;
}

gboolean
pfo_study_join_functions (PfoStudy *study, const GPtrArray *pairs, GError **error)
{
  /* Each pair sees what those before it joined, so that a=b and b=c make one row. */
  for (guint i = 0; i < pairs->len; i++)
    {
      g_autoptr (PfoScope) scope = pfo_scope_new (NULL, study, &(PfoScopeOptions){ .by_source = TRUE }, NULL, error);
      g_autoptr (PfoMatching) matching =
          scope != NULL ? match (scope, PFO_MATCH_SMART, study->aliases, FALSE, NULL, error) : NULL;

      if (matching == NULL || !pfo_matching_join_names (matching, g_ptr_array_index (pairs, i), study, error))
        return FALSE;
    }
  return TRUE;
}

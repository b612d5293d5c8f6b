/* GCC gives an inlined C++ function with internal linkage no mangled name: `Parser::next(int)` in an anonymous
 * namespace is just `next`, whatever its class and parameters, and a template's arguments are spelled otherwise. The
 * file and the line still tell which it is. */
#include "analysis/match/pfo-match-rules.h"

#include "symbols/pfo-symbol-key.h"

/* Bounds the pairs that are tried under one name. */
#define MAX_NAMESAKES 512

typedef struct
{
  guint32 spelling;
  gboolean is_bare; /* an inlined frame without a mangled name */
  char *arguments;  /* of a function template, or NULL */
  PfoLineOrigin origin;
  guint64 runs; /* that have it or what it is united with: a bit for each, which runs share past 64 */
} Definition;

typedef struct
{
  PfoSpellings *spellings;
  guint64 *runs;    /* by spelling, valid for the earliest of those that are united */
  guint8 *is_named; /* likewise: it has a symbol or a mangled name */
} Pairing;

static void
definition_clear (gpointer data)
{
  g_free (((Definition *) data)->arguments);
}

static const PfoFunction *
get_function (const PfoSpellings *spellings, guint32 id)
{
  return pfo_member_function (spellings->matching, &spellings->all[id].first);
}

static void
unite (Pairing *self, const Definition *a, const Definition *b, PfoMatchReason reasons)
{
  guint32 first = pfo_spellings_find (self->spellings, a->spelling),
          second = pfo_spellings_find (self->spellings, b->spelling);

  self->runs[first] = self->runs[second] = self->runs[first] | self->runs[second];
  self->is_named[first] = self->is_named[second] = self->is_named[first] | self->is_named[second];
  pfo_spellings_unite (self->spellings, first, second, reasons);
}

static void
update_runs (Pairing *self, Definition *all, guint n)
{
  for (guint i = 0; i < n; i++)
    all[i].runs = self->runs[pfo_spellings_find (self->spellings, all[i].spelling)];
}

static gboolean
are_on_one_line (const Definition *a, const Definition *b)
{
  return a->origin.line == b->origin.line
         && (a->origin.version == b->origin.version || a->origin.version == NULL || b->origin.version == NULL);
}

static gboolean
are_overloads (const Pairing *self, const Definition *a, const Definition *b)
{
  const PfoSpelling *x = &self->spellings->all[a->spelling], *y = &self->spellings->all[b->spelling];

  return x->is_overload && y->is_overload && g_str_equal (x->symbol, y->symbol);
}

/* Where no text tells how the lines moved, the overloads that find no partner go together. */
static void
pair_overloads (Pairing *self, Definition *all, guint n)
{
  guint64 every_run = 0;

  for (guint i = 0; i < n; i++)
    for (guint j = i + 1; j < n; j++)
      if (are_overloads (self, &all[i], &all[j]) && are_on_one_line (&all[i], &all[j]))
        unite (self, &all[i], &all[j], PFO_MATCH_SOURCE);
  update_runs (self, all, n);
  for (guint i = 0; i < n; i++)
    every_run |= all[i].is_bare ? all[i].runs : 0;
  for (guint i = 0; i < n; i++)
    for (guint j = i + 1; j < n; j++)
      if (are_overloads (self, &all[i], &all[j]) && (all[i].runs & all[j].runs) == 0 && all[i].runs != every_run
          && (all[i].origin.version == NULL || all[j].origin.version == NULL))
        unite (self, &all[i], &all[j], PFO_MATCH_NONE);
}

typedef enum
{
  BY_ARGUMENTS, /* on its line, with its template arguments */
  BY_LINE,
  BY_NAME,
} Rule;

static gboolean
fits (const Definition *bare, const Definition *named, Rule rule)
{
  return !named->is_bare && (rule == BY_NAME || are_on_one_line (bare, named))
         && (rule != BY_ARGUMENTS || g_strcmp0 (bare->arguments, named->arguments) == 0);
}

/* The one function that fits, or NULL. */
static const Definition *
find_only (Pairing *self, const Definition *bare, const Definition *all, guint n, Rule rule)
{
  const Definition *found = NULL;

  for (guint i = 0; i < n; i++)
    {
      if (!fits (bare, &all[i], rule))
        continue;
      if (found != NULL
          && pfo_spellings_find (self->spellings, found->spelling)
                 != pfo_spellings_find (self->spellings, all[i].spelling))
        return NULL;
      found = &all[i];
    }
  return found;
}

static gboolean
needs_name (Pairing *self, const Definition *definition)
{
  return definition->is_bare && !self->is_named[pfo_spellings_find (self->spellings, definition->spelling)];
}

static void
name_frames (Pairing *self, Definition *all, guint n, gboolean is_lambda)
{
  const Definition *named;

  for (guint i = 0; i < n; i++)
    if (needs_name (self, &all[i]) && (named = find_only (self, &all[i], all, n, BY_ARGUMENTS)) != NULL)
      unite (self, named, &all[i], PFO_MATCH_SOURCE);

  /* A frame that does not say which instance it is holds them all, so those that its run lacks are one row with it. */
  update_runs (self, all, n);
  for (guint i = 0; i < n; i++)
    for (guint j = needs_name (self, &all[i]) ? 0 : n; j < n; j++)
      if (fits (&all[i], &all[j], BY_LINE) && (all[i].runs & all[j].runs) == 0)
        unite (self, &all[j], &all[i], PFO_MATCH_SOURCE);

  /* Without the texts, lines may have moved. */
  update_runs (self, all, n);
  for (guint i = 0; i < n && !is_lambda; i++)
    if (needs_name (self, &all[i]) && (named = find_only (self, &all[i], all, n, BY_NAME)) != NULL
        && (named->runs & all[i].runs) == 0
        && (named->origin.version == NULL || named->origin.version != all[i].origin.version))
      unite (self, named, &all[i], PFO_MATCH_SOURCE);
}

static void
pair_namesakes (Pairing *self, GArray *namesakes)
{
  Definition *all = (Definition *) namesakes->data;

  for (guint i = 0; i < namesakes->len; i++)
    {
      const PfoFunction *function = get_function (self->spellings, all[i].spelling);

      all[i].origin = pfo_spellings_trace_line (self->spellings, self->spellings->all[all[i].spelling].first.repeat,
                                                function->file, function->line);
    }
  pair_overloads (self, all, namesakes->len);
  name_frames (self, all, namesakes->len,
               g_str_has_prefix (get_function (self->spellings, all[0].spelling)->symbol, "operator()"));
}

/* Only a bare frame opens a list. */
static void
add_definition (Pairing *self, GHashTable *by_name, guint32 id, gboolean is_bare)
{
  const PfoFunction *function = get_function (self->spellings, id);
  g_auto (PfoSymbolKey) key = { 0 };

  pfo_symbol_key_init (&key, function->symbol);
  if (key.kind != PFO_SYMBOL_FUNCTION)
    return;

  g_autofree char *identifier = pfo_symbol_key_dup_identifier (&key);
  g_autofree char *name = g_strdup_printf ("%u %s %s", pfo_spellings_get_module (self->spellings, id),
                                           pfo_spellings_intern_file (self->spellings, function->file), identifier);
  GArray *namesakes = g_hash_table_lookup (by_name, name);

  if (namesakes == NULL && is_bare)
    {
      namesakes = g_array_new (FALSE, FALSE, sizeof (Definition));
      g_array_set_clear_func (namesakes, definition_clear);
      g_hash_table_insert (by_name, g_steal_pointer (&name), namesakes);
    }
  if (namesakes != NULL)
    g_array_append_vals (namesakes, &(Definition){ id, is_bare, pfo_symbol_key_dup_arguments (&key) }, 1);
}

static void
note_runs_and_names (Pairing *self)
{
  const PfoMatching *matching = self->spellings->matching;

  for (guint r = 0; r < matching->scope->n_repeats; r++)
    for (PfoId f = 0; f < matching->scope->repeats[r].data->functions->len; f++)
      {
        const PfoFunction *function = pfo_run_function (matching->scope->repeats[r].data, f);
        guint32 root = pfo_spellings_find (self->spellings, matching->group_of[r][f]);

        self->runs[root] |= G_GUINT64_CONSTANT (1) << matching->scope->repeats[r].run % 64;
        self->is_named[root] |= !pfo_function_is_bare_frame (function);
      }
}

/* Clang outlines a region twice, and inlines the body into the wrapper that stands for it. */
static void
unite_region_bodies (PfoSpellings *spellings, guint repeat)
{
  const PfoRun *data = spellings->matching->scope->repeats[repeat].data;
  const guint32 *spelling_of = spellings->matching->group_of[repeat];
  g_autofree guint8 *is_body = NULL;

  for (PfoId f = 0; f < data->functions->len; f++)
    if (pfo_function_is_region_body (pfo_run_function (data, f)))
      {
        is_body = is_body != NULL ? is_body : g_new0 (guint8, data->functions->len);
        is_body[f] = TRUE;
      }
  for (PfoId id = 0; is_body != NULL && id < data->nodes->len; id++)
    {
      const PfoNode *node = pfo_run_node (data, id);
      PfoId body = pfo_run_frame (data, node->frame)->function;
      const PfoFrame *wrapper = is_body[body] && node->parent != PFO_NONE
                                    ? pfo_run_frame (data, pfo_run_node (data, node->parent)->frame)
                                    : NULL;

      if (wrapper != NULL && strstr (pfo_run_function (data, wrapper->function)->symbol, "omp_outlined") != NULL
          && !spellings->all[spelling_of[body]].is_settled)
        pfo_spellings_unite (spellings, spelling_of[wrapper->function], spelling_of[body], PFO_MATCH_NONE);
    }
}

void
pfo_match_inlined (PfoSpellings *spellings)
{
  if (!spellings->has_inlined)
    return;

  g_autoptr (GHashTable) by_name =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_array_unref);
  g_autofree guint64 *runs = g_new0 (guint64, spellings->n);
  g_autofree guint8 *is_named = g_new0 (guint8, spellings->n);
  Pairing self = { spellings, runs, is_named };
  GHashTableIter iter;
  gpointer namesakes;

  for (guint repeat = 0; repeat < spellings->matching->scope->n_repeats; repeat++)
    unite_region_bodies (spellings, repeat);
  note_runs_and_names (&self);
  for (guint32 id = 0; id < spellings->n; id++)
    if (!spellings->all[id].is_settled && !is_named[pfo_spellings_find (spellings, id)]
        && get_function (spellings, id)->file != NULL)
      add_definition (&self, by_name, id, TRUE);
  for (guint32 id = 0; g_hash_table_size (by_name) > 0 && id < spellings->n; id++)
    if (!spellings->all[id].is_settled && get_function (spellings, id)->file != NULL
        && g_str_has_prefix (get_function (spellings, id)->symbol, "_Z"))
      add_definition (&self, by_name, id, FALSE);
  for (g_hash_table_iter_init (&iter, by_name); g_hash_table_iter_next (&iter, NULL, &namesakes);)
    if (((GArray *) namesakes)->len > 1 && ((GArray *) namesakes)->len <= MAX_NAMESAKES)
      pair_namesakes (&self, namesakes);
}

/* How the runs were built or run differently. */
#include "present/views/pfo-views.h"

#include <glib/gi18n.h>

#include "analysis/compare/pfo-buckets.h"
#include "analysis/compare/pfo-builds.h"
#include "base/pfo-sort.h"
#include "present/wording/pfo-run-facts.h"
#include "symbols/pfo-compile-options.h"

/* Files that were built otherwise than the rest are looked for among the functions with this percent of a run. */
#define LEAST_SHARE 1
#define MAX_FILES 3

/* A fact that only some reports state is not known to differ. */
static gboolean
differs (const PfoRunFact *fact)
{
  const char *first = NULL;

  for (guint i = 0; i < fact->n_texts; i++)
    if (first == NULL)
      first = fact->texts[i];
    else if (fact->texts[i] != NULL && !g_str_equal (first, fact->texts[i]))
      return TRUE;
  return FALSE;
}

static gboolean
say_the_same (const PfoRunFact *a, const PfoRunFact *b)
{
  for (guint i = 0; i < a->n_texts; i++)
    if (a->texts[i] != NULL && b->texts[i] != NULL && !g_str_equal (a->texts[i], b->texts[i]))
      return FALSE;
  return TRUE;
}

/* `options` are by run. */
static void
fill_flags (PfoRunFact *fact, const char *const *options)
{
  g_autoptr (GPtrArray) lists = g_ptr_array_new_with_free_func ((GDestroyNotify) g_strfreev);

  for (guint run = 0; run < fact->n_texts; run++)
    g_ptr_array_add (lists, options[run] != NULL ? pfo_options_split_flags (options[run]) : NULL);
  for (guint run = 0; run < fact->n_texts; run++)
    {
      g_autofree char *own = lists->pdata[run] != NULL ? pfo_flags_dup_distinct (lists->pdata[run], lists) : NULL;

      fact->texts[run] = g_strdup (own != NULL && own[0] == '\0' ? _ ("(only the common ones)") : own);
    }
}

static void
add_files (PfoViewBuilder *builder, GPtrArray *facts, const PfoRunFact *usual)
{
  const PfoMatching *matching = builder->matching;
  g_autoptr (PfoBuckets) functions = pfo_buckets_new_by (matching, PFO_BY_FUNCTION, NULL);
  g_autofree double *shares = pfo_buckets_weigh (functions);
  g_autofree const char **options = g_new (const char *, usual->n_texts);
  g_autoptr (GArray) ranks = NULL;
  guint first = facts->len;

  for (guint32 group = 0; group < matching->n_groups; group++)
    shares[group] = shares[group] >= LEAST_SHARE ? shares[group] : (double) NAN;
  ranks = pfo_rank (shares, matching->n_groups);
  for (guint i = 0; i < ranks->len && facts->len < first + MAX_FILES; i++)
    {
      guint32 group = g_array_index (ranks, guint32, i);
      const char *file = pfo_matching_get_place (matching, group, PFO_NONE).file;
      g_autofree char *name = g_path_get_basename (file != NULL ? file : "");
      g_autofree char *label = g_strdup_printf (_ ("Compile options of %s"), name);
      PfoRunFact *fact = pfo_run_facts_add (facts, label, usual->n_texts, TRUE);
      gboolean is_news;

      for (guint run = 0; run < usual->n_texts; run++)
        options[run] = pfo_matching_get_place (matching, group, run).compile_options;
      fill_flags (fact, options);
      is_news = file != NULL && differs (fact) && !say_the_same (fact, usual);
      for (guint j = first; is_news && j + 1 < facts->len; j++)
        is_news = !say_the_same (fact, facts->pdata[j]);
      if (!is_news)
        g_ptr_array_remove (facts, fact);
    }
}

static void
note_missing_flags (PfoViewBuilder *builder, const PfoRunFact *compilers, const PfoRunFact *flags)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autofree char *list = NULL;

  for (guint run = 0; run < flags->n_texts; run++)
    if (compilers->texts[run] != NULL && flags->texts[run] == NULL)
      g_ptr_array_add (names, builder->scope->runs[run].name);
  if (names->len > 0)
    pfo_view_add_note (
        builder->view,
        _ ("The compile options of %s were not recorded. Clang records them with -grecord-command-line."),
        list = pfo_run_names_join (names));
}

static GPtrArray *
collect_build_facts (PfoViewBuilder *builder)
{
  guint n_runs = builder->scope->n_runs;
  g_autofree const char **options = g_new (const char *, n_runs);
  GPtrArray *facts = pfo_run_facts_new ();
  PfoRunFact *compilers = pfo_run_facts_add (facts, _ ("Compiler"), n_runs, TRUE);
  PfoRunFact *flags = pfo_run_facts_add (facts, _ ("Compile options"), n_runs, TRUE);

  for (guint run = 0; run < n_runs; run++)
    {
      options[run] = pfo_scope_find_compile_options (builder->scope, run);
      compilers->texts[run] = options[run] != NULL ? pfo_options_dup_compiler (options[run]) : NULL;
    }
  fill_flags (flags, options);
  note_missing_flags (builder, compilers, flags);
  add_files (builder, facts, flags);
  return facts;
}

static gboolean
build (PfoViewBuilder *builder, GError **error)
{
  GPtrArray *facts = collect_build_facts (builder);

  g_ptr_array_extend_and_steal (facts, pfo_run_facts_collect (builder->scope));
  for (guint i = facts->len; i-- > 0;)
    {
      const PfoRunFact *fact = g_ptr_array_index (facts, i);

      if (!fact->is_setting || fact->is_flags || !differs (fact))
        g_ptr_array_remove_index (facts, i);
    }
  pfo_run_facts_fill_table (facts, builder->table);
  pfo_view_set_basis (builder, NULL);
  if (facts->len == 0)
    pfo_view_set_headline (builder->view, _ ("The reports show no difference in how these runs were built or run"));
  return TRUE;
}

const PfoViewType pfo_differences_view = {
  .name = "differences",
  .title = N_ ("What else differs"),
  .summary = N_ ("Show how the runs were built or run differently"),
  .build = build,
  .detail = PFO_SCOPE_SOURCES,
  .page = { .host = &pfo_compare_view, .tab = N_ ("What Else Differs") },
  .deck = { PFO_DECK_PART_APPENDIX, 3, PFO_DECK_NOT_ALONE | PFO_DECK_NOT_IN_SERIES },
};

/* The call tree as a table and as a flame graph. */
#include "present/views/pfo-views.h"

#include <glib/gi18n.h>

#include "base/pfo-parallel.h"
#include "present/calls/pfo-call-table.h"
#include "record/pfo-record.h"
#include "present/charts/pfo-cost-charts.h"
#include "present/wording/pfo-format.h"
#include "symbols/pfo-symbol.h"

/* Below this, a few broken stacks are to be expected. */
#define BROKEN_SHARE_TO_MENTION 10

/* Fewer are not worth a thread. */
#define MANY_FUNCTIONS 2000

typedef enum
{
  FLAW_NO_CALLS,
  FLAW_OTHER_WAY,
  FLAW_EDGES,
  FLAW_FRAGMENTS,
  FLAW_GUESSED,
  FLAW_BROKEN,
  N_FLAWS
} Flaw;

static gboolean
has_flaw (const PfoScopeRepeat *repeat, PfoCallSource source, double broken, Flaw flaw)
{
  switch (flaw)
    {
    case FLAW_NO_CALLS:
    case FLAW_OTHER_WAY:
      return source == PFO_CALLS_NONE
             && (pfo_call_source (repeat->profile) == PFO_CALLS_NONE) == (flaw == FLAW_NO_CALLS);
    case FLAW_EDGES:
      return source == PFO_CALLS_EDGES;
    case FLAW_FRAGMENTS:
    case FLAW_GUESSED:
      return source == PFO_CALLS_FRAGMENTS && (flaw == FLAW_FRAGMENTS || repeat->profile->fragments_guessed);
    default:
      return broken >= BROKEN_SHARE_TO_MENTION;
    }
}

static void
explain_flaw (PfoView *view, Flaw flaw, const char *runs, guint n_runs, double most_broken, const PfoRun *worst)
{
  switch (flaw)
    {
    case FLAW_NO_CALLS:
      pfo_view_add_warning (
          view, ngettext ("%s holds no calls, and is left out.", "%s hold no calls, and are left out.", n_runs), runs);
      break;
    case FLAW_OTHER_WAY:
      pfo_view_add_warning (view,
                            ngettext ("The call graphs of %s run the other way, so it is left out.",
                                      "The call graphs of %s run the other way, so they are left out.", n_runs),
                            runs);
      break;
    case FLAW_EDGES:
      pfo_view_add_note (view,
                         _ ("Of %s, callers and callees are known but no stacks, so longer paths are estimates: a "
                            "function’s cost is taken to divide alike under every caller."),
                         runs);
      break;
    case FLAW_FRAGMENTS:
      pfo_view_add_note (view,
                         _ ("Of %s, a graph under each function is known but no whole stacks; what the threshold cut "
                            "off is shown as pruned. Open perf.data for the whole tree."),
                         runs);
      break;
    case FLAW_GUESSED:
      pfo_view_add_warning (view, _ ("The nesting of the calls in %s is a guess."), runs);
      break;
    default:
      pfo_view_add_note (view,
                         n_runs == 1 ? _ ("%s of the stacks of %s break off before their root. %s")
                                     : _ ("Up to %s of the stacks break off before their root (in %s). %s"),
                         pfo_format_brief (most_broken, PFO_UNIT_PERCENT).text, runs,
                         pfo_record_advise_on_stacks (worst));
    }
}

/* Each flaw is told once, of all the runs that have it. */
static void
explain_flaws (PfoViewBuilder *builder, const PfoCallTree *tree, const double *broken)
{
  const PfoScope *scope = builder->scope;
  double most_broken = 0;
  const PfoRun *worst = scope->repeats[0].data;

  for (guint run = 0; run < tree->n_runs; run++)
    {
      const PfoScopeRepeat *first = pfo_scope_first_repeat (scope, run);

      worst = broken[run] > most_broken ? first->data : worst;
      most_broken = fmax (most_broken, broken[run]);
    }
  for (Flaw flaw = 0; flaw < N_FLAWS; flaw++)
    {
      g_autoptr (GPtrArray) names = g_ptr_array_new ();

      for (guint run = 0; run < tree->n_runs; run++)
        if (has_flaw (pfo_scope_first_repeat (scope, run), tree->sources[run], broken[run], flaw))
          g_ptr_array_add (names, scope->runs[run].name);

      g_autofree char *runs = pfo_run_names_join (names);

      if (names->len > 0)
        explain_flaw (builder->view, flaw, runs, names->len, most_broken, worst);
    }
}

static void
note_folded (PfoViewBuilder *builder, const PfoCallTree *tree)
{
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 0; tree->folded != NULL && i < tree->folded->len; i++)
    {
      g_autofree char *name =
          pfo_name_dup_short (builder->matching->groups[g_array_index (tree->folded, guint32, i)].name);

      if (!pfo_symbol_is_unresolved (name))
        g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "", name);
    }
  if (names->len > 0)
    /* Translators: a list of functions. */
    pfo_view_add_note (builder->view, _ ("Recursion is folded where its depth differs between the runs: in %s."),
                       names->str);
}

/* The tree is built beside what needs no tree, and then its table beside its flame graph. */
typedef struct
{
  PfoViewBuilder *builder;
  PfoCallFlags flags;
  GError **error;
  PfoCallTree **tree;
  PfoFlameWords *words;
  double *broken; /* by run: the share of its stacks that break off */
  gboolean has_flame;
} Parts;

static void
build_tree (gpointer data)
{
  const Parts *parts = data;

  *parts->tree = pfo_call_tree_new (parts->builder->matching, parts->flags, parts->builder->job, parts->error);
}

static void
build_rest (gpointer data)
{
  const Parts *parts = data;
  const PfoScope *scope = parts->builder->scope;

  pfo_flame_words_init (parts->words, parts->builder->matching);
  for (guint run = 0; run < scope->n_runs && pfo_job_check (parts->builder->job, NULL); run++)
    parts->broken[run] = pfo_broken_stack_share (pfo_scope_first_repeat (scope, run)->data,
                                                 pfo_scope_first_repeat (scope, run)->profile);
}

static void
build_table (gpointer data)
{
  const Parts *parts = data;
  const PfoCallTree *tree = *parts->tree;
  PfoTable *table = parts->builder->table;

  table->depth_base = 0;
  table->is_bottom_up = tree->bottom_up;
  json_object_set_boolean_member (table->fields, "bottom_up", tree->bottom_up);
  pfo_call_table_add_rows (table, tree, PFO_ROW_FRAME);
  pfo_call_table_add_columns (parts->builder, tree);
}

static void
build_flame (gpointer data)
{
  Parts *parts = data;

  parts->has_flame = pfo_view_add_flame (parts->builder, *parts->tree, parts->words, parts->error);
}

static gboolean
build (PfoViewBuilder *builder, GError **error)
{
  const PfoRequest *request = builder->request;
  gboolean has_repeats = builder->scope->runs[builder->scope->baseline].n_repeats > 1;
  PfoCallFlags flags = (request->bottom_up ? PFO_CALLS_BOTTOM_UP : 0)
                       | (request->match == PFO_MATCH_SMART ? PFO_CALLS_ALIGNED : 0)
                       | (request->differential && has_repeats ? PFO_CALLS_BY_REPEAT : 0)
                       | (request->differential && request->match == PFO_MATCH_SMART ? PFO_CALLS_RESHAPED : 0);
  g_autoptr (PfoCallTree) tree = NULL;
  g_auto (PfoFlameWords) words = { 0 };
  g_autofree double *broken = g_new0 (double, builder->scope->n_runs);
  Parts parts = { builder, flags, error, &tree, &words, broken };
  gboolean is_large = builder->matching->n_groups > MANY_FUNCTIONS;

  pfo_parallel_both (build_tree, build_rest, &parts, is_large);
  if (tree == NULL)
    return FALSE;
  if (tree->bottom_up != (builder->request->bottom_up != FALSE))
    pfo_view_add_warning (builder->view, "%s",
                          tree->bottom_up ? _ ("The report lists each function’s callers, so the tree is bottom-up.")
                                          : _ ("The report lists each function’s callees, so the tree is top-down."));
  explain_flaws (builder, tree, broken);
  note_folded (builder, tree);
  if (tree->is_uprooted)
    pfo_view_add_warning (builder->view,
                          _ ("Where the stacks of one run break off, those of the others are cut at the same function, "
                             "so that they can be compared. The totals of its callers are too low here."));
  if (tree->is_aligned)
    pfo_view_add_note (builder->view, _ ("The runs are lined up across frames that some of them lack, such as a new "
                                         "wrapper or the caller of a tail call."));
  if (tree->roots_overlap)
    pfo_view_add_note (builder->view, _ ("The same samples recur under several roots, so the roots do not add up. The "
                                         "flame graph leaves out a root that lies within a heavier one."));
  if (tree->cut)
    pfo_view_add_note (builder->view, _ ("The tree is too large to hold whole, so its lightest paths are pruned. "
                                         "Focus on a function to see more of them."));
  if (!pfo_job_check (builder->job, error))
    return FALSE;
  /* A differential graph adds its changes to the table. */
  if (request->charts_only && !request->differential)
    build_flame (&parts);
  else
    pfo_parallel_both (build_table, build_flame, &parts, is_large && !request->differential);
  return parts.has_flame;
}

const PfoViewType pfo_calls_view = {
  .name = "calls",
  .title = N_ ("Calls"),
  .summary = N_ ("Show one call tree for all runs"),
  .options = PFO_OPTIONS (
      { "run", PFO_OPTION_RUN, N_ ("The run that the headline and chart are about"), N_ ("The run to draw") },
      { "bottom_up", PFO_OPTION_FLAG, N_ ("Start from where the cost is, and show callers") },
      { "differential", PFO_OPTION_FLAG, N_ ("Show the change against the baseline") }),
  .build = build,
  .detail = PFO_SCOPE_STACKS,
  .inlined = PFO_INLINE_SHOW,
  .page = { N_ ("Calls"), "pfo-calls-symbolic" },
  .deck = { PFO_DECK_PART_CAUSE, 1 },
};

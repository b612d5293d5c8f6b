/* The call tree as a table, and a function's callers and callees. */
#include "present/views/pfo-stack-views.h"

#include <glib/gi18n.h>

#include "present/wording/pfo-format.h"

/* Below this, a few broken stacks are to be expected. */
#define BROKEN_SHARE_TO_MENTION 10

static void
add_rows (PfoTable *table, const PfoCallTree *tree, PfoRowKind kind)
{
  /* A function can stand at a great many nodes: its place is looked up once. */
  g_autofree guint32 *first_row = g_new0 (guint32, table->matching->n_groups + 1);

  for (guint32 i = 0; i < tree->n_nodes; i++)
    {
      const PfoCallNode *node = &tree->nodes[i];
      PfoRow *row;

      if (node->group == PFO_NONE)
        pfo_table_add_row (table, PFO_ROW_UNLISTED, node->parent, _ ("(pruned)"))->key = "pruned";
      else if (first_row[node->group] == 0)
        {
          pfo_table_add_group_row (table, kind, node->parent, node->group);
          first_row[node->group] = table->n_rows;
        }
      else
        {
          PfoRow like = table->rows[first_row[node->group] - 1];

          row = pfo_table_add_row (table, kind, node->parent, like.name);
          like.parent = row->parent;
          like.depth = row->depth;
          like.has_children = FALSE;
          *row = like;
        }
    }
}

static PfoTableColumn *
add_cost_column (PfoTable *table, const PfoCallTree *tree, guint run, gsize member, const char *id, const char *title,
                 PfoUnit unit, PfoColumnFlags flags)
{
  PfoTableColumn *column = pfo_table_add_column (table, id, title, (int) run, unit, flags);

  for (guint32 node = 0; node < tree->n_nodes; node++)
    column->numbers[node] = G_STRUCT_MEMBER (double, pfo_call_tree_cost (tree, node, run), member);
  return column;
}

static void
add_change (PfoTable *table, const PfoCallTree *tree, guint run, guint baseline, PfoTableColumn *shares)
{
  PfoTableColumn *change = pfo_table_add_column (table, "total_share_delta", _ ("Change of Total"), (int) run,
                                                 PFO_UNIT_POINTS, PFO_COLUMN_SIGNED | PFO_COLUMN_HIDDEN);

  /* A path that a pruned graph lacks may well have run. */
  gboolean whole = tree->sources[run] == PFO_CALLS_STACKS && tree->sources[baseline] == PFO_CALLS_STACKS && !tree->cut;

  for (guint32 node = 0; node < tree->n_nodes; node++)
    {
      double before = pfo_call_tree_cost (tree, node, baseline)->total, after = shares->numbers[node];

      if (!isnan (after))
        change->numbers[node] = after - (whole ? fmax (before, 0) : before);
    }
  shares->change = change;
}

static void
add_columns (PfoViewBuilder *builder, const PfoCallTree *tree)
{
  PfoTable *table = builder->table;
  guint baseline = builder->scope->baseline;
  PfoColumnFlags detail = tree->n_runs > 1 ? PFO_COLUMN_HIDDEN : 0;

  pfo_table_add_column (table, "name", _ ("Function"), PFO_NO_RUN, PFO_UNIT_NAME, 0);
  for (guint run = 0; run < tree->n_runs; run++)
    {
      PfoTableColumn *total = add_cost_column (table, tree, run, G_STRUCT_OFFSET (PfoCallCost, total), "total_share",
                                               _ ("Total"), PFO_UNIT_PERCENT, PFO_COLUMN_BAR);

      add_cost_column (table, tree, run, G_STRUCT_OFFSET (PfoCallCost, self), "share", _ ("Self"), PFO_UNIT_PERCENT,
                       detail);
      if (!isnan (builder->scope->runs[run].seconds))
        {
          add_cost_column (table, tree, run, G_STRUCT_OFFSET (PfoCallCost, total_seconds), "total_seconds",
                           _ ("Total Time"), PFO_UNIT_SECONDS, detail);
          add_cost_column (table, tree, run, G_STRUCT_OFFSET (PfoCallCost, self_seconds), "seconds", _ ("Self Time"),
                           PFO_UNIT_SECONDS, PFO_COLUMN_HIDDEN);
        }
      if (run != baseline)
        add_change (table, tree, run, baseline, total);
    }
  pfo_table_add_column (table, "module", _ ("Module"), PFO_NO_RUN, PFO_UNIT_MODULE, 0);
  pfo_table_add_column (table, "file", _ ("Source"), PFO_NO_RUN, PFO_UNIT_SOURCE, 0);
}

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
explain_flaw (PfoView *view, Flaw flaw, const char *runs, guint n_runs, double most_broken)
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
                         n_runs == 1 ? _ ("%s of the stacks of %s break off before their root. Build with "
                                          "-fno-omit-frame-pointer, or record with “--call-graph dwarf”.")
                                     : _ ("Up to %s of the stacks of %s break off before their root. Build with "
                                          "-fno-omit-frame-pointer, or record with “--call-graph dwarf”."),
                         pfo_format_brief (most_broken, PFO_UNIT_PERCENT).text, runs);
    }
}

/* Each flaw is told once, of all the runs that have it. */
static void
explain_flaws (PfoViewBuilder *builder, const PfoCallTree *tree)
{
  const PfoScope *scope = builder->scope;
  g_autofree double *broken = g_new (double, tree->n_runs);
  double most_broken = 0;

  for (guint run = 0; run < tree->n_runs; run++)
    {
      const PfoScopeRepeat *first = pfo_scope_first_repeat (scope, run);

      broken[run] = pfo_broken_stack_share (first->data, first->profile);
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
        explain_flaw (builder->view, flaw, runs, names->len, most_broken);
    }
}

gboolean
pfo_build_calls (PfoViewBuilder *builder, GError **error)
{
  g_autoptr (PfoCallTree) tree =
      pfo_call_tree_new (builder->matching, builder->request->bottom_up, builder->job, error);

  if (tree == NULL)
    return FALSE;
  builder->table->depth_base = 0;
  json_object_set_boolean_member (builder->table->fields, "bottom_up", tree->bottom_up);
  add_rows (builder->table, tree, PFO_ROW_FRAME);
  add_columns (builder, tree);

  if (tree->bottom_up != (builder->request->bottom_up != FALSE))
    pfo_view_add_warning (builder->view, "%s",
                          tree->bottom_up ? _ ("The report lists each function’s callers, so the tree is bottom-up.")
                                          : _ ("The report lists each function’s callees, so the tree is top-down."));
  explain_flaws (builder, tree);
  if (tree->roots_overlap)
    pfo_view_add_note (builder->view, _ ("The same samples recur under several roots, so the roots do not add up. The "
                                         "flame graph leaves out a root that lies within a heavier one."));
  if (tree->cut)
    pfo_view_add_note (builder->view, _ ("The tree is too large to hold whole, so its lightest paths are pruned. "
                                         "Focus on a function to see more of them."));
  return pfo_job_check (builder->job, error) && pfo_view_add_flame (builder, tree, error);
}

guint8 *
pfo_view_mark_subject (const PfoViewBuilder *builder, guint32 *first, GError **error)
{
  const PfoRequest *request = builder->request;
  const PfoMatching *matching = builder->matching;
  guint8 *marks;

  *first = request->function != NULL    ? pfo_matching_find_name (matching, request->function)
           : request->selection != NULL ? pfo_matching_find_key (matching, request->selection)
                                        : PFO_NONE;
  if (*first == PFO_NONE)
    {
      if (request->function != NULL)
        g_set_error (error, PFO_ERROR, PFO_ERROR_USAGE, _ ("No run has a function named “%s”"), request->function);
      else
        g_set_error (error, PFO_ERROR, PFO_ERROR_NO_DATA, _ ("Select a function."));
      return NULL;
    }
  marks = g_new0 (guint8, matching->n_groups);
  marks[*first] = TRUE;
  for (guint32 group = 0; request->function != NULL && group < matching->n_groups; group++)
    marks[group] |= g_str_equal (matching->groups[group].name, request->function);
  return marks;
}

static gboolean
build_neighbours (PfoViewBuilder *builder, gboolean callers, GError **error)
{
  guint32 group;
  g_autoptr (GPtrArray) partial = g_ptr_array_new ();
  g_autofree guint8 *marks = pfo_view_mark_subject (builder, &group, error);
  g_autoptr (PfoCallTree) tree =
      marks != NULL ? pfo_call_tree_new_neighbours (builder->matching, group, callers, builder->job, error) : NULL;

  if (tree == NULL)
    return FALSE;
  add_rows (builder->table, tree, PFO_ROW_FUNCTION);
  add_columns (builder, tree);
  pfo_view_set_headline (builder->view, callers ? _ ("What calls %s") : _ ("What %s calls"),
                         builder->matching->groups[group].name);
  for (guint run = 0; run < tree->n_runs; run++)
    if (tree->sources[run] == PFO_CALLS_FRAGMENTS)
      g_ptr_array_add (partial, builder->scope->runs[run].name);

  g_autofree char *runs = pfo_run_names_join (partial);

  if (partial->len > 0)
    pfo_view_add_note (
        builder->view,
        ngettext ("%s lists only a part of the calls.", "%s list only a part of the calls.", partial->len), runs);
  return TRUE;
}

gboolean
pfo_build_callers (PfoViewBuilder *builder, GError **error)
{
  return build_neighbours (builder, TRUE, error);
}

gboolean
pfo_build_callees (PfoViewBuilder *builder, GError **error)
{
  return build_neighbours (builder, FALSE, error);
}

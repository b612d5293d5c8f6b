/* What calls a function and, as a second view, what it calls. */
#include "present/views/pfo-views.h"

#include <glib/gi18n.h>

#include "present/calls/pfo-call-table.h"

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
  pfo_call_table_add_rows (builder->table, tree, PFO_ROW_FUNCTION);
  pfo_call_table_add_columns (builder, tree);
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

static gboolean
build_callers (PfoViewBuilder *builder, GError **error)
{
  return build_neighbours (builder, TRUE, error);
}

static gboolean
build_callees (PfoViewBuilder *builder, GError **error)
{
  return build_neighbours (builder, FALSE, error);
}

const PfoViewType pfo_callers_view = {
  .name = "callers",
  .title = N_ ("Callers"),
  .summary = N_ ("List what calls one function"),
  .build = build_callers,
  .flags = PFO_VIEW_OF_SELECTION,
  .options = PFO_OPTIONS ({ "function", PFO_OPTION_TEXT, N_ ("The function to show") }),
  .detail = PFO_SCOPE_SOURCES,
  .inlined = PFO_INLINE_SHOW,
};

const PfoViewType pfo_callees_view = {
  .name = "callees",
  .title = N_ ("Callees"),
  .summary = N_ ("List what one function calls"),
  .build = build_callees,
  .flags = PFO_VIEW_OF_SELECTION,
  .options = PFO_OPTIONS ({ "function", PFO_OPTION_TEXT, N_ ("The function to show") }),
  .detail = PFO_SCOPE_SOURCES,
  .inlined = PFO_INLINE_SHOW,
};

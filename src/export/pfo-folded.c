#include "export/pfo-folded.h"

#include <glib/gi18n.h>

#include "analysis/calltree/pfo-calltree.h"

#define FLUSH_BYTES (1 << 16)

/* The format has no escapes: a semicolon becomes a colon, as in FlameGraph's own scripts. */
static void
append_name (GString *text, const char *name)
{
  for (; *name != '\0'; name = g_utf8_next_char (name))
    {
      gunichar c = g_utf8_get_char (name);

      g_string_append_unichar (text, c == ';' ? ':' : g_unichar_iscntrl (c) ? ' ' : c);
    }
}

static void
append_weight (GString *text, double weight)
{
  char digits[64];
  gboolean whole = fabs (weight - round (weight)) <= 1e-9 * weight;

  g_string_append_printf (text, " %s\n", g_ascii_formatd (digits, sizeof digits, whole ? "%.0f" : "%.6f", weight));
}

static gboolean
flush (GString *text, GOutputStream *stream, const PfoJob *job, GError **error)
{
  if (!pfo_job_check (job, error) || !g_output_stream_write_all (stream, text->str, text->len, NULL, NULL, error))
    return FALSE;
  g_string_truncate (text, 0);
  return TRUE;
}

static gboolean
write_run (const PfoMatching *matching, const PfoCallTree *tree, guint run, GOutputStream *stream, const PfoJob *job,
           GError **error)
{
  const PfoScopeRun *scope_run = &matching->scope->runs[run];
  g_autofree gsize *lengths = g_new (gsize, tree->n_nodes + 1);
  g_autoptr (GString) text = g_string_new ("# ");
  g_autoptr (GString) path = g_string_new (NULL);
  gsize root_length;

  /* The comment must not end in a number, or it would be read as a stack. */
  append_name (text, scope_run->name);
  g_string_append (text, " (");
  append_name (text, scope_run->event != NULL ? scope_run->event : "count");
  g_string_append (text, ")\n");
  if (tree->n_runs > 1)
    append_name (path, scope_run->name);
  root_length = path->len;

  for (guint32 node = 0; node < tree->n_nodes; node++)
    {
      const PfoCallCost *cost = pfo_call_tree_cost (tree, node, run);

      if (isnan (cost->total))
        continue;
      g_string_truncate (path, tree->nodes[node].parent != PFO_NONE ? lengths[tree->nodes[node].parent] : root_length);
      if (path->len > 0)
        g_string_append_c (path, ';');
      append_name (path,
                   tree->nodes[node].group != PFO_NONE ? matching->groups[tree->nodes[node].group].name : "(pruned)");
      lengths[node] = path->len;
      if (!(cost->self > 0))
        continue;
      g_string_append_len (text, path->str, (gssize) path->len);
      append_weight (text, cost->self * scope_run->event_count / 100);
      if (text->len > FLUSH_BYTES && !flush (text, stream, job, error))
        return FALSE;
    }
  return flush (text, stream, job, error);
}

gboolean
pfo_folded_write (const PfoStudy *study, const PfoRequest *request, GOutputStream *stream, const PfoJob *job,
                  GError **error)
{
  g_autoptr (PfoFilter) filter = pfo_filter_from_variant (request->filter);
  PfoScopeOptions options = {
    .names = (const char *const *) request->runs,
    .event = request->event,
    .filter = filter,
    .inlined = request->inlining != PFO_INLINE_DEFAULT ? request->inlining : PFO_INLINE_SHOW,
  };
  g_autoptr (PfoScope) scope = pfo_scope_new (NULL, study, &options, job, error);
  g_autoptr (PfoMatching) matching =
      scope != NULL ? pfo_matching_new (NULL, study, scope, request->match, FALSE, job, error) : NULL;
  g_autoptr (PfoCallTree) tree = matching != NULL ? pfo_call_tree_new (matching, 0, job, error) : NULL;
  gboolean any = FALSE;

  if (tree == NULL)
    return FALSE;
  for (guint run = 0; run < tree->n_runs; run++)
    if (tree->sources[run] == PFO_CALLS_STACKS)
      {
        if (!write_run (matching, tree, run, stream, job, error))
          return FALSE;
        any = TRUE;
      }
  if (!any)
    g_set_error (error, PFO_ERROR, PFO_ERROR_NO_DATA,
                 _ ("These runs know calls but no whole stacks, so they cannot be written as folded text."));
  return any;
}

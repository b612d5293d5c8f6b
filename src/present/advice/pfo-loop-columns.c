#include "present/advice/pfo-loop-columns.h"

#include <glib/gi18n.h>

#include "present/advice/pfo-advice-wording.h"

static const char *
take_text (PfoTable *table, char *text)
{
  g_autofree char *owned = text;

  return owned != NULL ? pfo_table_intern (table, owned) : NULL;
}

static void
take_member (JsonObject *object, const char *name, char *text)
{
  if (text != NULL)
    json_object_set_string_member (object, name, text);
  g_free (text);
}

static JsonNode *
issues_to_json (const PfoLoopFacts *facts)
{
  g_autoptr (JsonArray) issues = json_array_new ();

  for (guint i = 0; i < pfo_loop_facts_count_issues (facts); i++)
    {
      const PfoIssue *issue = pfo_loop_facts_issue (facts, i);
      JsonObject *object = json_object_new ();
      JsonArray *lines = json_array_new ();

      for (guint l = 0; l < issue->lines->len; l++)
        json_array_add_int_element (lines, g_array_index (issue->lines, guint, l));
      json_object_set_string_member (object, "code", pfo_issue_get_code (issue->whole.kind));
      take_member (object, "text", pfo_issue_dup_text (issue));
      take_member (object, "remedy", pfo_issue_dup_remedy (facts, issue));
      json_object_set_array_member (object, "lines", lines);
      pfo_json_set_figure (object, "gain", facts->own_share * issue->whole.saving / 100);
      json_array_add_object_element (issues, object);
    }
  return json_node_init_array (json_node_alloc (), issues);
}

static void
free_node (gpointer node)
{
  if (node != NULL)
    json_node_unref (node);
}

/* Reports without a static analysis say nothing of issues, which is not the same as none. */
static gboolean
is_analysed (const PfoLoopFacts *facts)
{
  return facts->loop != NULL
         && (facts->issues != NULL || facts->vectors != PFO_VECTORS_UNKNOWN || facts->loop->instructions > 0);
}

static void
add_advice (PfoTable *table, const PfoLoopAdvice *advice, const guint32 *row_of, int run, PfoColumnFlags flags)
{
  PfoTableColumn *gains = pfo_table_add_column (table, "gain", _ ("Saves at most"), run, PFO_UNIT_PERCENT, flags);
  PfoTableColumn *vectors = pfo_table_add_column (table, "vectors", _ ("Vectors"), run, PFO_UNIT_TEXT, flags);
  PfoTableColumn *issues = pfo_table_add_column (table, "issues", _ ("Issues"), run, PFO_UNIT_TEXT, flags);
  PfoTableColumn *reasons =
      pfo_table_add_column (table, "compiler_reason", _ ("Compiler’s reason"), run, PFO_UNIT_TEXT, PFO_COLUMN_HIDDEN);
  GPtrArray *nodes = g_ptr_array_new_with_free_func (free_node);

  g_ptr_array_set_size (nodes, (int) table->n_rows);
  pfo_table_keep (table, nodes, (GDestroyNotify) g_ptr_array_unref);
  issues->nodes = (JsonNode *const *) nodes->pdata;
  for (guint32 id = 0; id < advice->n_loops; id++)
    {
      const PfoLoopFacts *facts = pfo_loop_facts (advice, run, id);
      const PfoAdvice *remark = pfo_loop_facts_next_row (facts, PFO_ADVICE_REMARK, NULL);
      guint32 row = row_of[id];

      if (row == PFO_NO_ROW || !is_analysed (facts))
        continue;
      gains->numbers[row] = facts->gain;
      vectors->texts[row] = take_text (table, pfo_loop_dup_vector_use (facts));
      issues->texts[row] = facts->issues != NULL ? take_text (table, pfo_loop_dup_issue_labels (facts)) : "";
      reasons->texts[row] = remark != NULL ? remark->text : NULL;
      nodes->pdata[row] = issues_to_json (facts);
    }
}

static void
add_iterations (PfoTable *table, const PfoLoopAdvice *advice, const guint32 *row_of, int run)
{
  static const char *const names[][2] = {
    { "instructions", N_ ("Instructions an iteration") },
    { "operations", N_ ("Operations an iteration") },
    { "bytes_loaded", N_ ("Bytes loaded an iteration") },
    { "bytes_stored", N_ ("Bytes stored an iteration") },
    { "intensity", N_ ("Operations a byte") },
  };
  PfoTableColumn *columns[G_N_ELEMENTS (names)];

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    columns[i] =
        pfo_table_add_column (table, names[i][0], _ (names[i][1]), run,
                              i + 1 < G_N_ELEMENTS (names) ? PFO_UNIT_COUNT : PFO_UNIT_NUMBER, PFO_COLUMN_HIDDEN);
  for (guint32 id = 0; id < advice->n_loops; id++)
    {
      const PfoLoop *loop = pfo_loop_facts (advice, run, id)->loop;

      if (row_of[id] == PFO_NO_ROW || loop == NULL || loop->instructions == 0)
        continue;

      double bytes = loop->bytes_loaded + loop->bytes_stored;
      double figures[] = { loop->instructions, loop->operations, loop->bytes_loaded, loop->bytes_stored,
                           bytes >= 1 ? loop->operations / bytes : (double) NAN };

      for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
        columns[i]->numbers[row_of[id]] = figures[i];
    }
}

void
pfo_loop_columns_add (PfoTable *table, const PfoLoopAdvice *advice, const guint32 *row_of, guint shown)
{
  for (guint run = 0; run < advice->n_runs; run++)
    {
      add_advice (table, advice, row_of, (int) run, run == shown ? 0 : PFO_COLUMN_HIDDEN);
      add_iterations (table, advice, row_of, (int) run);
    }
}

void
pfo_loop_columns_add_changes (PfoTable *table, const PfoLoopAdvice *advice, const guint32 *row_of, guint shown)
{
  guint baseline = advice->loops->buckets->scope->baseline;

  for (guint run = 0; run < advice->n_runs; run++)
    {
      PfoTableColumn *column;

      if (run == baseline)
        continue;
      column = pfo_table_add_column (table, "what_changed", _ ("What changed"), (int) run, PFO_UNIT_TEXT,
                                     PFO_COLUMN_CHANGE | (run == shown ? 0 : PFO_COLUMN_HIDDEN));
      for (guint32 id = 0; id < advice->n_loops; id++)
        if (row_of[id] != PFO_NO_ROW)
          column->texts[row_of[id]] = take_text (
              table, pfo_loop_dup_change (pfo_loop_facts (advice, baseline, id), pfo_loop_facts (advice, run, id)));
    }
}

void
pfo_loop_advice_warn (PfoView *view, const PfoLoopAdvice *advice)
{
  for (guint run = 0; run < advice->n_runs; run++)
    {
      const char *name = advice->loops->buckets->scope->runs[run].name;
      const PfoAdvice *stale = NULL, *broken = NULL;
      guint n_undecoded = 0;

      for (guint32 id = 0; id < advice->n_loops; id++)
        {
          const PfoLoopFacts *facts = pfo_loop_facts (advice, run, id);

          stale = stale != NULL ? stale : pfo_loop_facts_next_row (facts, PFO_ADVICE_STALE_REMARKS, NULL);
          broken = broken != NULL ? broken : pfo_loop_facts_next_row (facts, PFO_ADVICE_BROKEN_REMARKS, NULL);
          n_undecoded += pfo_loop_facts_next_row (facts, PFO_ADVICE_UNDECODED, NULL) != NULL;
        }
      if (stale != NULL && stale->subject != NULL)
        pfo_view_add_warning (view, _ ("%s: the compiler’s remarks in %s are from another build, and were left out."),
                              name, stale->subject);
      if (broken != NULL && broken->subject != NULL)
        pfo_view_add_warning (view, _ ("%s: the compiler’s remarks in %s cannot be read, and were left out."), name,
                              broken->subject);
      if (n_undecoded > 0)
        pfo_view_add_warning (view,
                              ngettext ("%s: %u loop has instructions that the disassembler does not know, so its "
                                        "advice is incomplete.",
                                        "%s: %u loops have instructions that the disassembler does not know, so their "
                                        "advice is incomplete.",
                                        n_undecoded),
                              name, n_undecoded);
    }
}

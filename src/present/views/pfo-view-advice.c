/* Why loops are slow and what to try: a row for each loop, and under it one for each thing that is said of it. */
#include "present/views/pfo-views.h"

#include <glib/gi18n.h>

#include "present/advice/pfo-advice-wording.h"
#include "present/advice/pfo-loop-columns.h"
#include "present/advice/pfo-advice-notes.h"
#include "present/costs/pfo-cost-table.h"
#include "present/wording/pfo-format.h"

/* Without a selection: so many loops, of at least this share of the run. */
#define MAX_LOOPS 10
#define LEAST_SHARE 0.5

typedef struct
{
  PfoViewBuilder *builder;
  const PfoLoopAdvice *advice;
  guint run;
  GArray *gains; /* double, by row */
  GPtrArray *codes;
} Lister;

static PfoRow *
add_row (Lister *lister, PfoRowKind kind, guint32 parent, const char *sentence, const char *code, double gain)
{
  PfoTable *table = lister->builder->table;

  g_array_append_val (lister->gains, gain);
  g_ptr_array_add (lister->codes, (gpointer) code);
  g_ptr_array_add (lister->builder->view->links, pfo_request_copy (lister->builder->request));
  return pfo_table_add_row (table, kind, parent, pfo_table_intern (table, sentence));
}

static void
add_loop (Lister *lister, guint32 id, gboolean in_full)
{
  PfoViewBuilder *builder = lister->builder;
  const PfoLoopFacts *facts = pfo_loop_facts (lister->advice, lister->run, id);
  g_autoptr (GPtrArray) notes = pfo_advice_notes_new (lister->advice, lister->run, id, in_full);
  g_autofree char *heading = pfo_loop_dup_heading (lister->advice, builder->matching, lister->run, id);
  g_autofree char *key = pfo_loop_dup_key (lister->advice->loops, builder->matching, id);
  guint32 parent = builder->table->n_rows;
  PfoRow *row = add_row (lister, PFO_ROW_FINDING, PFO_NO_ROW, heading, "loop", facts->gain);

  row->key = pfo_table_intern (builder->table, key);
  row->file = facts->loop->file;
  row->line = facts->loop->line;
  row->last_line = facts->loop->last_line;
  for (guint i = 0; i < notes->len; i++)
    {
      const PfoAdviceNote *note = g_ptr_array_index (notes, i);
      g_autofree char *sentence = pfo_advice_note_dup_paragraph (note);

      row = add_row (lister, PFO_ROW_FINDING, parent, sentence, note->code, note->gain);
      row->line = note->lines->len > 0 ? g_array_index (note->lines, guint, 0) : 0;
      row->file = row->line > 0 ? facts->loop->file : NULL;
    }
  for (guint32 i = parent; i < builder->table->n_rows; i++)
    {
      PfoRequest *link = g_ptr_array_index (builder->view->links, i);

      pfo_request_set_view (link, &pfo_loops_view);
      pfo_request_set (&link->selection, key);
    }
}

static gboolean
build (PfoViewBuilder *builder, GError **error)
{
  const PfoRequest *request = builder->request;
  g_autoptr (PfoLoopMatching) loops = pfo_loop_matching_new (builder->matching);
  g_autoptr (PfoLoopAdvice) advice = pfo_loop_advice_new (loops);
  g_autoptr (GArray) gains = g_array_new (FALSE, FALSE, sizeof (double));
  g_autoptr (GPtrArray) codes = g_ptr_array_new ();
  Lister lister = { builder, advice, pfo_scope_choose_advised_run (builder->scope, request->run), gains, codes };
  g_autoptr (GArray) ranks = pfo_loop_advice_rank (advice, lister.run);
  g_autofree guint8 *wanted = NULL;
  PfoTableColumn *gain_column, *code_column;
  guint32 first;
  guint count = 0;

  if (request->function != NULL && (wanted = pfo_view_mark_subject (builder, &first, error)) == NULL)
    return FALSE;
  for (guint i = 0; i < ranks->len && count < MAX_LOOPS; i++)
    {
      guint32 id = g_array_index (ranks, guint32, i);

      if (wanted != NULL ? !wanted[pfo_loop_group (loops, id)->group]
                         : !(pfo_loop_facts (advice, lister.run, id)->own_share >= LEAST_SHARE))
        continue;
      add_loop (&lister, id, wanted != NULL);
      count++;
    }

  pfo_table_add_column (builder->table, "name", _ ("Advice"), PFO_NO_RUN, PFO_UNIT_NAME, 0);
  gain_column = pfo_table_add_column (builder->table, "gain", _ ("Saves at most"), PFO_NO_RUN, PFO_UNIT_PERCENT,
                                      PFO_COLUMN_HIDDEN);
  code_column = pfo_table_add_column (builder->table, "code", _ ("Code"), PFO_NO_RUN, PFO_UNIT_TEXT, PFO_COLUMN_HIDDEN);
  builder->table->depth_base = 0;
  for (guint32 row = 0; row < builder->table->n_rows; row++)
    {
      gain_column->numbers[row] = g_array_index (gains, double, row);
      code_column->texts[row] = g_ptr_array_index (codes, row);
    }
  pfo_loop_advice_warn (builder->view, advice);
  if (count == 0)
    pfo_view_add_note (builder->view, advice->n_loops > 0
                                          ? _ ("No issue was found in the loops that have enough samples.")
                                          : _ ("These runs list no loops. Open a ONE View folder, or a perf.data file "
                                               "with the program still in place."));
  return TRUE;
}

const PfoViewType pfo_advice_view = {
  .name = "advice",
  .title = N_ ("Advice"),
  .summary = N_ ("Say why the hottest loops are slow, and what to try"),
  .flags = PFO_VIEW_SENTENCES,
  .options = PFO_OPTIONS ({ "function", PFO_OPTION_TEXT, N_ ("Say all that is known of this function’s loops") },
                          { "run", PFO_OPTION_RUN, N_ ("The run to advise on; by default the last") }),
  .build = build,
  .detail = PFO_SCOPE_FULL,
  .deck = { PFO_DECK_PART_NEXT, 1, PFO_DECK_ONLY_TO_READ },
};

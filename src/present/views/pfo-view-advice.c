/* Why loops are slow and what to try: a row for each loop, and under it one for each thing that is said of it. */
#include "present/views/pfo-views.h"

#include <glib/gi18n.h>

#include "present/advice/pfo-advice-notes.h"
#include "present/advice/pfo-advice-wording.h"
#include "present/advice/pfo-loop-columns.h"

/* Where no function or loop is asked for: so many loops, of at least this share of the run. */
#define MAX_LOOPS 8
#define LEAST_SHARE 0.5

/* The parts of a row's sentence, for those who lay them out themselves. */
typedef struct
{
  const char *code, *title, *detail, *text, *remedy;
  double gain;
} Parts;

typedef struct
{
  PfoViewBuilder *builder;
  const PfoLoopAdvice *advice;
  guint run;
  GArray *parts; /* by row */
} Lister;

static PfoRow *
add_row (Lister *lister, guint32 parent, const char *sentence, const char *key, Parts parts)
{
  PfoTable *table = lister->builder->table;
  PfoRequest *link = pfo_request_copy (lister->builder->request);

  parts.title = pfo_table_intern (table, parts.title);
  parts.detail = pfo_table_intern (table, parts.detail);
  parts.text = pfo_table_intern (table, parts.text);
  parts.remedy = pfo_table_intern (table, parts.remedy);
  g_array_append_val (lister->parts, parts);
  pfo_request_set_view (link, &pfo_loops_view);
  pfo_request_set (&link->selection, key);
  g_ptr_array_add (lister->builder->view->links, link);
  return pfo_table_add_row (table, PFO_ROW_FINDING, parent, pfo_table_intern (table, sentence));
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
  PfoRow *row = add_row (lister, PFO_NO_ROW, heading, key, (Parts){ "loop", .gain = facts->gain });

  row->key = pfo_table_intern (builder->table, key);
  row->file = facts->loop->file;
  row->line = facts->loop->line;
  row->last_line = facts->loop->last_line;
  for (guint i = 0; i < notes->len; i++)
    {
      const PfoAdviceNote *note = g_ptr_array_index (notes, i);
      g_autofree char *sentence = pfo_advice_note_dup_paragraph (note);
      g_autofree char *detail = pfo_advice_note_dup_detail (note);

      row = add_row (lister, parent, sentence, key,
                     (Parts){ note->code, note->title, detail, note->text, note->remedy, note->gain });
      row->line = note->line;
      row->file = row->line > 0 ? facts->loop->file : NULL;
    }
}

/* Returns FALSE where the selection is no loop. */
static gboolean
add_selected_loop (Lister *lister)
{
  const PfoLoopAdvice *advice = lister->advice;
  g_autofree char *selection = pfo_row_key_dup_current (lister->builder->request->selection);
  guint32 group = pfo_matching_find_key (lister->builder->matching, selection);

  for (guint32 id = 0; id < advice->n_loops; id++)
    {
      g_autofree char *key = pfo_loop_group (advice->loops, id)->group == group
                                 ? pfo_loop_dup_key (advice->loops, lister->builder->matching, id)
                                 : NULL;

      if (g_strcmp0 (key, selection) != 0)
        continue;
      /* The latest build may no longer have it. */
      for (guint run = advice->n_runs; run-- > 0 && pfo_loop_facts (advice, lister->run, id)->loop == NULL;)
        lister->run = run;
      if (pfo_loop_facts (advice, lister->run, id)->loop != NULL)
        add_loop (lister, id, TRUE);
      return TRUE;
    }
  return FALSE;
}

static gboolean
is_promising (const PfoLoopFacts *facts)
{
  return facts->own_share >= LEAST_SHARE && !pfo_call_leads_elsewhere (facts, pfo_loop_facts_issue (facts, 0));
}

/* `wanted` marks functions by group, or is NULL for all. */
static void
add_promising_loops (Lister *lister, const guint8 *wanted, gboolean only_own_code)
{
  const PfoViewBuilder *builder = lister->builder;
  g_autoptr (PfoBuckets) categories =
      only_own_code ? pfo_buckets_new_by (builder->matching, PFO_BY_CATEGORY, builder->study->category_rules) : NULL;
  g_autoptr (GArray) ranks = pfo_loop_advice_rank (lister->advice, lister->run, builder->matching, categories);
  const char *hint = NULL;

  for (guint i = 0, count = 0; i < ranks->len && (wanted != NULL || count < MAX_LOOPS); i++)
    {
      guint32 id = g_array_index (ranks, guint32, i);
      const PfoLoopFacts *facts = pfo_loop_facts (lister->advice, lister->run, id);

      if (wanted != NULL ? !wanted[pfo_loop_group (lister->advice->loops, id)->group] : !is_promising (facts))
        continue;
      add_loop (lister, id, wanted != NULL);
      hint = hint != NULL ? hint : pfo_loop_get_remarks_hint (facts);
      count++;
    }
  if (wanted == NULL && hint != NULL)
    pfo_view_add_note (builder->view, "%s", hint);
}

static void
add_columns (const Lister *lister)
{
  static const struct
  {
    const char *id, *title;
    gsize offset;
  } texts[] = {
    { "code", N_ ("Code"), offsetof (Parts, code) },       { "title", N_ ("Title"), offsetof (Parts, title) },
    { "detail", N_ ("Detail"), offsetof (Parts, detail) }, { "text", N_ ("Text"), offsetof (Parts, text) },
    { "remedy", N_ ("Remedy"), offsetof (Parts, remedy) },
  };
  PfoTable *table = lister->builder->table;
  const Parts *parts = (const Parts *) lister->parts->data;
  PfoTableColumn *column;

  table->depth_base = 0;
  table->runs[lister->run].is_focus = TRUE;
  pfo_table_add_column (table, "name", _ ("Advice"), PFO_NO_RUN, PFO_UNIT_NAME, 0);
  column = pfo_table_add_column (table, "gain", _ ("Saves at most"), PFO_NO_RUN, PFO_UNIT_PERCENT, PFO_COLUMN_HIDDEN);
  for (guint32 row = 0; row < table->n_rows; row++)
    column->numbers[row] = parts[row].gain;
  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      column =
          pfo_table_add_column (table, texts[i].id, _ (texts[i].title), PFO_NO_RUN, PFO_UNIT_TEXT, PFO_COLUMN_HIDDEN);
      for (guint32 row = 0; row < table->n_rows; row++)
        column->texts[row] = G_STRUCT_MEMBER (const char *, &parts[row], texts[i].offset);
    }
}

static gboolean
build (PfoViewBuilder *builder, GError **error)
{
  const PfoRequest *request = builder->request;
  g_autoptr (PfoLoopMatching) loops = pfo_loop_matching_new (builder->matching);
  g_autoptr (PfoLoopAdvice) advice = pfo_loop_advice_new (loops);
  g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (Parts));
  Lister lister = { builder, advice, pfo_scope_choose_advised_run (builder->scope, request->run), parts };
  g_autofree guint8 *wanted = NULL;
  guint32 first;

  if (request->function != NULL && (wanted = pfo_view_mark_subject (builder, &first, error)) == NULL)
    return FALSE;
  if (wanted != NULL || request->selection == NULL || !add_selected_loop (&lister))
    add_promising_loops (&lister, wanted, wanted == NULL);
  /* A single page of a report may not tell whose code a loop is. */
  if (builder->table->n_rows == 0 && wanted == NULL
      && !g_str_equal (pfo_scope_first_repeat (builder->scope, lister.run)->data->format, "perf-data"))
    add_promising_loops (&lister, NULL, FALSE);
  add_columns (&lister);
  pfo_loop_advice_warn (builder->view, advice);
  if (builder->table->n_rows == 0)
    pfo_view_add_note (builder->view, advice->n_loops > 0
                                          ? _ ("No issue stands out in the hot loops of this code.")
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

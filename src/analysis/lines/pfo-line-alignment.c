#include "analysis/lines/pfo-line-alignment.h"

#include "source/pfo-source-extent.h"

/* Around a line of inlined code stands its whole function, if that is short, or else a few lines. */
#define MAX_INLINED_LINES 40
#define CONTEXT_LINES 2

typedef struct
{
  const PfoLineCosts *costs;
  guint32 group;
  guint n_runs, first;
  PfoLinePlace *places; /* scratch, by run */
  GHashTable *links;    /* a PfoLineId to its link in a part, for all that were placed so far */
  GArray *result;
} Aligner;

/* The lines of one file that are shown together. */
typedef struct
{
  guint32 track;
  GHashTable **lines; /* by run: a set of numbers */
} Part;

static Part
part_new (const Aligner *aligner, guint32 track)
{
  Part part = { track, g_new (GHashTable *, aligner->n_runs) };

  for (guint run = 0; run < aligner->n_runs; run++)
    part.lines[run] = g_hash_table_new (NULL, NULL);
  return part;
}

/* Marks a line in every run that has it. */
static void
mark (Aligner *aligner, Part *part, guint run, guint line)
{
  if (g_hash_table_contains (part->lines[run], GUINT_TO_POINTER (line)))
    return;

  PfoLineId id = pfo_line_matching_identify_in (aligner->costs->lines, part->track, run, line);

  if (g_hash_table_contains (aligner->links, &id))
    return;
  pfo_line_matching_locate (aligner->costs->lines, id, aligner->places);
  aligner->places[run].line = line;
  for (guint other = 0; other < aligner->n_runs; other++)
    if (aligner->places[other].line > 0)
      g_hash_table_add (part->lines[other], GUINT_TO_POINTER (aligner->places[other].line));
}

static void
mark_range (Aligner *aligner, Part *part, guint run, const PfoSourceText *text, PfoLineRange range)
{
  gsize length;

  for (guint line = range.first; text != NULL && line <= MIN (range.last, text->n_lines); line++)
    if (pfo_source_text_peek_line (text, line, &length) != NULL)
      mark (aligner, part, run, line);
}

static int
compare_numbers (gconstpointer a, gconstpointer b)
{
  return (GPOINTER_TO_UINT (a) > GPOINTER_TO_UINT (b)) - (GPOINTER_TO_UINT (a) < GPOINTER_TO_UINT (b));
}

/* Puts a run's new lines after the last that it shares, and after what it lacks there: removed goes before added. */
static void
merge_run (Aligner *aligner, const Part *part, guint run, GQueue *rows)
{
  g_autoptr (GList) numbers = g_list_sort (g_hash_table_get_keys (part->lines[run]), compare_numbers);
  g_autoptr (GHashTable) shared = g_hash_table_new (NULL, NULL);
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (PfoLineId));
  GList *next = rows->head;

  for (const GList *number = numbers; number != NULL; number = number->next)
    {
      PfoLineId id =
          pfo_line_matching_identify_in (aligner->costs->lines, part->track, run, GPOINTER_TO_UINT (number->data));

      g_array_append_val (ids, id);
      g_hash_table_add (shared, g_hash_table_lookup (aligner->links, &id));
    }
  for (guint i = 0; i < ids->len; i++)
    {
      PfoLineId *id = &g_array_index (ids, PfoLineId, i);
      GList *link;

      if (g_hash_table_lookup_extended (aligner->links, id, NULL, (gpointer *) &link))
        {
          next = link != NULL ? link->next : next;
          continue;
        }
      while (next != NULL && !g_hash_table_contains (shared, next))
        next = next->next;
      id = g_memdup2 (id, sizeof *id);
      g_queue_insert_before (rows, next, id);
      g_hash_table_insert (aligner->links, id, next != NULL ? next->prev : rows->tail);
    }
}

/* Adds the part's lines to the result, and frees it. */
static void
place_part (Aligner *aligner, Part *part, gboolean is_own)
{
  g_autofree guint *previous = g_new0 (guint, aligner->n_runs);
  g_autoptr (GQueue) rows = g_queue_new ();

  merge_run (aligner, part, aligner->first, rows);
  for (guint run = 0; run < aligner->n_runs; run++)
    if (run != aligner->first)
      merge_run (aligner, part, run, rows);
  for (const GList *link = rows->head; link != NULL; link = link->next)
    {
      PfoAlignedLine line = { *(const PfoLineId *) link->data, .is_own = is_own };
      gboolean follows = FALSE, jumps = FALSE;

      line.bucket = pfo_line_costs_find (aligner->costs, aligner->group, line.id);
      pfo_line_matching_locate (aligner->costs->lines, line.id, aligner->places);
      for (guint run = 0; run < aligner->n_runs; run++)
        if (aligner->places[run].line > 0)
          {
            follows |= aligner->places[run].line == previous[run] + 1;
            jumps |= previous[run] > 0 && aligner->places[run].source->text != NULL;
            previous[run] = aligner->places[run].line;
          }
      line.opens_block = link == rows->head || (!is_own && jumps && !follows);
      g_array_append_val (aligner->result, line);
      /* The link is about to go. */
      g_hash_table_steal (aligner->links, link->data);
      g_hash_table_insert (aligner->links, link->data, NULL);
    }
  for (guint run = 0; run < aligner->n_runs; run++)
    g_hash_table_unref (part->lines[run]);
  g_free (part->lines);
}

static void
add_definition (Aligner *aligner)
{
  const PfoLineCosts *costs = aligner->costs;
  g_autofree PfoLineRange *ranges = g_new0 (PfoLineRange, aligner->n_runs);
  Part part = { 0 };

  for (guint i = 0; i < aligner->n_runs; i++)
    {
      guint run = (aligner->first + i) % aligner->n_runs;
      PfoPlace place = pfo_matching_get_place (costs->matching, aligner->group, run);
      PfoLineId head = pfo_line_matching_identify (costs->lines, aligner->group, run, place.file, place.line);

      if (head.line == 0 || (part.lines != NULL && head.track != part.track))
        continue;
      if (part.lines == NULL)
        part = part_new (aligner, head.track);
      pfo_line_matching_locate (costs->lines, head, aligner->places);

      const PfoSourceText *text = aligner->places[run].source->text;

      ranges[run] = pfo_source_find_extent (text, place.file, place.line, place.last_line);
      mark_range (aligner, &part, run, text, ranges[run]);
      /* Without a text, the head alone says which file is wanted. */
      mark (aligner, &part, run, place.line);
    }
  if (part.lines == NULL)
    return;
  for (guint32 bucket = 0; bucket < costs->rows->len; bucket++)
    {
      const PfoLineRow *row = pfo_line_costs_row (costs, bucket);

      if (row->group == aligner->group && row->id.line > 0 && row->id.track == part.track
          && row->id.line >= ranges[row->id.run].first && row->id.line <= ranges[row->id.run].last)
        mark (aligner, &part, row->id.run, row->id.line);
    }
  place_part (aligner, &part, TRUE);
}

static PfoLineRange
find_surroundings (const PfoScope *scope, guint run, const PfoLinePlace *place)
{
  const PfoRun *data = pfo_scope_first_repeat (scope, run)->data;
  guint head = 0;

  for (PfoId id = 0; id < data->functions->len; id++)
    {
      const PfoFunction *function = pfo_run_function (data, id);

      if (function->line > head && function->line <= place->line
          && g_strcmp0 (function->file, place->source->file) == 0)
        head = function->line;
    }

  PfoLineRange range = { 0 };

  if (head > 0 && place->line - head < MAX_INLINED_LINES)
    range = pfo_source_find_extent (place->source->text, place->source->file, head, 0);
  if (range.last >= place->line && range.last - range.first < MAX_INLINED_LINES)
    return range;
  return (PfoLineRange){ MAX (place->line, CONTEXT_LINES + 1) - CONTEXT_LINES, place->line + CONTEXT_LINES };
}

/* All that is left of the track of row `start`. */
static void
add_inlined (Aligner *aligner, guint32 start)
{
  const PfoLineCosts *costs = aligner->costs;
  g_autofree PfoLinePlace *places = g_new (PfoLinePlace, aligner->n_runs);
  Part part = part_new (aligner, pfo_line_costs_row (costs, start)->id.track);

  for (guint32 bucket = start; bucket < costs->rows->len; bucket++)
    {
      const PfoLineRow *row = pfo_line_costs_row (costs, bucket);

      if (row->group != aligner->group || row->id.line == 0 || row->id.track != part.track
          || g_hash_table_contains (aligner->links, &row->id))
        continue;
      pfo_line_matching_locate (costs->lines, row->id, places);
      for (guint run = 0; run < aligner->n_runs; run++)
        if (places[run].line > 0 && places[run].source->text != NULL)
          mark_range (aligner, &part, run, places[run].source->text,
                      find_surroundings (costs->matching->scope, run, &places[run]));
      mark (aligner, &part, row->id.run, row->id.line);
    }
  place_part (aligner, &part, FALSE);
}

GArray *
pfo_line_align (const PfoLineCosts *costs, guint32 group, guint first)
{
  guint n_runs = costs->matching->scope->n_runs;
  g_autofree PfoLinePlace *places = g_new (PfoLinePlace, n_runs);
  g_autoptr (GHashTable) links = g_hash_table_new_full (pfo_line_id_hash_func, pfo_line_id_equal_func, g_free, NULL);
  Aligner aligner = { costs, group, n_runs, first, places, links, g_array_new (FALSE, FALSE, sizeof (PfoAlignedLine)) };

  add_definition (&aligner);
  for (guint32 bucket = 0; bucket < costs->rows->len; bucket++)
    {
      const PfoLineRow *row = pfo_line_costs_row (costs, bucket);

      if (row->group == group && row->id.line > 0 && !g_hash_table_contains (links, &row->id))
        add_inlined (&aligner, bucket);
    }
  return aligner.result;
}

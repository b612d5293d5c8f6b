#include "present/source/pfo-source-lister.h"

#include <glib/gi18n.h>

#include "present/costs/pfo-cost-table.h"
#include "source/pfo-source-loops.h"

#define MAX_LINE_BYTES 400
/* A line is worth a look from this part of the function's heaviest line, or of its largest change. */
#define NOTABLE_PART 0.2
/* Interrupts add a little to the total of any hot line. One that calls passes its own cost by this part of it. */
#define LEAST_CALLEES 0.1
/* A hot line also passes it by this part of the whole function's. */
#define LEAST_CALLEES_OF_FUNCTION 0.01

/* What is worked out once for each file. */
typedef struct
{
  GArray *loops; /* PfoSourceLoop */
  guint tab_width;
} File;

typedef struct
{
  const PfoListingInput *input;
  PfoSourceListing *listing;
  PfoLinePlace *places; /* scratch, by run */
  GHashTable *files;    /* a PfoSourceFile to its File */
  double *totals[2];    /* by bucket */
  GArray *loops[2];     /* PfoLoop: the function's, each range once */
  GArray *code[2];      /* PfoListedInstruction */
  guint next_code[2];
  guint free_right; /* the first of the removed lines just above that has nothing beside it; or PFO_NONE */
} Lister;

static void
file_free (gpointer file)
{
  g_array_unref (((File *) file)->loops);
  g_free (file);
}

static const File *
get_file (Lister *lister, const PfoSourceFile *source)
{
  const char *content = source->text != NULL ? source->text->content : "";
  File *file = g_hash_table_lookup (lister->files, source);

  if (file != NULL)
    return file;
  file = g_new (File, 1);
  file->loops = pfo_source_list_loops (pfo_source_file_get_whole_text (source), source->file);
  /* A file that indents with tabs and then spaces counts on the terminal's eight columns. */
  file->tab_width = strstr (content, "\n\t  ") != NULL && strstr (content, "\n  ") != NULL ? 8 : 4;
  g_hash_table_insert (lister->files, (gpointer) source, file);
  return file;
}

static const char *
prepare_text (Lister *lister, const PfoLinePlace *place)
{
  const PfoSourceText *text = place->source->text;
  g_autoptr (GString) out = NULL;
  gsize length;
  const char *line = pfo_source_text_peek_line (text, place->line, &length);
  guint column = 0, tab_width = get_file (lister, place->source)->tab_width;

  if (line == NULL)
    return NULL;
  out = g_string_sized_new (MIN (length, MAX_LINE_BYTES));
  for (const char *p = line; p < line + length; p = g_utf8_next_char (p), column++)
    {
      gunichar c = g_utf8_get_char (p);

      if (out->len >= MAX_LINE_BYTES)
        return g_string_chunk_insert (lister->listing->strings, g_string_append (out, "…")->str);
      for (; c == '\t' && (column + 1) % tab_width != 0; column++)
        g_string_append_c (out, ' ');
      g_string_append_unichar (out, g_unichar_isspace (c) ? ' ' : g_unichar_isprint (c) ? c : 0xfffd);
    }
  return g_string_chunk_insert (lister->listing->strings, g_strchomp (out->str));
}

/* The function's machine loops, each range once. */
static GArray *
list_loops (const PfoMatching *matching, guint32 group, guint run)
{
  const PfoScopeRun *repeats = &matching->scope->runs[run];
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GArray *loops = g_array_new (FALSE, FALSE, sizeof (PfoLoop));

  for (guint repeat = repeats->first_repeat; repeat < repeats->first_repeat + repeats->n_repeats; repeat++)
    for (PfoId id = 0; id < matching->scope->repeats[repeat].data->loops->len; id++)
      {
        const PfoLoop *loop = pfo_run_loop (matching->scope->repeats[repeat].data, id);

        if (loop->file != NULL && matching->group_of[repeat][loop->function] == group
            && g_hash_table_add (seen, g_strdup_printf ("%u %s", loop->line, loop->file)))
          g_array_append_vals (loops, loop, 1);
      }
  return loops;
}

static void
count_loop (PfoListingCell *cell, guint first, guint last)
{
  if (first > cell->line || last < cell->line || cell->n_loops == G_MAXUINT8)
    return;
  cell->n_loops++;
  cell->n_starting += first == cell->line;
  cell->n_ending += last == cell->line;
}

/* The loops as they are written, or where the text tells of none, the machine's. */
static void
count_loops (Lister *lister, guint side, PfoListingCell *cell)
{
  const GArray *written = get_file (lister, cell->source)->loops;

  for (const PfoSourceLoop *loop = pfo_source_find_loop (written, cell->line, cell->line); loop != NULL;
       loop = loop->parent != G_MAXUINT ? &g_array_index (written, PfoSourceLoop, loop->parent) : NULL)
    count_loop (cell, loop->line, loop->last);
  for (guint i = 0; written->len == 0 && i < lister->loops[side]->len; i++)
    {
      const PfoLoop *loop = &g_array_index (lister->loops[side], PfoLoop, i);

      if (g_str_equal (loop->file, cell->source->file))
        count_loop (cell, loop->line, MAX (loop->line, loop->last_line));
    }
}

static PfoListingRow
blank_row (PfoListingKind kind)
{
  const PfoListingCell blank = { .cost = NAN, .total = NAN, .change = { NAN, NAN, NAN, NAN } };

  return (PfoListingRow){ kind, { blank, blank } };
}

static gboolean
is_word_byte (char c)
{
  return g_ascii_isalnum (c) || c == '_' || (c & 0x80) != 0;
}

/* What lies between the whole words that the two texts share at their starts and at their ends. */
static void
mark_difference (PfoListingCell *cells)
{
  const char *a = cells[0].text + strspn (cells[0].text, " "), *b = cells[1].text + strspn (cells[1].text, " ");
  gsize a_end = strlen (a), b_end = strlen (b), start = 0;

  while (start < MIN (a_end, b_end) && a[start] == b[start])
    start++;
  while (start > 0 && is_word_byte (a[start - 1]) && (is_word_byte (a[start]) || is_word_byte (b[start])))
    start--;
  while (a_end > start && b_end > start && a[a_end - 1] == b[b_end - 1])
    a_end--, b_end--;
  while (is_word_byte (a[a_end])
         && ((a_end > 0 && is_word_byte (a[a_end - 1])) || (b_end > 0 && is_word_byte (b[b_end - 1]))))
    a_end++, b_end++;
  cells[0].edit_start = (guint) (a - cells[0].text + start);
  cells[0].edit_end = (guint) (a - cells[0].text + a_end);
  cells[1].edit_start = (guint) (b - cells[1].text + start);
  cells[1].edit_end = (guint) (b - cells[1].text + b_end);
}

static gboolean
is_beyond_noise (const PfoChange *change)
{
  return change->verdict == PFO_VERDICT_SLOWER || change->verdict == PFO_VERDICT_FASTER;
}

static void
set_change (const PfoListingInput *input, guint32 bucket, PfoListingRow *row)
{
  PfoListingCell *cell = &row->cells[row->cells[1].is_present];

  cell->change = pfo_line_test_compare (input->test, bucket);
  if (is_beyond_noise (&cell->change) || input->test->lacks_lines[0] || input->test->lacks_lines[1]
      || !(row->cells[0].total > 0 || row->cells[1].total > 0))
    return;
  cell->change = pfo_line_test_compare_totals (input->test, input->costs, bucket);
  cell->is_change_total = TRUE;
}

static PfoListingRow
make_line (Lister *lister, guint index)
{
  const PfoListingInput *input = lister->input;
  const PfoAlignedLine *line = &g_array_index (input->lines, PfoAlignedLine, index);
  PfoSourceListing *listing = lister->listing;
  PfoListingRow row = blank_row (PFO_LISTING_LINE);
  const PfoLinePlace *left = &lister->places[listing->sides[0].run], *right = &lister->places[listing->sides[1].run];
  PfoEdit edit = listing->n_sides == 2 ? pfo_line_get_edit (left, right) : PFO_EDIT_UNKNOWN;

  for (guint side = 0; side < listing->n_sides; side++)
    {
      const PfoLinePlace *place = side == 0 ? left : right;
      const PfoCosts *costs = input->test->lines[side];
      PfoListingCell *cell = &row.cells[side];

      if (place->line == 0)
        continue;
      cell->is_present = TRUE;
      cell->source = place->source;
      cell->line = place->line;
      cell->key = input->builder->table->rows[index].key;
      cell->text = prepare_text (lister, place);
      cell->edit = edit;
      count_loops (lister, side, cell);
      if (line->bucket == PFO_NONE)
        continue;
      cell->cost = costs->means[line->bucket];
      if (lister->totals[side][line->bucket] > 0)
        cell->total = lister->totals[side][line->bucket];
      if (cell->cost > 0
          && cell->total - cell->cost
                 <= fmax (LEAST_CALLEES * cell->cost,
                          LEAST_CALLEES_OF_FUNCTION * fmax (listing->sides[0].cost, listing->sides[1].cost)))
        cell->total = NAN;
      if (cell->total > 0 && pfo_line_costs_row (input->costs, line->bucket)->callee > 0)
        cell->callee =
            pfo_source_link_callee (input, listing, pfo_line_costs_row (input->costs, line->bucket)->callee - 1);
    }
  if (edit == PFO_EDIT_CHANGED)
    mark_difference (row.cells);
  if (listing->n_sides == 2 && line->bucket != PFO_NONE)
    set_change (input, line->bucket, &row);
  return row;
}

static void
add_heading (Lister *lister, const PfoAlignedLine *line)
{
  PfoSourceListing *listing = lister->listing;
  PfoListingRow row = blank_row (PFO_LISTING_HEADING);

  for (guint side = 0; side < listing->n_sides; side++)
    {
      const PfoSourceFile *source = line != NULL ? lister->places[listing->sides[side].run].source : NULL;
      g_autofree char *text = line == NULL     ? g_strdup (_ ("Code with no source line"))
                              : source != NULL ? g_strdup_printf (_ ("Inlined from %s"), pfo_base_name (source->file))
                                               : g_strdup ("");

      row.cells[side].is_present = TRUE;
      row.cells[side].source = source;
      row.cells[side].text = g_string_chunk_insert_const (listing->strings, g_strdelimit (text, "\r\n\t", ' '));
    }
  g_array_append_val (listing->rows, row);
  lister->free_right = PFO_NONE;
}

static const PfoListedInstruction *
peek_instruction (const Lister *lister, guint side, guint index)
{
  const GArray *code = lister->code[side];
  const PfoListedInstruction *next = code != NULL && lister->next_code[side] < code->len
                                         ? &g_array_index (code, PfoListedInstruction, lister->next_code[side])
                                         : NULL;

  return next != NULL && next->line == index ? next : NULL;
}

static void
add_instructions (Lister *lister, guint index)
{
  while (peek_instruction (lister, 0, index) != NULL || peek_instruction (lister, 1, index) != NULL)
    {
      PfoListingRow row = blank_row (PFO_LISTING_INSTRUCTION);
      const PfoListedInstruction *pair[] = { peek_instruction (lister, 0, index), peek_instruction (lister, 1, index) };

      /* One that has a partner waits for it. */
      if (pair[0] != NULL && pair[1] != NULL && pair[0]->is_paired != pair[1]->is_paired)
        pair[pair[1]->is_paired] = NULL;
      for (guint side = 0; side < 2; side++)
        {
          const PfoListedInstruction *next = pair[side];

          if (next == NULL)
            continue;

          g_autofree char *text = g_strdup_printf ("    %5" G_GINT64_MODIFIER "x  %s", next->instruction->address,
                                                   next->instruction->text != NULL ? next->instruction->text : "");

          row.cells[side].is_present = TRUE;
          row.cells[side].text = g_string_chunk_insert (lister->listing->strings, g_strdelimit (text, "\r\n\t", ' '));
          row.cells[side].address = next->instruction->address;
          row.cells[side].cost = next->cost;
          lister->next_code[side]++;
        }
      g_array_append_val (lister->listing->rows, row);
      lister->free_right = PFO_NONE;
    }
}

/* An added line stands beside a removed one, so that a rewritten stretch reads as two columns. Returns its row. */
static guint
place_line (Lister *lister, const PfoListingRow *row)
{
  GArray *rows = lister->listing->rows;

  if (!row->cells[0].is_present && lister->free_right < rows->len && row->cells[1].edit == PFO_EDIT_ADDED)
    {
      pfo_listing_row (lister->listing, lister->free_right)->cells[1] = row->cells[1];
      return lister->free_right++;
    }
  if (row->cells[0].edit != PFO_EDIT_REMOVED || lister->input->with_instructions)
    lister->free_right = PFO_NONE;
  else if (lister->free_right >= rows->len)
    lister->free_right = rows->len;
  return g_array_append_vals (rows, row, 1)->len - 1;
}

static void
add_rows (Lister *lister)
{
  const PfoListingInput *input = lister->input;
  PfoSourceListing *listing = lister->listing;
  const PfoAlignedLine *opening = NULL;

  for (guint i = 0; i < input->lines->len; i++)
    {
      const PfoAlignedLine *line = &g_array_index (input->lines, PfoAlignedLine, i);

      pfo_line_matching_locate (input->costs->lines, line->id, lister->places);

      PfoListingRow row = make_line (lister, i);

      opening = line->opens_block ? line : opening;
      if (!row.cells[0].is_present && !row.cells[1].is_present)
        continue;
      for (guint side = 0; side < listing->n_sides; side++)
        if (listing->sides[side].source == NULL)
          listing->sides[side].source = lister->places[listing->sides[side].run].source;
      if (opening != NULL && !opening->is_own)
        add_heading (lister, opening);
      opening = NULL;

      guint place = place_line (lister, &row);

      listing->focus = pfo_line_id_equal (line->id, input->focus) ? place : listing->focus;
      add_instructions (lister, i);
    }
  if (listing->rows->len > 0
      && (peek_instruction (lister, 0, input->lines->len) != NULL
          || peek_instruction (lister, 1, input->lines->len) != NULL))
    add_heading (lister, NULL);
  add_instructions (lister, input->lines->len);
}

/* Returns the largest change. */
static double
measure (PfoSourceListing *listing)
{
  double largest = 0;

  for (guint i = 0; i < listing->rows->len; i++)
    for (guint side = 0; side < listing->n_sides; side++)
      {
        const PfoListingCell *cell = &pfo_listing_row (listing, i)->cells[side];
        PfoListingSide *totals = &listing->sides[side];

        listing->max_cost = fmax (listing->max_cost, cell->cost);
        listing->max_total = fmax (listing->max_total, cell->total);
        listing->has_text |= pfo_listing_row (listing, i)->kind == PFO_LISTING_LINE && cell->text != NULL;
        totals->max_loops = MAX (totals->max_loops, cell->n_loops);
        totals->max_line = MAX (totals->max_line, cell->line);
        largest = fmax (largest, fabs (cell->change.delta));
      }
  return largest;
}

static void
find_stops (PfoSourceListing *listing)
{
  double largest = measure (listing), heaviest = -1;
  gboolean has_focus = listing->focus != PFO_NONE, was_stop = FALSE;
  g_autoptr (GArray) hot = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = 0; i < listing->rows->len; i++)
    {
      PfoListingRow *row = pfo_listing_row (listing, i);
      gboolean is_stop = FALSE;

      for (guint side = 0; side < listing->n_sides; side++)
        {
          const PfoListingCell *cell = &row->cells[side];
          gboolean is_hot = cell->cost > 0 && cell->cost >= NOTABLE_PART * listing->max_cost;
          gboolean is_call = cell->total >= NOTABLE_PART * fmax (listing->max_total, listing->max_cost);
          gboolean has_changed = is_beyond_noise (&cell->change)
                                 || (cell->change.verdict == PFO_VERDICT_UNTESTED && largest > 0
                                     && fabs (cell->change.delta) >= NOTABLE_PART * largest);
          double weight =
              fmax (fmax (cell->cost, cell->total), 0) + (has_changed ? 1e3 * fabs (cell->change.delta) : 0);

          is_stop |= has_changed || cell->edit > PFO_EDIT_SAME;
          row->is_notable |= is_stop || is_hot || is_call;
          if (!has_focus && weight > heaviest)
            {
              heaviest = weight;
              listing->focus = i;
            }
        }
      if (row->kind == PFO_LISTING_INSTRUCTION && listing->sides[0].max_line + listing->sides[1].max_line > 0)
        continue;
      if (is_stop && !was_stop)
        g_array_append_val (listing->stops, i);
      if (row->is_notable)
        g_array_append_val (hot, i);
      was_stop = is_stop;
    }
  listing->stops_are_changes = listing->stops->len > 0;
  if (!listing->stops_are_changes)
    g_array_append_vals (listing->stops, hot->data, hot->len);
  listing->focus = listing->focus != PFO_NONE ? listing->focus : 0;
}

/* In the unit of the basis. */
static double *
mean_totals (const PfoListingInput *input, guint run)
{
  const PfoScope *scope = input->builder->scope;
  double *totals = g_new0 (double, input->costs->rows->len + 1);

  for (guint i = 0, repeat = scope->runs[run].first_repeat; i < scope->runs[run].n_repeats; i++, repeat++)
    for (guint32 bucket = 0; bucket < input->costs->rows->len; bucket++)
      totals[bucket] +=
          fmax (pfo_columns_get (&input->costs->buckets->columns[repeat], PFO_ROLE_TOTAL_SHARE, bucket), 0) / 100
          * pfo_basis_total (&scope->repeats[repeat], input->test->pair.basis) / scope->runs[run].n_repeats;
  return totals;
}

/* From its lines, since a function that is inlined everywhere has no figures of its own. */
static double
sum_own_cost (const PfoListingInput *input, guint side)
{
  double cost = input->test->functions[side]->means[input->group];

  if (cost > 0)
    return cost;
  for (guint32 bucket = 0; bucket < input->costs->rows->len; bucket++)
    if (pfo_line_costs_row (input->costs, bucket)->group == input->group
        && !isnan (input->test->lines[side]->means[bucket]))
      cost = fmax (cost, 0) + input->test->lines[side]->means[bucket];
  return cost;
}

PfoSourceListing *
pfo_source_list (const PfoListingInput *input)
{
  const PfoScope *scope = input->builder->scope;
  PfoSourceListing *listing = pfo_source_listing_new ();
  g_autofree PfoLinePlace *places = g_new (PfoLinePlace, scope->n_runs);
  g_autoptr (GHashTable) files = g_hash_table_new_full (NULL, NULL, NULL, file_free);
  Lister lister = { input, listing, places, files, .free_right = PFO_NONE };

  pfo_table_keep (input->builder->table, listing, (GDestroyNotify) pfo_source_listing_free);
  listing->function = input->builder->matching->groups[input->group].name;
  listing->n_sides = input->test->lines[0]->run != input->test->lines[1]->run ? 2 : 1;
  listing->focus = PFO_NONE;
  listing->unit = pfo_basis_get_unit (input->test->pair.basis);
  listing->change_unit = pfo_basis_get_change_unit (input->test->pair.basis);
  listing->time_step = scope->time_step;
  for (guint side = 0; side < listing->n_sides; side++)
    {
      guint run = input->test->lines[side]->run;

      listing->sides[side] =
          (PfoListingSide){ run, scope->runs[run].name, scope->runs[run].colour, .cost = sum_own_cost (input, side) };
      listing->has_instructions |= pfo_scope_first_repeat (scope, run)->profile->instructions->len > 0;
      lister.totals[side] = mean_totals (input, run);
      lister.loops[side] = list_loops (input->builder->matching, input->group, run);
      lister.code[side] = input->with_instructions ? pfo_source_list_instructions (input, run) : NULL;
      if (input->with_instructions)
        pfo_source_add_instruction_column (input, run, lister.code[side]);
    }
  if (lister.code[1] != NULL)
    pfo_source_pair_instructions (lister.code[0], lister.code[1]);
  add_rows (&lister);
  find_stops (listing);
  pfo_source_link_others (input, listing);
  for (guint side = 0; side < listing->n_sides; side++)
    {
      g_free (lister.totals[side]);
      g_array_unref (lister.loops[side]);
      g_clear_pointer (&lister.code[side], g_array_unref);
    }
  return listing;
}

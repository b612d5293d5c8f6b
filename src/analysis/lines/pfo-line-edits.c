#include "analysis/lines/pfo-line-edits.h"

#include <string.h>

/* An edit in the function itself is worth naming from this part of its change. */
#define LEAST_OWN_PART 0.2
/* So is one in a caller from this. */
#define LEAST_CALL_PART 0.75
/* Where the other run lacks the function, so must nearly all of it be: else the function was simply not called. */
#define LEAST_ONE_SIDED_PART 0.9
/* Without instructions, an edit so many lines away may be what the samples belong to. */
#define MAX_EDIT_DISTANCE 5

typedef struct
{
  PfoLineCause *cause;
  const PfoLineTest *test;
  const PfoMatching *matching;
  guint runs[2];
  PfoLinePlace *places; /* scratch, by run */
} Search;

/* Its kind is PFO_EDIT_LEAD_NONE where the line was not edited. */
static PfoEditedLine
describe (const Search *search, const PfoLineCosts *costs, const PfoLineRow *row, PfoEditLead kind)
{
  pfo_line_matching_locate (costs->lines, row->id, search->places);

  PfoEdit edit = pfo_line_get_edit (&search->places[search->runs[0]], &search->places[search->runs[1]]);
  guint run = search->runs[edit != PFO_EDIT_REMOVED];

  return (PfoEditedLine){ edit > PFO_EDIT_SAME ? kind : PFO_EDIT_LEAD_NONE, row->group, run, search->places[run],
                          edit };
}

/* 0 unless the change has the function's verdict, and is not far larger. */
static double
get_part (const PfoLineCause *cause, const PfoChange *change)
{
  double part = change->delta / cause->whole.delta;

  return change->verdict == cause->whole.verdict && part > 0 && part <= PFO_CAUSE_MOST_PART ? part : 0;
}

/* By bucket and repeat, with each instruction's cost given to the line of the one before it. */
static double *
sum_shifted (const Search *search, const PfoLineCosts *costs, guint side)
{
  const PfoScopeRun *run = &search->matching->scope->runs[search->runs[side]];
  double *sums = g_new0 (double, (gsize) costs->rows->len * run->n_repeats + 1);

  for (guint r = 0, repeat = run->first_repeat; r < run->n_repeats; r++, repeat++)
    {
      const PfoScopeRepeat *data = &search->matching->scope->repeats[repeat];

      for (guint i = 1; i < data->profile->instructions->len; i++)
        {
          const PfoInstruction *sampled = &g_array_index (data->profile->instructions, PfoInstruction, i);
          const PfoInstruction *slow = sampled - 1;
          guint32 group = search->matching->group_of[repeat][sampled->function];

          if (!(sampled->share > 0) || group != search->cause->group || slow->function != sampled->function)
            continue;

          guint32 bucket = pfo_line_costs_find (
              costs, group, pfo_line_matching_identify (costs->lines, group, data->run, slow->file, slow->line));

          if (bucket != PFO_NONE)
            sums[(gsize) bucket * run->n_repeats + r] +=
                sampled->share / 100 * pfo_basis_total (data, search->test->pair.basis);
        }
    }
  return sums;
}

/* A sample is taken when an instruction ends, and so bears the address of the next. */
static void
follow_skid (const Search *search, const PfoLineCosts *costs)
{
  const PfoScope *scope = search->matching->scope;
  PfoLineCause *cause = search->cause, found = *cause;
  double best = 0;

  for (guint side = 0; side < 2; side++)
    if (pfo_scope_first_repeat (scope, search->runs[side])->profile->instructions->len == 0)
      return;

  g_autofree double *before = sum_shifted (search, costs, 0);
  g_autofree double *after = sum_shifted (search, costs, 1);

  for (guint32 bucket = 0; bucket < costs->rows->len; bucket++)
    {
      PfoEditedLine line = describe (search, costs, pfo_line_costs_row (costs, bucket), PFO_EDIT_LEAD_OWN);

      if (line.kind == PFO_EDIT_LEAD_NONE)
        continue;

      PfoChange change = pfo_pair_compare_figures (&search->test->pair,
                                                   before + (gsize) bucket * scope->runs[search->runs[0]].n_repeats,
                                                   after + (gsize) bucket * scope->runs[search->runs[1]].n_repeats);

      if (get_part (cause, &change) < fmax (best, PFO_CAUSE_LEAST_PART))
        continue;
      best = get_part (cause, &change);
      found.id = pfo_line_costs_row (costs, bucket)->id;
      found.run = line.run;
      found.place = line.place;
      found.edit = line.edit;
      /* Not every sample has moved on, so this is an estimate, and the function's own change bounds it. */
      found.change = best > 1 ? cause->whole : change;
    }
  if (pfo_line_id_equal (found.id, cause->id))
    return;
  found.kind = PFO_CAUSE_LINE;
  found.sampled = cause->place;
  *cause = found;
}

/* Whether the instruction leads to `name`, or to a word of it: a call of pow ends up in __ieee754_pow_fma. */
static gboolean
leads_to (const PfoInstruction *instruction, const char *name)
{
  const char *start = instruction->text != NULL ? strchr (instruction->text, '<') : NULL;
  g_autofree char *target = start != NULL ? g_strndup (start + 1, strcspn (start + 1, "@(<>")) : NULL;
  const char *found = target != NULL && *target != '\0' ? strstr (name, target) : NULL;

  return found != NULL && start[1 + strlen (target)] != '<' && (found == name || found[-1] == '_')
         && strchr ("_@.(", found[strlen (target)]) != NULL;
}

/* Without frame pointers, the stacks lack the very caller. Its instructions still name what it calls. */
static void
follow_names (const Search *search, const PfoLineCosts *stacks)
{
  PfoLineCause *cause = search->cause;
  guint run = search->runs[cause->whole.delta > 0], repeat = search->matching->scope->runs[run].first_repeat;
  const GArray *instructions = search->matching->scope->repeats[repeat].profile->instructions;

  for (guint i = 0; i < instructions->len && cause->behind.kind == PFO_EDIT_LEAD_NONE; i++)
    {
      const PfoInstruction *code = &g_array_index (instructions, PfoInstruction, i);
      PfoLineRow row = { search->matching->group_of[repeat][code->function] };

      if (row.group == cause->group || !leads_to (code, search->matching->groups[cause->group].name))
        continue;
      row.id = pfo_line_matching_identify (stacks->lines, row.group, run, code->file, code->line);
      if (pfo_line_costs_find (stacks, row.group, row.id) == PFO_NONE)
        cause->behind = describe (search, stacks, &row, PFO_EDIT_LEAD_NAME);
    }
}

/* All that happens lies under main(), so a call that was only altered is blamed only for what it calls itself. */
static gboolean
stands_between (const PfoLineCause *cause, const PfoEditedLine *deeper)
{
  return cause->behind.kind == PFO_EDIT_LEAD_CALL && cause->behind.edit == PFO_EDIT_CHANGED
         && deeper->edit == PFO_EDIT_SAME && deeper->group != cause->group && deeper->group != cause->behind.group
         && !pfo_source_path_is_system (deeper->place.source->file);
}

/* The edited line under which the function's cost changed: its own best, or else the innermost caller's. Rows are
 * made from the root of the stacks on, so the innermost is the last. */
static void
follow_stacks (const Search *search)
{
  PfoLineCause *cause = search->cause;
  g_autoptr (PfoLineCosts) costs = pfo_line_costs_new (
      search->matching, &(PfoLineOptions){ search->runs[0], search->runs[1], .sampled_in = cause->group + 1 }, NULL,
      NULL);
  double best_own = 0, least_own = cause->is_one_sided ? LEAST_ONE_SIDED_PART : LEAST_OWN_PART;

  for (guint32 bucket = 0; bucket < costs->rows->len; bucket++)
    {
      gboolean is_own = pfo_line_costs_row (costs, bucket)->group == cause->group;
      PfoEditedLine line =
          describe (search, costs, pfo_line_costs_row (costs, bucket), is_own ? PFO_EDIT_LEAD_OWN : PFO_EDIT_LEAD_CALL);
      PfoChange change = pfo_line_test_compare_totals (search->test, costs, bucket);
      double part = best_own > 0 && !is_own ? 0 : get_part (cause, &change);

      if (part >= PFO_CAUSE_LEAST_PART && stands_between (cause, &line))
        cause->behind = (PfoEditedLine){ 0 };
      if (line.kind == PFO_EDIT_LEAD_NONE || part < (is_own ? fmax (best_own, least_own) : LEAST_CALL_PART))
        continue;
      best_own = is_own ? part : 0;
      cause->behind = line;
      cause->behind.delta = change.delta;
    }
  follow_names (search, costs);
}

static void
look_nearby (const Search *search, const PfoLineCosts *costs)
{
  PfoLineCause *cause = search->cause;

  for (guint step = 1; step <= 2 * MAX_EDIT_DISTANCE && cause->behind.kind == PFO_EDIT_LEAD_NONE; step++)
    {
      gint64 line = (gint64) cause->place.line + (step % 2 != 0 ? -(gint64) (step + 1) / 2 : step / 2);

      if (line < 1 || line > cause->place.source->text->n_lines)
        continue;

      /* One without a row may be a comment, or another function's. */
      guint32 bucket = pfo_line_costs_find (
          costs, cause->group, pfo_line_matching_identify_in (costs->lines, cause->id.track, cause->run, (guint) line));

      if (bucket != PFO_NONE)
        cause->behind = describe (search, costs, pfo_line_costs_row (costs, bucket), PFO_EDIT_LEAD_NEARBY);
    }
}

void
pfo_line_cause_find_edit (PfoLineCause *cause, const PfoLineTest *test, const PfoLineCosts *costs)
{
  g_autofree PfoLinePlace *places = g_new (PfoLinePlace, costs->matching->scope->n_runs);
  Search search = { cause, test, costs->matching, { test->lines[0]->run, test->lines[1]->run }, places };
  gboolean has_changed = fabs (cause->whole.delta) > 0 && cause->whole.verdict != PFO_VERDICT_WITHIN_NOISE
                         && cause->whole.verdict != PFO_VERDICT_WITH_RUN;

  if (!has_changed || costs->loops != NULL)
    return;
  if (cause->kind != PFO_CAUSE_NONE && !cause->is_one_sided)
    follow_skid (&search, costs);
  if (cause->kind == PFO_CAUSE_LINE && cause->edit > PFO_EDIT_SAME && !cause->is_one_sided)
    return;
  follow_stacks (&search);
  if (cause->kind == PFO_CAUSE_LINE && cause->edit == PFO_EDIT_SAME)
    look_nearby (&search, costs);
}

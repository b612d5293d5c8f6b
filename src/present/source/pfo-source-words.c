#include "present/source/pfo-source-words.h"

#include <glib/gi18n.h>

#include "present/charts/pfo-cost-charts.h"
#include "present/costs/pfo-cost-table.h"
#include "present/source/pfo-line-table.h"
#include "present/table/pfo-cell.h"
#include "present/views/pfo-views.h"

#define MAX_FILE_WARNINGS 3
#define NOTABLE_ASSUMED_SHARE 1
/* It rounds to 100%. */
#define WHOLE_PART 0.995

char *
pfo_source_dup_problem (const PfoSourceFile *source, const char *run)
{
  const char *name = pfo_base_name (source->file);

  if (source->problem != NULL && source->text == NULL)
    return g_strdup_printf ("%s: %s", run, source->problem);
  switch (source->state)
    {
    case PFO_SOURCE_MISSING:
      return g_strdup_printf (_ ("%s is not on this machine. Add the folder that holds it (--source-folder)."),
                              source->file);
    case PFO_SOURCE_AMBIGUOUS:
      return g_strdup_printf (_ ("Several files in the source folders may be the %1$s of %2$s. Choose one, or a "
                                 "narrower folder."),
                              name, run);
    case PFO_SOURCE_OTHER:
      return g_strdup_printf (_ ("%1$s has changed since %2$s was built, so its text is not shown for that run. Name "
                                 "the git revision (--revision), or add a folder with a copy (--source-folder)."),
                              name, run);
    case PFO_SOURCE_MISMATCHED:
      return g_strdup_printf (_ ("The chosen %1$s is not the text that %2$s was built from, so costs may stand on the "
                                 "wrong lines."),
                              name, run);
    case PFO_SOURCE_NEWER:
      return g_strdup_printf (_ ("%1$s is newer than the build of %2$s, and may not be the text that was compiled. If "
                                 "it was edited, name the git revision (--revision)."),
                              name, run);
    case PFO_SOURCE_GUESSED:
      return g_strdup_printf (_ ("%1$s has changed since %2$s was built, so it is taken from the git commit of that "
                                 "time, %3$s. Edits that were not committed are missing."),
                              name, run, source->revision != NULL ? source->revision : "?");
    default:
      return NULL;
    }
}

char *
pfo_source_dup_provenance (const PfoSourceFile *source)
{
  static const char *const words[PFO_SOURCE_N_STATES] = {
    [PFO_SOURCE_MISSING] = N_ ("not found"),
    [PFO_SOURCE_AMBIGUOUS] = N_ ("several candidates"),
    [PFO_SOURCE_OTHER] = N_ ("changed since the build"),
    [PFO_SOURCE_MISMATCHED] = N_ ("does not fit the build"),
    [PFO_SOURCE_NEWER] = N_ ("newer than the build"),
    [PFO_SOURCE_GUESSED] = N_ ("chosen by the time of the build"),
    [PFO_SOURCE_UNCHECKED] = N_ ("not checked against the build"),
    [PFO_SOURCE_CHOSEN] = N_ ("chosen by hand"),
    [PFO_SOURCE_OLDER] = N_ ("not modified after the build"),
    [PFO_SOURCE_REPORTED] = N_ ("from the report"),
    [PFO_SOURCE_VERIFIED] = N_ ("checksum matches the build"),
  };

  /* Translators: a git commit, and words such as "checksum matches the build". */
  return source->revision != NULL
             ? g_strdup_printf (_ ("commit %1$s, %2$s"), source->revision, _ (words[source->state]))
             : g_strdup (_ (words[source->state]));
}

gboolean
pfo_group_is_of_program (const PfoMatching *matching, guint32 group)
{
  const PfoMember *member = pfo_matching_member (matching, group, 0);
  PfoId module = pfo_member_function (matching, member)->module;

  return module != PFO_NONE
         && (pfo_run_module (matching->scope->repeats[member->repeat].data, module)->flags & PFO_MODULE_EXECUTABLE);
}

/* In percent of `run`. A library's lines that have the same numbers are left out. */
static double
sum_assumed (const PfoLineCosts *costs, guint run)
{
  const PfoScope *scope = costs->matching->scope;
  g_autofree PfoLinePlace *places = g_new (PfoLinePlace, scope->n_runs);
  g_autofree double *shares = pfo_buckets_mean (costs->buckets, run, PFO_ROLE_SHARE);
  double sum = 0;

  for (guint32 bucket = 0; shares != NULL && bucket < costs->rows->len; bucket++)
    {
      const PfoLineRow *row = pfo_line_costs_row (costs, bucket);

      pfo_line_matching_locate (costs->lines, row->id, places);
      if (pfo_line_pairing_is_assumed (places[scope->baseline].source, places[run].source)
          && (places[scope->baseline].line != places[run].line
              || pfo_group_is_of_program (costs->matching, row->group)))
        sum += fmax (shares[bucket], 0);
    }
  return sum;
}

void
pfo_view_describe_sources (PfoViewBuilder *builder, const PfoLineCosts *costs, guint focus)
{
  const PfoScope *scope = builder->scope;
  guint n_doubts = 0;

  for (guint run = 0; run < scope->n_runs; run++)
    {
      g_autoptr (GPtrArray) sources = pfo_line_matching_list_sources (costs->lines, run);

      for (guint i = 0; i < sources->len; i++)
        {
          const PfoSourceFile *source = sources->pdata[i];
          /* The sources of libraries are mostly missing, and no one expects them. */
          gboolean is_plain = source->state == PFO_SOURCE_MISSING && scope->runs[run].revision == NULL;
          g_autofree char *problem = !is_plain ? pfo_source_dup_problem (source, scope->runs[run].name) : NULL;

          if (problem != NULL && (source->state != PFO_SOURCE_MISSING || source->problem != NULL)
              && !g_ptr_array_find_with_equal_func (builder->view->warnings, problem, g_str_equal, NULL)
              && n_doubts++ < MAX_FILE_WARNINGS)
            pfo_view_add_warning (builder->view, "%s", problem);
        }
    }
  if (n_doubts > MAX_FILE_WARNINGS)
    pfo_view_add_warning (builder->view,
                          ngettext ("The text of %u more file is missing or in doubt.",
                                    "The texts of %u more files are missing or in doubt.",
                                    n_doubts - MAX_FILE_WARNINGS),
                          n_doubts - MAX_FILE_WARNINGS);
  if (sum_assumed (costs, focus) >= NOTABLE_ASSUMED_SHARE)
    pfo_view_note_assumed_lines (builder->view);
}

void
pfo_view_note_assumed_lines (PfoView *view)
{
  pfo_view_add_note (view, _ ("Where a text is unknown, lines are paired by their place in their function, which holds "
                              "only if that function was not edited."));
}

static PfoFigure
format_size (const PfoScope *scope, double change, PfoBasis basis)
{
  return pfo_format_with (fabs (change), pfo_basis_get_change_unit (basis), .step = scope->time_step, .is_brief = TRUE);
}

char *
pfo_line_dup_subject (const PfoSourceFile *source, guint line, gboolean is_loop)
{
  return g_strdup_printf (is_loop ? _ ("The loop at line %1$u of %2$s") : _ ("Line %1$u of %2$s"), line,
                          pfo_base_name (source->file));
}

/* A part can be larger than the whole, where other lines went the other way. */
static char *
dup_part (double part, double whole)
{
  /* Translators: each fills the "…" of "Line 43 of app.c adds 66 ms, … the change in blend". */
  return part / whole >= WHOLE_PART ? g_strdup (_ ("all of")) : g_strdup_printf (_ ("%.0f%% of"), part / whole * 100);
}

/* "Line 43 of app.c adds 66 ms" and its like, as whole sentences without a full stop. */
static char *
dup_culprit (const PfoScope *scope, const PfoLineCause *cause, const char *function, PfoBasis basis)
{
  PfoFigure size = format_size (scope, cause->change.delta, basis);
  g_autofree char *subject = pfo_line_dup_subject (cause->place.source, cause->place.line, cause->is_loop);
  g_autofree char *part = dup_part (cause->change.delta, cause->whole.delta);

  /* Translators: "Line 43 of app.c", a cost, words such as "97% of", a function. */
  return g_strdup_printf (cause->edit == PFO_EDIT_REMOVED
                              ? _ ("%1$s was removed, which saves %2$s, %3$s the change in %4$s")
                          : cause->change.delta > 0 ? _ ("%1$s adds %2$s, %3$s the change in %4$s")
                                                    : _ ("%1$s saves %2$s, %3$s the change in %4$s"),
                          subject, size.text, part, function);
}

char *
pfo_line_cause_dup_headline (const PfoMatching *matching, const PfoLineCause *cause, guint before, guint after,
                             PfoBasis basis)
{
  const PfoScope *scope = matching->scope;
  const char *old = scope->runs[before].name, *new = scope->runs[after].name;
  g_autofree char *name = pfo_name_dup_short (matching->groups[cause->group].name);
  PfoFigure size = format_size (scope, cause->whole.delta, basis);
  gboolean is_more = cause->whole.delta > 0;

  if (cause->whole.verdict == PFO_VERDICT_WITHIN_NOISE)
    /* Translators: a function and two runs. */
    return g_strdup_printf (_ ("The change in %1$s from %2$s to %3$s is within noise"), name, old, new);
  if (cause->whole.verdict == PFO_VERDICT_WITH_RUN)
    return g_strdup_printf (_ ("From %2$s to %3$s, %1$s moved with the run, and does not stand out"), name, old, new);
  if (!(fabs (cause->whole.delta) > 0))
    return g_strdup_printf (_ ("%1$s costs the same in %2$s and %3$s"), name, old, new);
  if (cause->is_one_sided)
    /* Translators: a function, its cost, the run that has it, the run that does not. */
    return g_strdup_printf (_ ("%1$s takes %2$s in %3$s, and is not seen in %4$s"), name, size.text,
                            is_more ? new : old, is_more ? old : new);
  if (cause->kind == PFO_CAUSE_LINE && cause->behind.kind < PFO_EDIT_LEAD_CALL)
    return dup_culprit (scope, cause, name, basis);
  if (cause->kind == PFO_CAUSE_NONE || cause->behind.kind != PFO_EDIT_LEAD_NONE)
    /* Translators: a function, a cost, two runs. */
    return g_strdup_printf (is_more ? _ ("%1$s takes %2$s more in %3$s than in %4$s")
                                    : _ ("%1$s takes %2$s less in %3$s than in %4$s"),
                            name, size.text, new, old);
  return g_strdup_printf (is_more ? _ ("%1$s takes %2$s more in %3$s than in %4$s; no single line explains it")
                                  : _ ("%1$s takes %2$s less in %3$s than in %4$s; no single line explains it"),
                          name, size.text, new, old);
}

char *
pfo_line_cause_dup_gist (const PfoMatching *matching, const PfoLineCause *cause)
{
  g_autofree char *name = pfo_name_dup_short (matching->groups[cause->group].name);
  const PfoLinePlace *call = &cause->behind.place;

  if (cause->behind.kind >= PFO_EDIT_LEAD_CALL)
    return g_strdup_printf (cause->behind.kind == PFO_EDIT_LEAD_CALL
                                ? _ ("Line %1$u of %2$s is behind the change in %3$s")
                                : _ ("Line %1$u of %2$s is probably behind the change in %3$s"),
                            call->line, pfo_base_name (call->source->file), name);
  if (cause->is_one_sided && cause->behind.kind == PFO_EDIT_LEAD_NONE)
    return g_strdup_printf (_ ("%s is seen in only one of the two runs"), name);
  if (cause->kind != PFO_CAUSE_LINE)
    return g_strdup_printf (_ ("No single line explains the change in %s"), name);
  return g_strdup_printf (cause->change.delta / cause->whole.delta >= WHOLE_PART
                              ? _ ("Line %1$u of %2$s holds all of the change in %3$s")
                              : _ ("Line %1$u of %2$s holds most of the change in %3$s"),
                          cause->place.line, pfo_base_name (cause->place.source->file), name);
}

static char *
dup_edit_behind (const PfoMatching *matching, const PfoLineCause *cause, PfoBasis basis)
{
  static const char *const own[] = {
    /* Translators: a line and its file, a cost, words such as "97% of", a function. */
    [PFO_EDIT_CHANGED] = N_ ("Line %1$u of %2$s was edited, and accounts for %3$s, %4$s the change in %5$s."),
    [PFO_EDIT_ADDED] = N_ ("Line %1$u of %2$s is new, and accounts for %3$s, %4$s the change in %5$s."),
    [PFO_EDIT_REMOVED] = N_ ("Line %1$u of %2$s was removed, which accounts for %3$s, %4$s the change in %5$s."),
  };
  static const char *const calls[] = {
    [PFO_EDIT_CHANGED] = N_ ("Line %1$u of %2$s was edited, and its calls account for %3$s, %4$s the change in %5$s."),
    [PFO_EDIT_ADDED] = N_ ("Line %1$u of %2$s is new, and its calls account for %3$s, %4$s the change in %5$s."),
    [PFO_EDIT_REMOVED] = N_ ("Line %1$u of %2$s was removed, and its calls account for %3$s, %4$s the change in %5$s."),
  };
  static const char *const names[] = {
    [PFO_EDIT_CHANGED] =
        N_ ("Line %1$u of %2$s was edited and calls it, so it is the likely cause, though no stack shows that call."),
    [PFO_EDIT_ADDED] =
        N_ ("Line %1$u of %2$s is new and calls it, so it is the likely cause, though no stack shows that call."),
    [PFO_EDIT_REMOVED] =
        N_ ("Line %1$u of %2$s called it and was removed, so it is the likely cause, though no stack shows that call."),
  };
  const PfoEditedLine *edit = &cause->behind;
  g_autofree char *name = pfo_name_dup_short (matching->groups[cause->group].name);
  g_autofree char *part = dup_part (edit->delta, cause->whole.delta);

  if (edit->kind == PFO_EDIT_LEAD_NAME)
    return g_strdup_printf (_ (names[edit->edit]), edit->place.line, pfo_base_name (edit->place.source->file));
  return g_strdup_printf (_ ((edit->kind == PFO_EDIT_LEAD_CALL ? calls : own)[edit->edit]), edit->place.line,
                          pfo_base_name (edit->place.source->file),
                          format_size (matching->scope, edit->delta, basis).text, part, name);
}

char *
pfo_line_cause_dup_explanation (const PfoMatching *matching, const PfoLineCause *cause, PfoBasis basis)
{
  if (cause->sampled.line > 0)
    return g_strdup_printf (
        _ ("Its cost shows on line %1$u of %2$s, because a sample falls on the instruction after a slow one."),
        cause->sampled.line, pfo_base_name (cause->sampled.source->file));
  if (cause->behind.kind == PFO_EDIT_LEAD_NEARBY)
    return g_strdup_printf (_ ("That line was not edited, but line %u was."), cause->behind.place.line);
  return cause->behind.kind != PFO_EDIT_LEAD_NONE ? dup_edit_behind (matching, cause, basis) : NULL;
}

static void
say_line (const PfoFindings *findings, PfoFinding *finding, const PfoLineCause *cause)
{
  g_autofree char *sentence = dup_culprit (
      findings->scope, cause, pfo_findings_get_name (findings, PFO_BY_FUNCTION, cause->group), findings->basis);

  /* Translators: makes a sentence of a headline. */
  pfo_finding_say (finding, C_ ("sentence", "%s."), sentence);
  if (!pfo_source_file_is_trusted (cause->place.source))
    return;
  if (cause->edit == PFO_EDIT_ADDED)
    pfo_finding_say (finding, "%s", _ ("That line is new."));
  else if (cause->edit == PFO_EDIT_CHANGED)
    pfo_finding_say (finding, "%s", _ ("That line was edited."));
  else if (cause->edit == PFO_EDIT_SAME && cause->behind.kind != PFO_EDIT_LEAD_NEARBY)
    pfo_finding_say (finding, "%s", _ ("That line was not edited."));
}

/* `place` is in `run`, and may be NULL. */
static void
link_source (const PfoFindings *findings, PfoFinding *finding, guint32 group, guint run, const PfoLinePlace *place)
{
  pfo_finding_link (findings, finding, &pfo_source_view, PFO_BY_FUNCTION, group);
  pfo_request_set (&finding->link->run, findings->scope->runs[finding->run].name);
  if (place == NULL)
    return;

  PfoRowKey key = pfo_line_get_key (findings->matching, group, run, place);

  g_free (finding->link->selection);
  finding->link->selection = pfo_row_key_to_string (&key);
  if (run != finding->run)
    return;
  finding->file = place->source->file;
  finding->line = place->line;
}

PfoNamedLine
pfo_finding_name_line (const PfoFindings *findings, PfoFinding *finding, guint32 group, gboolean is_foreign)
{
  PfoLineCause cause =
      pfo_line_find_cause (findings->matching, group, findings->scope->baseline, finding->run, findings->basis);
  gboolean is_call = cause.behind.kind >= PFO_EDIT_LEAD_CALL;
  gboolean has_line = cause.kind == PFO_CAUSE_LINE && !cause.is_one_sided && !is_call;

  if (is_foreign && !is_call)
    return PFO_NAMED_NO_LINE;

  g_autofree char *explanation = pfo_line_cause_dup_explanation (findings->matching, &cause, findings->basis);

  if (has_line)
    say_line (findings, finding, &cause);
  if (explanation != NULL)
    pfo_finding_say (finding, "%s", explanation);
  if (cause.behind.kind >= PFO_EDIT_LEAD_OWN)
    link_source (findings, finding, cause.behind.group, cause.behind.run, &cause.behind.place);
  else if (has_line)
    link_source (findings, finding, group, cause.run, &cause.place);
  else if (cause.kind != PFO_CAUSE_NONE && cause.place.source->text != NULL)
    link_source (findings, finding, group, finding->run, NULL);
  if (is_call)
    return PFO_NAMED_CALL;
  if (explanation != NULL || (has_line && cause.edit > PFO_EDIT_SAME))
    return PFO_NAMED_EDIT;
  return has_line ? PFO_NAMED_LINE : PFO_NAMED_NO_LINE;
}

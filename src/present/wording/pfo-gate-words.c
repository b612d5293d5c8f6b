#include "present/wording/pfo-gate-words.h"

#include <glib/gi18n.h>

#include "analysis/pfo-activity.h"
#include "present/pfo-view-builder.h"
#include "present/wording/pfo-format.h"
#include "present/wording/pfo-results.h"
#include "record/pfo-record.h"

/* Without a gate, noise that could hide more than this many percent leaves the question open. */
#define USUAL_THRESHOLD 3

/* Wall and CPU time disagree from this many points apart, and this part of the larger change. */
#define LEAST_GAP 3
#define LEAST_GAP_PART 0.5

/* A run that keeps more threads than this busy is parallel. */
#define ONE_THREAD 1.1

#define brief_percent(percent) (pfo_format_brief ((percent), PFO_UNIT_PERCENT).text)
#define signed_percent(percent) (pfo_format_signed ((percent), PFO_UNIT_PERCENT).text)

/* As the user gave it: "3%", "2.5%". */
static PfoFigure
format_limit (double threshold)
{
  PfoFigure figure;

  /* Translators: a percentage. */
  g_snprintf (figure.text, sizeof figure.text, _ ("%g%%"), threshold);
  return figure;
}

G_GNUC_PRINTF (2, 3)
static void
say (GString *text, const char *format, ...)
{
  va_list arguments;

  if (text->len > 0)
    g_string_append_c (text, ' ');
  va_start (arguments, format);
  g_string_append_vprintf (text, format, arguments);
  va_end (arguments);
}

char *
pfo_describe_failure (const PfoScope *scope, guint run)
{
  for (guint i = 0; i < scope->runs[run].n_repeats; i++)
    {
      const PfoExecution *execution = &pfo_scope_first_repeat (scope, run)[i].data->execution;

      if (execution->signal != 0)
        return g_strdup_printf (_ ("signal %1$u, %2$s"), execution->signal,
                                g_strsignal ((int) MIN (execution->signal, G_MAXUINT8)));
      if (execution->exit_status != 0)
        return g_strdup_printf (_ ("exit status %u"), execution->exit_status);
    }
  return NULL;
}

char *
pfo_gate_dup_headline (const PfoGate *gate, const PfoMatching *matching)
{
  const PfoScope *scope = matching->scope;
  const char *run = scope->runs[gate->run].name, *baseline = scope->runs[scope->baseline].name;
  g_autofree char *result =
      gate->by_rows ? pfo_result_of_rows (gate, matching) : pfo_result_of_whole (scope, gate->run, gate->basis);

  if (gate->result == PFO_GATE_FAIL)
    /* Translators: the gate's answer, and a sentence such as "new is 20% slower than old". */
    return g_strdup_printf (_ ("Fail: %s"), result);
  if (gate->result == PFO_GATE_INCONCLUSIVE)
    return g_strdup_printf (_ ("Inconclusive: %1$s may or may not be %2$s slower than %3$s"), run,
                            format_limit (gate->threshold).text, baseline);
  if (gate->change.verdict == PFO_VERDICT_WITHIN_NOISE)
    return g_strdup_printf (_ ("Pass: %1$s is less than %2$s slower than %3$s, if at all"), run,
                            format_limit (gate->threshold).text, baseline);
  /* Translators: the gate's answer, and a sentence such as "new is 20% faster than old". */
  return g_strdup_printf (_ ("Pass: %s"), result);
}

static void
say_interval (GString *text, const PfoGate *gate, const PfoScope *scope)
{
  if (isnan (gate->low))
    say (text,
         ngettext ("%u round is too few for the paired test to bound the change.",
                   "%u rounds are too few for the paired test to bound the change.", gate->change.n_rounds),
         gate->change.n_rounds);
  else
    /* Translators: a measure such as "wall time", and two percentages. */
    say (text, _ ("The change in %1$s lies between %2$s and %3$s."),
         pfo_result_get_measure (scope, &gate->change, gate->basis), signed_percent (gate->low),
         signed_percent (gate->high));
}

static void
say_what_is_needed (GString *text, const PfoGate *gate)
{
  PfoFigure limit = format_limit (gate->threshold);

  if (isnan (gate->low))
    {
      say (text, "%s", _ ("The first bounds come in the fifth round. Add rounds with “record --append”."));
      return;
    }
  if (gate->repeats_needed == 0)
    {
      say (
          text,
          _ ("No practical number of rounds would decide on %s. Use a quieter machine, a longer run or a wider limit."),
          limit.text);
      return;
    }

  char number[G_ASCII_DTOSTR_BUF_SIZE];
  g_autoptr (GString) command = g_string_new (gate->change.n_rounds > 0 ? "record --append" : "record");
  guint n_more = gate->repeats_needed - MIN (gate->change.n_rounds, gate->repeats_needed);

  /* Nothing rules out a change of 0%, so --until refuses that. */
  if (gate->threshold == 0)
    g_string_append_printf (command, " --repeat %u", n_more);
  else
    g_string_append_printf (command, " --until %s", g_ascii_formatd (number, sizeof number, "%g", gate->threshold));
  if (gate->threshold > 0 && n_more > PFO_RECORD_DEFAULT_MAX_ROUNDS)
    g_string_append_printf (command, " --max-rounds %u", n_more);
  /* Translators: a percentage, a number, and a command. */
  say (text, _ ("To decide on %1$s, record about %2$u rounds in all, with “%3$s”."), limit.text, gate->repeats_needed,
       command->str);
}

static void
say_offset (GString *text, const PfoGate *gate)
{
  if (gate->offset_percent <= -PFO_NEGLIGIBLE_PERCENT)
    say (text, _ ("Against that, other functions together save %s of the run."), brief_percent (-gate->offset_percent));
}

static void
say_rows (GString *text, const PfoGate *gate, const PfoMatching *matching)
{
  g_autofree char *rows = NULL;

  if (gate->top_row == PFO_NONE || fabs (gate->rows_percent) < PFO_NEGLIGIBLE_PERCENT)
    return;
  rows = pfo_result_of_rows (gate, matching);
  /* Translators: a sentence such as "hash takes 5 ms more in new than in old". */
  say (text, _ ("Beyond noise, %s."), rows);
  say_offset (text, gate);
}

static void
explain_gate (GString *text, const PfoGate *gate, const PfoMatching *matching)
{
  PfoFigure limit = format_limit (gate->threshold);

  if (gate->by_rows)
    say (text, _ ("The functions that changed beyond noise add %1$s to the run, and the limit is %2$s."),
         brief_percent (gate->rows_percent + gate->offset_percent), limit.text);
  else if (gate->result != PFO_GATE_INCONCLUSIVE && gate->change.verdict != PFO_VERDICT_WITHIN_NOISE)
    say (text, _ ("The limit is a loss of %s."), limit.text);
  if (gate->change.verdict == PFO_VERDICT_UNTESTED)
    say (text, "%s", _ ("Without repeats this is untested."));
  else
    say_interval (text, gate, matching->scope);
  if (!gate->by_rows)
    say_rows (text, gate, matching);
}

static gboolean
disagree (const PfoChange *wall, const PfoChange *cost)
{
  double gap = fabs (wall->percent - cost->percent);

  /* A figure within noise says nothing that could be at odds. */
  if (cost->verdict == PFO_VERDICT_WITHIN_NOISE
      && (wall->verdict == PFO_VERDICT_WITHIN_NOISE
          || !(wall->percent / cost->percent * cost->delta < cost->low
               || wall->percent / cost->percent * cost->delta > cost->high)))
    return FALSE;
  return gap >= LEAST_GAP
         && (wall->verdict != cost->verdict
             || gap >= LEAST_GAP_PART * fmax (fabs (wall->percent), fabs (cost->percent)));
}

/* The seconds in which a thread was ready, and found no free processor. */
static double
get_preempted (const PfoScope *scope, guint run)
{
  PfoWaiting waiting;

  return pfo_activity_get_mean_waiting (scope, run, &waiting) ? waiting.preempted * waiting.seconds : 0;
}

static void
explain_clocks (GString *text, const PfoScope *scope, const PfoGate *gate)
{
  const PfoScopeRun *before = &scope->runs[scope->baseline], *after = &scope->runs[gate->run];
  const PfoChange *wall = &gate->change.elapsed, *cost = &gate->change.cost;

  if (isnan (wall->percent) || gate->basis == PFO_BASIS_SHARE || before->clock == PFO_CLOCK_WALL
      || !disagree (wall, cost))
    return;

  PfoFigure change = pfo_format_signed (cost->percent, PFO_UNIT_PERCENT);
  double idle = wall->delta - cost->delta;
  PfoFigure time = pfo_format_brief (fabs (idle), PFO_UNIT_SECONDS);

  if (gate->basis != PFO_BASIS_SECONDS || before->clock != PFO_CLOCK_CPU)
    /* Translators: a measure such as "cycles", and a percentage. */
    say (text, _ ("The table is in %1$s, which changed by %2$s and leaves out waiting."),
         pfo_result_get_measure (scope, NULL, gate->basis), change.text);
  else if (wall->verdict == PFO_VERDICT_WITHIN_NOISE && !(cost->percent < gate->low || cost->percent > gate->high))
    say (text, _ ("CPU time changed by %s, but wall time varies too much to show it."), change.text);
  else if (fmax (before->seconds / before->elapsed, after->seconds / after->elapsed) > ONE_THREAD)
    say (text, _ ("CPU time changed by %1$s, since %2$s keeps %3$s threads busy on average where %4$s keeps %5$s."),
         change.text, after->name, pfo_format (after->seconds / after->elapsed, PFO_UNIT_NUMBER).text, before->name,
         pfo_format (before->seconds / before->elapsed, PFO_UNIT_NUMBER).text);
  else if ((get_preempted (scope, gate->run) - get_preempted (scope, scope->baseline)) / idle > 0.5)
    say (text, _ ("CPU time changed by %1$s: the machine was busy, and %2$s waited %3$s longer for a free processor."),
         change.text, idle > 0 ? after->name : before->name, time.text);
  else
    say (text, _ ("CPU time changed by %1$s, since %2$s spends %3$s longer off the processor, asleep or waiting."),
         change.text, idle > 0 ? after->name : before->name, time.text);
}

char *
pfo_explain_result (const PfoMatching *matching, guint run, PfoBasis basis, const PfoGate *gate)
{
  const PfoScope *scope = matching->scope;
  const PfoGate judged = gate != NULL ? *gate : pfo_gate_check_run (matching, run, basis, USUAL_THRESHOLD);
  GString *text = g_string_new (NULL);

  if (judged.change.has_failed)
    {
      say (text, "%s", _ ("A program that ends early looks quick, so no change is tested. Fix it and record again."));
      return g_string_free (text, FALSE);
    }
  if (gate != NULL)
    explain_gate (text, gate, matching);
  else if (pfo_result_is_told_by_rows (&judged))
    {
      say_offset (text, &judged);
      say_interval (text, &judged, scope);
    }
  explain_clocks (text, scope, &judged);
  if (judged.result == PFO_GATE_INCONCLUSIVE && (gate != NULL || !pfo_result_is_told_by_rows (&judged)))
    say_what_is_needed (text, &judged);
  return g_string_free (text, text->len == 0);
}

char *
pfo_gate_dup_progress (const PfoGate *gate, const PfoMatching *matching)
{
  const PfoScope *scope = matching->scope;
  const char *run = scope->runs[gate->run].name, *baseline = scope->runs[scope->baseline].name;
  const char *measure = pfo_result_get_measure (scope, &gate->change, gate->basis);
  guint round = scope->runs[gate->run].n_repeats;
  double percent = pfo_run_change_get_main (&gate->change)->percent;

  if (isnan (gate->low))
    /* Translators: a number, two runs, a percentage, and a measure such as "wall time". */
    return g_strdup_printf (_ ("Round %1$u: %2$s against %3$s is at %4$s in %5$s, too early for bounds"), round, run,
                            baseline, signed_percent (percent), measure);
  return g_strdup_printf (_ ("Round %1$u: %2$s against %3$s is at %4$s in %5$s, between %6$s and %7$s"), round, run,
                          baseline, signed_percent (percent), measure, signed_percent (gate->low),
                          signed_percent (gate->high));
}

char *
pfo_gate_dup_conclusion (const PfoGate *gate, const PfoMatching *matching)
{
  g_autofree char *headline = pfo_gate_dup_headline (gate, matching);
  g_autofree char *explanation = pfo_explain_result (matching, gate->run, gate->basis, gate);

  /* Translators: a sentence without its full stop, and any further sentences. */
  return g_strdup_printf (_ ("%1$s. %2$s"), headline, explanation);
}

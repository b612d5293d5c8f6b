/* The output of `perf script`: a sample line, then its stack, the innermost frame first. */
#include "import/stacks/pfo-stacks.h"

#include <glib/gi18n.h>
#include <string.h>

#include "import/perf/pfo-perf-header.h"
#include "import/perf/pfo-perf-hybrid.h"
#include "import/pfo-lines-private.h"
#include "import/pfo-scan.h"
#include "import/pfo-sniff.h"
#include "import/stacks/pfo-script-deferred.h"
#include "import/stacks/pfo-script-line.h"
#include "import/stacks/pfo-script-plain.h"
#include "import/stacks/pfo-script-stack.h"
#include "model/pfo-limits.h"

typedef enum
{
  STATE_BETWEEN,  /* no sample is open */
  STATE_STACK,    /* frames may follow */
  STATE_SINGLE,   /* the sample line had its own address */
  STATE_SKIPPING, /* the rest of a damaged sample */
} State;

typedef enum
{
  PART_WHOLE,
  PART_KERNEL, /* a sample whose user frames were deferred */
  PART_USER,   /* those frames */
} Part;

typedef struct
{
  PfoRun *run;
  PfoLines *lines;
  PfoScriptStack *stack;
  PfoScriptDeferred *deferred;
  GHashTable *threads; /* tid to thread id */
  GString *loose;      /* the last line that was not understood: it is a sample line if a stack follows */
  GString *general;    /* room for pfo_script_generalise_frame() */
  PfoSkipped skipped;
  State state;

  /* The open sample. */
  PfoProfile *profile;
  PfoId thread;
  double weight;
  Part part;
  guint64 cookie; /* joins two parts */

  gboolean after_blank;
  gboolean double_spaced; /* a blank line follows every line, so it ends nothing */
  gboolean anchored;      /* sample lines have a time or an event */
  gboolean single_lines;  /* the last sample had no stack */
  gboolean is_plain;      /* the last line had perf's default fields, and no stack */
  guint64 n_samples, n_without_frames;
  double lost;
} Script;

static int
sniff (const PfoHead *head)
{
  guint samples = 0, frames = 0, others = 0;
  gboolean open = FALSE;

  for (guint i = 0; i < MIN (head->n_lines, 2000); i++)
    {
      const PfoLine *line = &head->lines[i];
      PfoScriptSample sample;
      gboolean is_frame = pfo_script_is_stack_line (line->text, line->length);

      if (line->text[0] == '#')
        continue;
      if (is_frame)
        {
          samples += open;
          frames++;
          open = FALSE;
        }
      else if (pfo_script_parse_sample (line->text, line->length, &sample) && sample.record == NULL
               && pfo_skip_blanks (line->text)[strcspn (pfo_skip_blanks (line->text), "% ")] != '%')
        {
          open = sample.has_time || (sample.event.length > 0 && sample.tid >= 0);
          if (sample.frame.length > 0)
            *(open ? &samples : &frames) += 1;
          else if (sample.has_time && sample.tid >= 0)
            frames++;
        }
      else
        {
          others += sample.record == NULL;
          open = FALSE;
        }
    }
  if (samples > 0 && samples + frames >= others / 8)
    return PFO_SCORE_STRONG + 5;
  return frames > 1 && frames >= others ? PFO_SCORE_LIKELY - 5 : PFO_SCORE_NONE;
}

static gboolean
span_is (PfoSpan span, const char *text)
{
  if (text == NULL || span.length == 0)
    return text == NULL && span.length == 0;
  return strncmp (text, span.text, span.length) == 0 && text[span.length] == '\0';
}

/* A thread keeps the last name that it had, since exec() and pthread_setname_np() change it. */
static PfoId
find_thread (Script *script, const PfoScriptSample *sample)
{
  PfoThread thread = { .pid = sample->pid, .tid = sample->tid, .rank = -1 };
  gpointer found = NULL;
  gboolean known = g_hash_table_lookup_extended (script->threads, GINT_TO_POINTER (sample->tid), NULL, &found);
  PfoId id = GPOINTER_TO_UINT (found);

  if (sample->tid < 0 && sample->command.length == 0)
    return PFO_NONE;
  if (known && span_is (sample->command, pfo_run_thread (script->run, id)->name))
    return id;
  thread.name = pfo_run_intern (script->run, sample->command.text, (gssize) sample->command.length);
  if (known && sample->tid >= 0)
    pfo_run_thread (script->run, id)->name = thread.name;
  else
    id = pfo_run_ensure_thread (script->run, &thread);
  g_hash_table_insert (script->threads, GINT_TO_POINTER (sample->tid), GUINT_TO_POINTER (id));
  return id;
}

static void
add_sample (Script *script)
{
  gboolean is_empty = pfo_script_stack_get_depth (script->stack) == 0;
  PfoSample sample = { PFO_NONE, script->thread, script->weight };

  script->n_samples++;
  script->profile->n_samples++;
  script->n_without_frames += is_empty && script->part == PART_WHOLE;
  if (!is_empty || script->part == PART_WHOLE)
    sample.node = pfo_script_stack_take (script->stack);
  if (script->part == PART_WHOLE)
    pfo_profile_add_weight (script->profile, sample.node, sample.thread, sample.weight);
  else
    pfo_script_deferred_add (script->deferred, script->cookie, script->profile, &sample);
}

static void
close_sample (Script *script)
{
  if (script->state == STATE_STACK && script->part == PART_USER)
    {
      if (pfo_script_stack_get_depth (script->stack) > 0)
        pfo_script_deferred_complete (script->deferred, script->cookie, pfo_script_stack_take (script->stack));
    }
  else if (script->state == STATE_STACK || script->state == STATE_SINGLE)
    add_sample (script);
  script->state = STATE_BETWEEN;
  script->part = PART_WHOLE;
}

static void
drop_sample (Script *script)
{
  if (script->state != STATE_SKIPPING)
    pfo_skipped_add (&script->skipped, script->lines);
  pfo_script_stack_clear (script->stack);
  script->state = STATE_SKIPPING;
}

static gboolean
push_text (Script *script, PfoScriptKind kind, const char *text, gsize length)
{
  guint32 id;

  if (pfo_script_stack_recall (script->stack, text, length, &id) != kind
      && !pfo_script_stack_learn (script->stack, kind, text, length, &id))
    return FALSE;
  pfo_script_stack_push (script->stack, id);
  return TRUE;
}

/* Without a stack, the address tells nothing. Leaving it out makes one line to look up for each function, and those
 * stay in the processor's cache. */
static gboolean
push_lone_frame (Script *script, PfoSpan frame)
{
  pfo_script_generalise_frame (frame.text, frame.length, script->general);
  return push_text (script, PFO_SCRIPT_FRAME, script->general->str, script->general->len);
}

static gboolean
open_sample (Script *script, const PfoScriptSample *sample, GError **error)
{
  close_sample (script);
  g_string_truncate (script->loose, 0);
  if (script->profile == NULL || !span_is (sample->event, script->profile->event))
    {
      g_autofree char *event = g_strndup (sample->event.text, sample->event.length);

      script->profile = pfo_run_ensure_profile (script->run, event);
      if (!pfo_check_event_count (script->run->profiles->len, error))
        return FALSE;
    }
  if (isnan (script->profile->n_samples))
    {
      script->profile->n_samples = 0;
      if (isnan (sample->period))
        script->profile->unit = pfo_run_intern (script->run, PFO_UNIT_OF_SAMPLES, -1);
    }
  script->thread = find_thread (script, sample);
  script->weight = isnan (sample->period) ? 1 : sample->period;
  script->state = sample->frame.length > 0 ? STATE_SINGLE : STATE_STACK;
  script->single_lines = script->state == STATE_SINGLE;
  script->anchored |= sample->has_time || (sample->event.length > 0 && sample->tid >= 0);
  if (!pfo_stacks_is_weight (script->weight) || isnan (sample->period) != (script->profile->unit != NULL)
      || (script->state == STATE_SINGLE && !push_lone_frame (script, sample->frame)))
    drop_sample (script);
  return TRUE;
}

/* Makes sure that a sample is open to take a frame, or else skips the stack. */
static gboolean
prepare_for_frame (Script *script, GError **error)
{
  PfoScriptSample sample;
  g_autofree char *loose = NULL;

  if (script->state == STATE_SINGLE && !script->anchored)
    close_sample (script);
  else if (script->state == STATE_SINGLE)
    {
      /* What looked like the sample's address was its data address. */
      pfo_script_stack_clear (script->stack);
      script->state = STATE_STACK;
    }
  if (script->state == STATE_STACK && script->after_blank)
    {
      script->double_spaced |= pfo_script_stack_get_depth (script->stack) == 0 && script->part != PART_KERNEL;
      if (!script->double_spaced)
        close_sample (script);
    }
  if (script->state == STATE_SKIPPING && script->after_blank && !script->anchored)
    script->state = STATE_BETWEEN;
  if (script->state != STATE_BETWEEN)
    return TRUE;
  if (script->anchored)
    {
      drop_sample (script);
      return TRUE;
    }
  loose = g_strdup (script->loose->str);
  pfo_script_parse_sample (loose, script->loose->len, &sample);
  sample.frame.length = 0;
  return open_sample (script, &sample, error);
}

static gboolean
read_frame (Script *script, const PfoLine *line, PfoScriptKind known, guint32 id, GError **error)
{
  if (script->state != STATE_STACK || script->after_blank)
    {
      if (!prepare_for_frame (script, error))
        return FALSE;
      known = PFO_SCRIPT_NEW; /* ids do not outlast a sample */
    }
  if (script->state != STATE_STACK)
    return TRUE;
  if (known == PFO_SCRIPT_FRAME)
    pfo_script_stack_push (script->stack, id);
  else if (script->part == PART_WHOLE && pfo_script_parse_cookie (line->text, &script->cookie))
    script->part = PART_KERNEL;
  else if (!push_text (script, PFO_SCRIPT_FRAME, line->text, line->length))
    drop_sample (script);
  return pfo_stacks_check_depth (pfo_script_stack_get_depth (script->stack), error);
}

static void
open_deferred (Script *script, guint64 cookie)
{
  close_sample (script);
  script->state = STATE_STACK;
  script->part = PART_USER;
  script->cookie = cookie;
}

static void
read_record (Script *script, const char *record)
{
  guint64 lost;

  close_sample (script);
  if (pfo_scan_literal (&record, "PERF_RECORD_LOST lost ") && pfo_scan_u64 (&record, &lost))
    script->lost += (double) lost;
}

static void
read_other (Script *script, const PfoLine *line)
{
  gboolean in_sample = pfo_script_stack_get_depth (script->stack) > 0
                       && (!script->after_blank || script->double_spaced || script->state == STATE_SINGLE);

  /* Lines of source (`srccode`) begin with a bar. */
  if (line->text[0] == '|' || (in_sample && push_text (script, PFO_SCRIPT_SOURCE, line->text, line->length)))
    return;
  /* A notice on standard error does not end the stack that it lands in. */
  if (script->state == STATE_STACK && script->anchored && (!script->after_blank || script->double_spaced)
      && pfo_stacks_is_notice (line->text))
    return;
  if (script->state == STATE_STACK && in_sample && pfo_is_blank (line->text[0]) && strchr (line->text, ':') == NULL)
    drop_sample (script);
  else
    {
      /* Where each sample is one line, the next may be whole again. */
      if (script->single_lines && pfo_is_blank (line->text[0]))
        pfo_skipped_add (&script->skipped, script->lines);
      close_sample (script);
    }
  g_string_assign (script->loose, line->text);
}

static gboolean
read_line (Script *script, const PfoLine *line, GError **error)
{
  PfoScriptSample sample;
  PfoScriptKind known = PFO_SCRIPT_NEW;
  guint32 id = 0;
  guint64 cookie;

  if (script->state == STATE_STACK && !script->after_blank)
    known = pfo_script_stack_recall (script->stack, line->text, line->length, &id);
  if (known == PFO_SCRIPT_SOURCE)
    {
      pfo_script_stack_push (script->stack, id);
      return TRUE;
    }
  /* Without stacks, a sample line may begin with its address. */
  if (known == PFO_SCRIPT_FRAME
      || ((script->state == STATE_STACK || script->state == STATE_SKIPPING
           || (script->state == STATE_BETWEEN && script->anchored) || pfo_script_is_indented_frame (line->text))
          && pfo_script_is_stack_line (line->text, line->length)))
    return read_frame (script, line, known, id, error);
  if (line->text[0] == '#' && script->profile == NULL)
    pfo_perf_header_read_fact (script->run, line->text);
  else if (line->text[line->length - 1] != ')' && pfo_script_parse_deferred (line->text, &cookie))
    open_deferred (script, cookie);
  else if (!pfo_script_parse_sample (line->text, line->length, &sample)
           || (!sample.has_time && sample.record == NULL && sample.frame.length == 0 && sample.tid < 0))
    read_other (script, line);
  else if (sample.record != NULL)
    read_record (script, sample.record);
  else
    {
      PfoScriptSample plain;

      script->is_plain =
          sample.frame.length > 0 && sample.event.length > 0 && script->run->functions->len <= PFO_LIMIT_FUNCTIONS
          && pfo_script_parse_plain_sample (line->text, line->length, &plain) && plain.frame.text == sample.frame.text;
      return open_sample (script, &sample, error);
    }
  return TRUE;
}

/* Much quicker than parsing the line: "…123456:". */
static gboolean
seems_to_have_time (const char *line)
{
  for (const char *colon = line; (colon = strchr (colon, ':')) != NULL; colon++)
    if (colon - line > 7 && strspn (colon - 6, "0123456789") == 6)
      return TRUE;
  return FALSE;
}

static gboolean
opens_report (const char *line)
{
  PfoScriptSample sample;

  return *line != '#' && seems_to_have_time (line) && pfo_script_parse_sample (line, strlen (line), &sample)
         && sample.has_time && sample.tid >= 0 && sample.event.length > 0;
}

static gboolean
starts_another_report (const PfoLine *line, const char *event)
{
  PfoScriptSample sample;

  if (line->text[0] != '#'
      && ((line->text[line->length - 1] == ')' && g_ascii_isxdigit (*pfo_skip_blanks (line->text)))
          || seems_to_have_time (line->text)))
    return FALSE;
  if (g_str_has_prefix (line->text, "# captured on") || pfo_is_prompt (line->text))
    return TRUE;

  const PfoReader *opened = pfo_sniff_opening (line->text);

  if (opened != NULL || !pfo_stacks_is_divider (line->text))
    return opened != NULL && opened != &pfo_script_reader;
  /* With its trailing blank trimmed, a sample line ends in a colon too. */
  pfo_script_parse_sample (line->text, line->length, &sample);
  return !sample.has_time && sample.tid < 0 && !span_is (sample.event, event);
}

static gboolean
add_plain_sample (const PfoScriptSample *sample, gpointer data)
{
  Script *script = data;

  close_sample (script);
  script->thread = find_thread (script, sample);
  script->weight = sample->period;
  script->state = STATE_SINGLE;
  push_lone_frame (script, sample->frame);
  return script->run->functions->len <= PFO_LIMIT_FUNCTIONS;
}

static gboolean
read_samples (PfoReading *reading, Script *script, GError **error)
{
  g_autoptr (PfoScriptPlain) plain = pfo_script_plain_new (script->lines, add_plain_sample, script);
  PfoLine line;

  while (pfo_lines_next (script->lines, &line))
    {
      if (line.length == 0 || ((line.text[0] != '\t' || line.length < 17) && *pfo_skip_blanks (line.text) == '\0'))
        {
          script->after_blank = TRUE;
          continue;
        }
      if (script->run->modules->len > 0 && line.text[line.length - 1] != ')'
          && pfo_lines_is_unterminated (script->lines)
          && (pfo_is_blank (line.text[0])
                  ? script->state == STATE_SINGLE || pfo_script_is_stack_line (line.text, line.length)
                  : strchr (line.text, '$') == NULL))
        {
          if (script->state == STATE_STACK && pfo_is_blank (line.text[0]))
            script->state = STATE_BETWEEN;
          pfo_report_warn (reading->report, _ ("The text is cut off; its last sample was left out"));
          break;
        }
      if (script->profile != NULL && line.text[0] != '\t' && starts_another_report (&line, script->profile->event))
        {
          pfo_lines_unread (script->lines);
          break;
        }
      if (!read_line (script, &line, error))
        return FALSE;
      script->after_blank = FALSE;
      if (script->is_plain && script->state == STATE_SINGLE)
        {
          /* The lines must not count the functions while another thread adds to them. */
          pfo_lines_limit_functions (script->lines, NULL);
          pfo_script_plain_read (plain, script->profile->event);
          pfo_lines_limit_functions (script->lines, reading->report);
        }
      script->is_plain = FALSE;
    }
  close_sample (script);
  return pfo_lines_finish (script->lines, error);
}

static void
complete_orphans (PfoReading *reading, Script *script)
{
  guint64 count;

  pfo_script_stack_clear (script->stack);
  count = pfo_script_deferred_complete_all (script->deferred, pfo_script_stack_take (script->stack));
  if (count > script->n_samples / 20)
    pfo_report_warn (reading->report,
                     _ ("The deferred user frames of %.0f%% of the samples are missing, so outer functions lack part "
                        "of their total."),
                     100.0 * (double) count / (double) script->n_samples);
}

static gboolean
read_lines (PfoReading *reading, PfoLines *lines, GError **error)
{
  PfoRun *run = pfo_report_add_run (reading->report, "perf-script");
  g_autoptr (PfoScriptStack) stack = pfo_script_stack_new (run);
  g_autoptr (GHashTable) threads = g_hash_table_new (NULL, NULL);
  g_autoptr (GString) loose = g_string_new (NULL);
  g_autoptr (GString) general = g_string_new (NULL);
  g_autoptr (PfoScriptDeferred) deferred = pfo_script_deferred_new (run);
  Script script = { .run = run,
                    .lines = lines,
                    .stack = stack,
                    .deferred = deferred,
                    .threads = threads,
                    .loose = loose,
                    .general = general };

  if (!read_samples (reading, &script, error))
    return FALSE;
  if (pfo_script_deferred_is_waiting (deferred))
    complete_orphans (reading, &script);
  if (script.n_without_frames == script.n_samples)
    return pfo_lines_fail (lines, error, _ ("no sample names a function; give perf script the fields ip and sym"));
  if (script.n_without_frames > script.n_samples / 20)
    pfo_report_warn (reading->report, _ ("Samples that name no function count as [unknown]: %lu of %lu"),
                     (gulong) script.n_without_frames, (gulong) script.n_samples);
  pfo_skipped_warn (&script.skipped, reading);
  if (script.lost > 0 && run->profiles->len == 1)
    script.profile->lost = script.lost;
  pfo_perf_hybrid_combine (run);
  return TRUE;
}

const PfoReader pfo_script_reader = {
  .name = "perf-script",
  .sniff = sniff,
  .read_lines = read_lines,
  .opens_report = opens_report,
  .finds_its_end = TRUE,
};

/* Folded stacks: "main;parse;read 30". With two counts on every line, as difffolded.pl writes, they are two runs. */
#include "import/stacks/pfo-stacks.h"

#include <glib/gi18n.h>
#include <string.h>

#include "import/pfo-scan.h"
#include "import/pfo-sniff.h"

/* Takes the last word of the first `*length` bytes as a weight, and leaves `*length` before it. */
static gboolean
split_weight (const char *text, gsize *length, double *weight)
{
  gsize end = *length, start;
  const char *cursor;

  while (end > 0 && pfo_is_blank (text[end - 1]))
    end--;
  for (start = end; start > 0 && !pfo_is_blank (text[start - 1]);)
    start--;
  cursor = text + start;
  if (start == end || !pfo_scan_double (&cursor, weight) || cursor != text + end || !pfo_stacks_is_weight (*weight))
    return FALSE;
  while (start > 0 && pfo_is_blank (text[start - 1]))
    start--;
  *length = start;
  return start > 0;
}

static gboolean
is_aside (const char *text)
{
  return text[0] == '\0' || text[0] == '#' || pfo_is_prompt (text);
}

static int
sniff (const PfoHead *head)
{
  guint stacks = 0, roots = 0, phrases = 0, others = 0;

  for (guint i = 0; i < head->n_lines; i++)
    {
      const char *text = pfo_skip_blanks (head->lines[i].text);
      gsize length = strlen (text);
      gboolean has_frames = strchr (text, ';') != NULL;
      double weight;

      if (is_aside (text) || pfo_label_parse (text, NULL) != PFO_LABEL_NONE)
        continue;
      if (i + 1 == head->n_lines && !head->complete)
        stacks += has_frames && length > 4096 && strchr ("{[<", text[0]) == NULL;
      else if (!split_weight (text, &length, &weight) || text[length - 1] == ';')
        others++;
      else if (has_frames)
        stacks++;
      else if (pfo_skip_word (text) == text + length && !g_ascii_isdigit (text[0]))
        roots++;
      else
        phrases++;
    }
  if (stacks > 0 && stacks + roots >= others + phrases / 2)
    return PFO_SCORE_WEAK + 5;
  return roots > 0 && others + phrases == 0 ? PFO_SCORE_WEAK - 15 : PFO_SCORE_NONE;
}

static gboolean
add_stack (PfoRun *run, const char *text, gsize length, double weight, GError **error)
{
  const char *end = text + length;
  PfoId node = PFO_NONE;

  for (gsize depth = 1; text < end; depth++)
    {
      const char *stop = pfo_stacks_find_frame_end (text, end);

      if (!pfo_stacks_check_depth (depth, error))
        return FALSE;
      node = pfo_run_ensure_node (run, node, pfo_stacks_ensure_folded_frame (run, text, (gsize) (stop - text)));
      text = stop + 1;
    }
  if (weight > 0)
    pfo_profile_add_weight (g_ptr_array_index (run->profiles, 0), node, PFO_NONE, weight);
  return TRUE;
}

static PfoRun *
new_run (const char *name)
{
  PfoRun *run = pfo_run_new ("folded");

  run->name = pfo_run_intern (run, name, -1);
  pfo_run_ensure_profile (run, NULL);
  return run;
}

static gboolean
read_lines (PfoReading *reading, PfoLines *lines, GError **error)
{
  g_autoptr (PfoRun) single = new_run (NULL);
  g_autoptr (PfoRun) before = new_run ("before");
  g_autoptr (PfoRun) after = new_run ("after");
  gboolean paired = TRUE;
  PfoSkipped skipped = { 0 };
  PfoGap gap = PFO_GAP_NONE;
  guint64 n_stacks = 0;
  PfoLine line;

  while (pfo_lines_next (lines, &line))
    {
      const char *text = pfo_skip_blanks (line.text);
      gsize length = line.length - (gsize) (text - line.text);
      double weight = 0, first_weight;
      gboolean is_stack = !is_aside (text) && split_weight (text, &length, &weight);

      if (n_stacks > 0
          && (is_stack ? gap == PFO_GAP_PROSE
                       : pfo_stacks_is_divider (text) || (text[0] == '#' && pfo_sniff_opening (text) != NULL)))
        {
          pfo_lines_unread (lines);
          break;
        }
      gap = is_stack || strchr (text, ';') != NULL ? PFO_GAP_NONE : pfo_gap_widen (gap, text);
      if (is_aside (text))
        continue;
      if (!is_stack)
        {
          /* Prose may stand above the stacks. */
          if ((n_stacks > 0 && gap != PFO_GAP_PROSE) || strchr (text, ';') != NULL)
            pfo_skipped_add (&skipped, lines);
          continue;
        }
      if (n_stacks++ == 0)
        pfo_reading_place_run (reading, single);
      if (!add_stack (single, text, length, weight, error))
        return FALSE;
      paired = paired && split_weight (text, &length, &first_weight);
      if (paired
          && !(add_stack (before, text, length, first_weight, error) && add_stack (after, text, length, weight, error)))
        return FALSE;
    }
  if (!pfo_lines_finish (lines, error))
    return FALSE;
  if (n_stacks == 0)
    return pfo_lines_fail (lines, error, _ ("no stack ends in a count"));

  pfo_skipped_warn (&skipped, reading);
  if (paired && n_stacks > 1)
    {
      g_ptr_array_add (reading->report->runs, g_steal_pointer (&before));
      g_ptr_array_add (reading->report->runs, g_steal_pointer (&after));
    }
  else
    g_ptr_array_add (reading->report->runs, g_steal_pointer (&single));
  return TRUE;
}

const PfoReader pfo_folded_reader = { .name = "folded", .sniff = sniff, .read_lines = read_lines };

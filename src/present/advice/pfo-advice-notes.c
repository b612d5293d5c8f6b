#include "present/advice/pfo-advice-notes.h"

#include <glib/gi18n.h>

#include "present/advice/pfo-advice-wording.h"
#include "present/wording/pfo-format.h"

#define MAX_LINES 6
#define PERCENT(share) (pfo_format_brief ((share), PFO_UNIT_PERCENT).text)

static void
note_free (gpointer data)
{
  PfoAdviceNote *note = data;

  g_free (note->title);
  g_free (note->text);
  g_free (note->remedy);
  g_array_unref (note->lines);
  g_free (note);
}

static char *
capitalise (const char *text)
{
  GString *result = g_string_new (NULL);

  if (*text != '\0')
    g_string_append (g_string_append_unichar (result, g_unichar_totitle (g_utf8_get_char (text))),
                     g_utf8_next_char (text));
  return g_string_free (result, FALSE);
}

/* Takes `text`, and adds nothing where that is NULL. */
static PfoAdviceNote *
add_note (GPtrArray *notes, const char *code, const char *title, char *text)
{
  PfoAdviceNote *note;

  if (text == NULL)
    return NULL;
  note = g_new (PfoAdviceNote, 1);
  *note = (PfoAdviceNote){ code, capitalise (title), text, NULL, g_array_new (FALSE, FALSE, sizeof (guint)), NAN };
  g_ptr_array_add (notes, note);
  return note;
}

static void
add_change (GPtrArray *notes, const PfoLoopAdvice *advice, guint run, guint32 id)
{
  const PfoScope *scope = advice->loops->buckets->scope;
  g_autofree char *change =
      pfo_loop_dup_change (pfo_loop_facts (advice, scope->baseline, id), pfo_loop_facts (advice, run, id));

  if (change != NULL)
    /* Translators: a run, then "now 256 bits wide, was scalar" or the like. */
    add_note (notes, "change", _ ("What changed"),
              g_strdup_printf (_ ("Against %s: %s."), scope->runs[scope->baseline].name, change));
}

static const char *
explain_silence (const PfoLoopFacts *facts)
{
  if (facts->is_judged)
    return _ ("None of the patterns that Perfolio looks for takes a noticeable part of its time.");
  if (!facts->is_innermost && !(facts->own_share > facts->share / 2))
    return _ ("Its time lies in its inner loops. Select one of those.");
  if (facts->loop->instructions == 0 && facts->vectors == PFO_VECTORS_UNKNOWN)
    return _ ("The report has no analysis of its code. Open the whole ONE View folder, or a perf.data file.");
  return _ ("It has too few samples to judge, or no path that most of its iterations take.");
}

GPtrArray *
pfo_advice_notes_new (const PfoLoopAdvice *advice, guint run, guint32 id, gboolean in_full)
{
  const PfoLoopFacts *facts = pfo_loop_facts (advice, run, id);
  GPtrArray *notes = g_ptr_array_new_with_free_func (note_free);
  PfoAdviceNote *note;
  guint line;

  if (facts->loop == NULL)
    return notes;
  add_change (notes, advice, run, id);
  for (guint i = 0; i < pfo_loop_facts_count_issues (facts); i++)
    {
      const PfoIssue *issue = pfo_loop_facts_issue (facts, i);

      note = add_note (notes, pfo_issue_get_code (issue->whole.kind), pfo_issue_get_label (issue->whole.kind),
                       pfo_issue_dup_text (issue));
      note->remedy = pfo_issue_dup_remedy (facts, issue);
      note->gain = facts->own_share * issue->whole.saving / 100;
      note->line = issue->whole.line;
      g_array_append_vals (note->lines, issue->lines->data, issue->lines->len);
    }
  note = add_note (notes, "compiler", _ ("The compiler’s reason"), pfo_loop_dup_compiler_reason (facts, &line));
  if (note != NULL && (note->line = line) > 0)
    g_array_append_val (note->lines, line);
  if (!in_full)
    return notes;

  add_note (notes, "compiler", _ ("The compiler’s reason"), g_strdup (pfo_loop_get_remarks_hint (facts)));
  if (facts->issues == NULL)
    add_note (notes, "none", _ ("No issue found"), g_strdup (explain_silence (facts)));
  add_note (notes, "iteration", _ ("One iteration"), pfo_loop_dup_iteration (facts));
  for (const PfoAdvice *row = NULL; (row = pfo_loop_facts_next_row (facts, PFO_ADVICE_REPORTED, row)) != NULL;)
    if (row->subject != NULL && row->text != NULL)
      {
        /* Translators: the English title of a paragraph by MAQAO's code analyser. */
        g_autofree char *title = g_strdup_printf (_ ("CQA: %s"), row->subject);

        add_note (notes, "report", title, g_strdup (row->text))->remedy = g_strdup (row->remedy);
      }
  return notes;
}

char *
pfo_advice_note_dup_detail (const PfoAdviceNote *note)
{
  g_autoptr (GString) list = g_string_new (NULL);
  GString *detail = g_string_new (NULL);

  for (guint i = 0; i < MIN (note->lines->len, MAX_LINES); i++)
    g_string_append_printf (list, "%s%u", i > 0 ? ", " : "", g_array_index (note->lines, guint, i));
  if (note->lines->len > MAX_LINES)
    g_string_append (list, ", …");
  if (note->lines->len > 0)
    /* Translators: one number, or a list of them. */
    g_string_printf (detail, ngettext ("line %s", "lines %s", note->lines->len), list->str);
  if (!isnan (note->gain))
    g_string_append_printf (g_string_append (detail, detail->len > 0 ? "; " : ""), _ ("saves at most %s of the run"),
                            PERCENT (note->gain));
  return g_string_free (detail, detail->len == 0);
}

char *
pfo_advice_note_dup_paragraph (const PfoAdviceNote *note)
{
  g_autofree char *detail = pfo_advice_note_dup_detail (note);
  GString *text = g_string_new (note->title);

  if (detail != NULL)
    g_string_append_printf (text, " (%s)", detail);
  g_string_append_printf (text, ". %s", note->text);
  if (note->remedy != NULL)
    g_string_append_printf (text, " %s", note->remedy);
  return g_strdelimit (g_string_free (text, FALSE), "\n", ' ');
}

char *
pfo_loop_dup_heading (const PfoLoopAdvice *advice, const PfoMatching *matching, guint run, guint32 id)
{
  const PfoLoopFacts *facts = pfo_loop_facts (advice, run, id);
  g_autofree char *phrase = pfo_loop_dup_phrase (facts, matching, pfo_loop_group (advice->loops, id)->group, TRUE);

  /* Translators: "The loop at grid.c:40 in relax", a percentage, a run. */
  return g_strdup_printf (facts->is_innermost ? _ ("%s takes %s of %s.")
                                              : _ ("%s takes %s of %s, not counting its inner loops."),
                          phrase, PERCENT (facts->own_share), matching->scope->runs[run].name);
}

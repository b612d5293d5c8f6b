#include "present/advice/pfo-advice-wording.h"

#include <glib/gi18n.h>

#include "present/charts/pfo-cost-charts.h"
#include "present/table/pfo-cell.h"
#include "present/wording/pfo-format.h"
#include "symbols/pfo-compile-options.h"

#define MAX_CHANGES 3
#define WHOLE(number) (pfo_format (round (number), PFO_UNIT_COUNT).text)

char *
pfo_loop_dup_title (const PfoLoop *loop)
{
  return g_strdup_printf (_ ("Loop %u"), pfo_loop_get_number (loop));
}

char *
pfo_loop_dup_key (const PfoLoopMatching *loops, const PfoMatching *matching, guint32 id)
{
  const PfoLoopGroup *group = pfo_loop_group (loops, id);
  PfoRowKey key = pfo_matching_get_key (matching, group->group);

  key.kind = PFO_ROW_LOOP;
  key.part.name = group->loop->name;
  key.part.place = group->loop->line;
  return pfo_row_key_to_string (&key);
}

char *
pfo_loop_dup_phrase (const PfoLoopFacts *facts, const PfoMatching *matching, guint32 group, gboolean opens)
{
  const PfoLoop *loop = facts->loop;
  g_autofree char *function = pfo_name_dup_short (matching->groups[group].name);

  if (loop->file == NULL || loop->line == 0)
    return g_strdup_printf (opens ? _ ("Loop %u in %s") : _ ("loop %u in %s"), pfo_loop_get_number (loop), function);
  /* Translators: a file, a line, a function. */
  return g_strdup_printf (opens ? _ ("The loop at %s:%u in %s") : _ ("the loop at %s:%u in %s"),
                          pfo_base_name (loop->file), loop->line, function);
}

char *
pfo_loop_dup_vector_use (const PfoLoopFacts *facts)
{
  gboolean has_width = facts->vector_bits > 0;

  switch (facts->vectors)
    {
    case PFO_VECTORS_NONE:
      return g_strdup (_ ("scalar"));
    case PFO_VECTORS_PARTLY:
      return g_strdup (_ ("mostly scalar"));
    case PFO_VECTORS_MOSTLY:
      return has_width ? g_strdup_printf (_ ("%s bits wide"), WHOLE (facts->vector_bits)) : g_strdup (_ ("vectorised"));
    default:
      return NULL;
    }
}

static char *
join (GPtrArray *parts, const char *separator)
{
  if (parts->len == 0)
    return NULL;
  g_ptr_array_add (parts, NULL);
  return g_strjoinv (separator, (char **) parts->pdata);
}

char *
pfo_loop_dup_issue_labels (const PfoLoopFacts *facts)
{
  g_autoptr (GPtrArray) labels = g_ptr_array_new ();

  for (guint i = 0; i < pfo_loop_facts_count_issues (facts); i++)
    g_ptr_array_add (labels, (gpointer) pfo_issue_get_label (pfo_loop_facts_issue (facts, i)->whole.kind));
  return join (labels, ", ");
}

char *
pfo_loop_dup_iteration (const PfoLoopFacts *facts)
{
  const PfoLoop *loop = facts->loop;

  if (loop->instructions == 0)
    return NULL;
  return g_strdup_printf (_ ("Instructions %s, floating-point operations %s, bytes "
                             "loaded %s, bytes stored %s."),
                          WHOLE (loop->instructions), WHOLE (loop->operations), WHOLE (loop->bytes_loaded),
                          WHOLE (loop->bytes_stored));
}

/* An issue is also missing where its samples fall under a threshold, so only those that are hard to miss count. */
static gboolean
is_clear (const PfoAdvice *issue)
{
  return issue->kind != PFO_ADVICE_SCALAR && issue->kind != PFO_ADVICE_NARROW && issue->kind != PFO_ADVICE_BRANCHES
         && issue->kind < PFO_ADVICE_UNFUSED && (issue->kind == PFO_ADVICE_CALL || !(issue->share < 40));
}

static void
add_missing (GPtrArray *changes, const PfoLoopFacts *has, const PfoLoopFacts *lacks, const char *format)
{
  for (guint i = 0; i < pfo_loop_facts_count_issues (has) && changes->len < MAX_CHANGES; i++)
    {
      const PfoAdvice *issue = &pfo_loop_facts_issue (has, i)->whole;

      if (is_clear (issue) && pfo_loop_facts_find_issue (lacks, issue->kind) == NULL)
        g_ptr_array_add (changes, g_strdup_printf (format, pfo_issue_get_label (issue->kind)));
    }
}

char *
pfo_loop_dup_change (const PfoLoopFacts *before, const PfoLoopFacts *after)
{
  g_autoptr (GPtrArray) changes = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *was = NULL, *is = NULL;

  if (before->loop == NULL || after->loop == NULL)
    return NULL;
  was = pfo_loop_dup_vector_use (before);
  is = pfo_loop_dup_vector_use (after);
  if (pfo_loop_vectors_differ (before, after))
    /* Translators: each is "scalar", "vectorised", "256 bits wide" or the like. */
    g_ptr_array_add (changes, g_strdup_printf (_ ("now %s, was %s"), is, was));
  if (before->is_judged && after->is_judged)
    {
      /* Translators: an issue of a loop, such as "division". */
      add_missing (changes, before, after, _ ("%s gone"));
      /* Translators: an issue of a loop, such as "division". */
      add_missing (changes, after, before, _ ("new: %s"));
    }
  return join (changes, "; ");
}

char *
pfo_loop_dup_compiler_reason (const PfoLoopFacts *facts, guint *line)
{
  g_autoptr (GPtrArray) reasons = g_ptr_array_new ();
  g_autofree char *text = NULL;

  *line = 0;
  for (const PfoAdvice *row = NULL; (row = pfo_loop_facts_next_row (facts, PFO_ADVICE_REMARK, row)) != NULL;)
    if (row->text != NULL)
      {
        g_ptr_array_add (reasons, (gpointer) row->text);
        *line = *line > 0 ? *line : row->line;
      }
  text = join (reasons, "; ");
  return text != NULL ? g_strdup_printf (_ ("The compiler did not vectorise it, and says: “%s”."), text) : NULL;
}

const char *
pfo_loop_get_remarks_hint (const PfoLoopFacts *facts)
{
  const char *options = pfo_loop_facts_get_options (facts);

  /* A vectoriser that never ran has nothing to say, and only a recording is searched for remarks. */
  if (pfo_loop_facts_find_issue (facts, PFO_ADVICE_SCALAR) == NULL || !g_str_equal (facts->data->format, "perf-data")
      || pfo_loop_facts_next_row (facts, PFO_ADVICE_REMARK, NULL) != NULL
      || (options != NULL
          && (pfo_options_are_unoptimised (options) || strstr (options, "-fsave-optimization-record") != NULL)))
    return NULL;
  return _ (
      "To see why the compiler does not vectorise a loop, build with -fsave-optimization-record and record again.");
}

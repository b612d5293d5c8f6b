#include "analysis/filter/pfo-filtered-run.h"

/* The pages of a window ask for each run at up to this many levels of detail. */
#define KEPT_FORMS 4

typedef struct
{
  PfoRun *run;
  GVariant *filter; /* or NULL */
  PfoInline inlined;
} Question;

static void
question_free (gpointer data)
{
  Question *question = data;

  pfo_run_unref (question->run);
  g_clear_pointer (&question->filter, g_variant_unref);
  g_free (question);
}

static gboolean
equal_questions (gconstpointer first, gconstpointer second)
{
  const Question *a = first, *b = second;

  return a->run == b->run && a->inlined == b->inlined
         && (a->filter != NULL && b->filter != NULL ? g_variant_equal (a->filter, b->filter) : a->filter == b->filter);
}

static void
filtered_run_clear (gpointer data)
{
  PfoFilteredRun *filtered = data;

  g_clear_pointer (&filtered->run, pfo_run_unref);
  g_ptr_array_unref (filtered->notes);
}

void
pfo_filtered_run_unref (PfoFilteredRun *filtered)
{
  g_atomic_rc_box_release_full (filtered, filtered_run_clear);
}

static gpointer
answer (gconstpointer data, const PfoJob *job, GError **error)
{
  const Question *question = data;
  g_autoptr (PfoFilter) filter = pfo_filter_from_variant (question->filter);
  g_autoptr (PfoFilteredRun) filtered = g_atomic_rc_box_new0 (PfoFilteredRun);

  filtered->notes = g_ptr_array_new_with_free_func (g_free);
  filtered->run = pfo_filter_apply (filter, question->run, question->inlined, filtered->notes, job, error);
  return filtered->run != NULL ? g_steal_pointer (&filtered) : NULL;
}

PfoFilteredRun *
pfo_filtered_run_new (PfoContext *context, const PfoRun *run, const PfoFilter *filter, PfoInline inlined,
                      guint n_together, const PfoJob *job, GError **error)
{
  static const PfoQuestionType type = {
    equal_questions, question_free, answer, g_atomic_rc_box_acquire, (GDestroyNotify) pfo_filtered_run_unref,
  };
  const Question question = {
    pfo_run_ref (run),
    filter != NULL ? g_variant_ref_sink (pfo_filter_to_variant (filter)) : NULL,
    inlined,
  };

  return pfo_context_ask (context, &type, g_memdup2 (&question, sizeof question), KEPT_FORMS * n_together, job, error);
}

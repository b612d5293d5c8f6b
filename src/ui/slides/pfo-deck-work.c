#include "ui/slides/pfo-deck-work.h"

PfoDeckWork *
pfo_deck_work_new (gpointer owner, PfoSession *session, gboolean is_whole)
{
  PfoDeckWork *work = g_new (PfoDeckWork, 1);

  *work = (PfoDeckWork){ owner, pfo_context_ref_or_new (session->context), pfo_document_dup_study (session->document),
                         pfo_navigation_dup_request (session->navigation, &pfo_overview_view), is_whole };
  return work;
}

gboolean
pfo_deck_work_run (gpointer data, const PfoJob *job, GError **error)
{
  PfoDeckWork *work = data;

  work->deck =
      (work->is_whole ? pfo_deck_build_whole : pfo_deck_build) (work->context, work->study, work->options, job, error);
  return work->deck != NULL;
}

void
pfo_deck_work_free (gpointer data)
{
  PfoDeckWork *work = data;

  g_clear_pointer (&work->context, pfo_context_unref);
  g_clear_pointer (&work->study, pfo_study_free);
  g_clear_pointer (&work->deck, g_ptr_array_unref);
  pfo_request_free (work->options);
  g_free (work);
}

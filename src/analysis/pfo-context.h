/* What the views of one window, deck or command share: filtered runs, matchings, and whatever else is slow to work out.
 * Matching a million functions again for each selected row would take most of a second. Safe from any thread. */
#pragma once

#include "model/pfo-error.h"

typedef struct PfoContext PfoContext;

PfoContext *pfo_context_new (void);
/* A NULL `context` gives a new one. */
PfoContext *pfo_context_ref_or_new (PfoContext *context);
void pfo_context_unref (PfoContext *context);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoContext, pfo_context_unref)

/* One kind of shared result. A question holds all that its answer depends on, by reference, and an answer is immutable
 * and reference counted. */
typedef struct
{
  GEqualFunc equal_questions;
  GDestroyNotify free_question;
  gpointer (*answer) (gconstpointer question, const PfoJob *job, GError **error);
  GBoxedCopyFunc ref_answer;
  GDestroyNotify unref_answer;
} PfoQuestionType;

/* Takes `question`, and returns a reference to its answer; NULL on failure. A thread that asks what another is working
 * out waits for it. The `n_kept` latest answers of the type stay. A NULL `context` shares nothing. */
gpointer pfo_context_ask (PfoContext *context, const PfoQuestionType *type, gpointer question, guint n_kept,
                          const PfoJob *job, GError **error);

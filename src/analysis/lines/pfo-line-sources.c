#include "analysis/lines/pfo-line-sources.h"

#include "source/pfo-source-extent.h"
#include "study/pfo-study-sources.h"

/* A PfoSources that knows nothing yet is its own question. */
static gpointer
answer (gconstpointer question, const PfoJob *job, GError **error)
{
  return pfo_sources_ref (question);
}

PfoSources *
pfo_context_get_sources (PfoContext *context, const PfoStudy *study)
{
  static const PfoQuestionType type = { (GEqualFunc) pfo_sources_look_alike, (GDestroyNotify) pfo_sources_unref, answer,
                                        (GBoxedCopyFunc) pfo_sources_ref, (GDestroyNotify) pfo_sources_unref };

  return pfo_context_ask (context, &type, pfo_study_new_sources (study), 1, NULL, NULL);
}

const PfoSourceFile *
pfo_scope_get_source (const PfoScope *scope, guint repeat, const char *file)
{
  return pfo_sources_get (scope->sources, scope->repeats[repeat].data, scope->runs[scope->repeats[repeat].run].revision,
                          file);
}

char *
pfo_scope_dup_function_text (const PfoScope *scope, guint repeat, PfoId function)
{
  const PfoFunction *known = pfo_run_function (scope->repeats[repeat].data, function);
  const PfoSourceText *text = known->line > 0 ? pfo_scope_get_source (scope, repeat, known->file)->text : NULL;

  if (text == NULL)
    return NULL;

  PfoLineRange range = pfo_source_find_extent (text, known->file, known->line, known->last_line);

  return pfo_source_text_dup_lines (text, range.first, range.last);
}

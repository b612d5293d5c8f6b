/* The source that each repeat of a scope was built from. */
#pragma once

#include "analysis/pfo-scope.h"
#include "source/pfo-sources.h"

/* The views of one context share what was found, for as long as the study's folders and chosen files stay. */
PfoSources *pfo_context_get_sources (PfoContext *context, const PfoStudy *study);

/* Never NULL. `repeat` is an index into the scope's repeats. */
const PfoSourceFile *pfo_scope_get_source (const PfoScope *scope, guint repeat, const char *file);

/* A function's definition, or NULL where its text is unknown. pfo_source_similarity() compares two. */
char *pfo_scope_dup_function_text (const PfoScope *scope, guint repeat, PfoId function);

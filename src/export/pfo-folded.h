/* Stacks as folded text, which FlameGraph, inferno and speedscope read. */
#pragma once

#include "present/pfo-request.h"
#include "study/pfo-study.h"

/* Writes the stacks of the request's runs under its filter. Of several runs, each has its name as the root frame.
 * Fails with PFO_ERROR_NO_DATA, before writing, where no run has whole stacks. */
gboolean pfo_folded_write (const PfoStudy *study, const PfoRequest *request, GOutputStream *stream, const PfoJob *job,
                           GError **error);

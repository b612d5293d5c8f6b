#pragma once

#include "model/pfo-error.h"

/* Both return FALSE, with an error that says what to do. `complaint` is what perf printed. */
gboolean pfo_perf_fail_missing (GError **error);
gboolean pfo_perf_fail_refused (const char *complaint, const char *event, GError **error);

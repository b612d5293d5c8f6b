#pragma once

#include "model/pfo-error.h"

/* Each returns FALSE, with an error that says what to do. `complaint` is what perf printed. */
gboolean pfo_perf_fail_missing (GError **error);
gboolean pfo_perf_fail_refused (const char *complaint, const char *event, GError **error);
gboolean pfo_perf_fail_full (const char *folder, GError **error);

/* From the header and the records of a perf.data to a run. */
#pragma once

#include "import/perfdata/pfo-perf-file.h"
#include "import/pfo-reader.h"

/* `parts` holds PfoPerfPart. Fails with PFO_ERROR_UNSUPPORTED, the feature's name for a message and no run added, on
 * what only perf itself can read. */
gboolean pfo_perf_recording_read (PfoReading *reading, PfoPerfFile *header, const GArray *parts, GError **error);

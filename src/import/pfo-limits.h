/* What an input may ask of us; docs/limits.md states the same figures. */
#pragma once

#include <glib.h>

#define PFO_MAX_LINE_BYTES ((gsize) 64 << 20)
/* Decompressed text that streams through a reader. */
#define PFO_MAX_STREAMED_BYTES ((guint64) 64 << 30)
/* Decompressed bytes for each compressed one, once PFO_MAX_BUFFERED_BYTES are out. */
#define PFO_MAX_EXPANSION 1000
/* A compressed or piped input whose reader needs all of it in memory. */
#define PFO_MAX_BUFFERED_BYTES ((gsize) 512 << 20)
#define PFO_MAX_COMPRESSION_LAYERS 3
#define PFO_MAX_RUNS_PER_REPORT 1024
#define PFO_MAX_EVENTS_PER_RUN 256
#define PFO_MAX_COLUMNS 4096

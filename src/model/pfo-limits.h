/* Bounds on input, all well above real use. A refusal names the one that was passed. */
#pragma once

#include <glib.h>

#define PFO_LIMIT_LINE_BYTES ((gsize) 64 << 20)
#define PFO_LIMIT_STREAM_BYTES ((guint64) 64 << 30)  /* decompressed text, which is never held whole */
#define PFO_LIMIT_DOCUMENT_BYTES ((gsize) 512 << 20) /* decompressed input that is held whole */
#define PFO_LIMIT_EXPANSION 1000 /* bytes out for each compressed one, past the size of a document */
#define PFO_LIMIT_COMPRESSION_LAYERS 3
#define PFO_LIMIT_MEMBERS 100000                  /* of an archive */
#define PFO_LIMIT_STUDY_BYTES ((guint64) 8 << 30) /* a .perfolio file, decompressed */
#define PFO_LIMIT_TABLE_LINES 20000000            /* of a text table, whose lines each cost memory */
#define PFO_LIMIT_FUNCTIONS 4000000               /* of a run that is read from text; so many fit in a gigabyte */
#define PFO_LIMIT_STACK_DEPTH 200000
#define PFO_LIMIT_NESTING 256
#define PFO_LIMIT_RUNS 4096
#define PFO_LIMIT_PARTS 256 /* of one text, each in another format than the last */
#define PFO_LIMIT_EVENTS 256
#define PFO_LIMIT_COLUMNS 512

/* Sums of figures below this stay finite. */
#define PFO_LIMIT_FIGURE 1e30

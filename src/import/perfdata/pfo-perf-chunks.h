/* Cuts a recording's data into chunks of whole records, which threads can read apart, and undoes `perf record -z`. */
#pragma once

#include "import/perfdata/pfo-perf-format.h"

/* The records of one file. */
typedef struct
{
  const guint8 *data;
  gsize size;
  gsize offset;    /* of `data` in its file, for messages */
  gboolean mapped; /* from a file, so that pages can be given back once read */
} PfoPerfPart;

typedef struct
{
  PfoCursor records;
  GByteArray *storage; /* of decompressed records */
} PfoPerfChunk;

typedef enum
{
  PFO_PERF_END_CLEAN,
  PFO_PERF_END_CUT,
  PFO_PERF_END_DAMAGED,
} PfoPerfEnd;

typedef struct PfoPerfChunks PfoPerfChunks;

/* `parts`, of PfoPerfPart, must outlive the result. */
PfoPerfChunks *pfo_perf_chunks_new (const GArray *parts);
void pfo_perf_chunks_free (PfoPerfChunks *chunks);

/* FALSE at the end, or with an error past the limit on decompression. */
gboolean pfo_perf_chunks_next (PfoPerfChunks *chunks, PfoPerfChunk *chunk, GError **error);

double pfo_perf_chunks_get_fraction (const PfoPerfChunks *chunks);

/* How the data ended and, unless cleanly, at which byte. */
PfoPerfEnd pfo_perf_chunks_get_end (const PfoPerfChunks *chunks, guint64 *offset);

void pfo_perf_chunk_clear (PfoPerfChunk *chunk);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoPerfChunks, pfo_perf_chunks_free)

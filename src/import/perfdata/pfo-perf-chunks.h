/* Cuts a recording's data into chunks of whole records, which threads can read apart, and undoes `perf record -z`. */
#pragma once

#include "import/perfdata/pfo-perf-format.h"
#include "model/pfo-error.h"

/* The records of one file. */
typedef struct
{
  const guint8 *data;
  gsize size;
  gsize offset; /* of `data` in its file */
  int fd;       /* of the file that `data` maps, or -1 */
} PfoPerfPart;

typedef struct
{
  PfoCursor records;
  const PfoPerfPart *part; /* that holds the records, or NULL */
  GByteArray *storage;     /* of decompressed records */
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

typedef struct
{
  guint64 n_samples;
  gboolean has_kernel_samples;
  PfoPerfEnd end;
  guint64 end_offset; /* unless the end was clean */
} PfoPerfCensus;

typedef gboolean (*PfoPerfRecordFunc) (const PfoPerfRecord *record, gpointer data, GError **error);

/* The first pass. It counts the samples, and calls `func` for every other record. */
gboolean pfo_perf_chunks_survey (PfoPerfChunks *chunks, PfoPerfRecordFunc func, gpointer data, const PfoJob *job,
                                 GError **error);

/* What the first pass has found so far. */
const PfoPerfCensus *pfo_perf_chunks_get_census (const PfoPerfChunks *chunks);

/* The second pass. FALSE at the end. */
gboolean pfo_perf_chunks_next (PfoPerfChunks *chunks, PfoPerfChunk *chunk);

double pfo_perf_chunks_get_fraction (const PfoPerfChunks *chunks);

/* The chunk's records, which may now lie in `buffer`. Safe from any thread. */
PfoCursor pfo_perf_chunk_load (const PfoPerfChunk *chunk, GByteArray *buffer);

void pfo_perf_chunk_clear (PfoPerfChunk *chunk);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoPerfChunks, pfo_perf_chunks_free)

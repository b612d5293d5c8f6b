#include "import/perfdata/pfo-perf-chunks.h"

#include "import/perfdata/pfo-perf-pages.h"
#include "model/pfo-error.h"
#include "model/pfo-limits.h"

#include <glib/gi18n.h>
#include <unistd.h>
#include <zstd.h>

/* Small enough for a chunk and what is made of it to stay in the processor's cache. */
#define CHUNK_SIZE ((gsize) 512 << 10)

/* More than the chunks that are in work at one time. */
#define KEPT_BEHIND ((gsize) 12 << 20)

struct PfoPerfChunks
{
  const GArray *parts;
  guint next_part;
  const PfoPerfPart *part;
  PfoCursor rest; /* of the part */
  gsize released; /* of the part */
  guint64 total;
  guint64 started; /* the size of the parts so far */

  /* The compressed records of a part are one zstd stream, cut anywhere. */
  ZSTD_DStream *stream;
  ZSTD_inBuffer input;
  gboolean has_output; /* the stream may hold more than it last had room for */
  GByteArray *partial; /* the start of a record */
  guint64 expanded;

  /* Set during the first pass. */
  PfoPerfRecordFunc func;
  gpointer data;
  const PfoJob *job;
  GError *error;
  PfoPerfCensus census;

  GArray
      *cuts; /* two PfoCursor for each chunk of the first pass: it, and the rest. NULL once any record was compressed */
  guint next_cut;
};

PfoPerfChunks *
pfo_perf_chunks_new (const GArray *parts)
{
  PfoPerfChunks *chunks = g_new0 (PfoPerfChunks, 1);

  chunks->parts = parts;
  chunks->cuts = g_array_new (FALSE, FALSE, sizeof (PfoCursor));
  chunks->partial = g_byte_array_new ();
  for (guint i = 0; i < parts->len; i++)
    chunks->total += g_array_index (parts, PfoPerfPart, i).size;
  return chunks;
}

static void
release_up_to (PfoPerfChunks *chunks, gsize end)
{
  if (chunks->part != NULL)
    pfo_perf_part_release (chunks->part, chunks->released, end);
  chunks->released = end;
}

static void
release_part (PfoPerfChunks *chunks)
{
  release_up_to (chunks, chunks->part != NULL ? chunks->part->size : 0);
  chunks->released = 0;
}

void
pfo_perf_chunks_free (PfoPerfChunks *chunks)
{
  release_part (chunks);
  ZSTD_freeDStream (chunks->stream);
  g_clear_pointer (&chunks->cuts, g_array_unref);
  g_byte_array_unref (chunks->partial);
  g_free (chunks);
}

/* Reading costs no more than mapping the pages again, and leaves the records in the processor's cache. */
PfoCursor
pfo_perf_chunk_load (const PfoPerfChunk *chunk, GByteArray *buffer)
{
  const PfoPerfPart *part = chunk->part;
  gsize size = chunk->records.left;

  if (part == NULL || part->fd < 0)
    return chunk->records;
  g_byte_array_set_size (buffer, size);
  /* Where the file has shrunk, its mapping takes note. */
  if (pread (part->fd, buffer->data, size, (off_t) (part->offset + (chunk->records.at - part->data))) != (gssize) size)
    return chunk->records;
  return (PfoCursor){ buffer->data, size };
}

void
pfo_perf_chunk_clear (PfoPerfChunk *chunk)
{
  g_clear_pointer (&chunk->storage, g_byte_array_unref);
  *chunk = (PfoPerfChunk){ 0 };
}

/* Nothing marks the start of a record, so the rest of a part is lost with the first bad size. */
static void
abandon_part (PfoPerfChunks *chunks, PfoPerfEnd end)
{
  if (chunks->census.end == PFO_PERF_END_CLEAN)
    {
      chunks->census.end = end;
      chunks->census.end_offset = chunks->part->offset + (chunks->rest.at - chunks->part->data);
    }
  chunks->rest.left = 0;
  chunks->has_output = FALSE;
  g_byte_array_set_size (chunks->partial, 0);
}

static gboolean
starts_with_bad_size (const PfoCursor *cursor)
{
  struct perf_event_header header;

  if (cursor->left < sizeof header)
    return FALSE;
  memcpy (&header, cursor->at, sizeof header);
  return header.size < sizeof header;
}

static gboolean
is_compressed (const PfoPerfRecord *record)
{
  return record->type == PFO_RECORD_COMPRESSED || record->type == PFO_RECORD_COMPRESSED2;
}

/* Two kinds of record are followed by bytes that their size leaves out. */
static guint64
get_trailer_size (PfoPerfRecord record)
{
  if (record.type == PFO_RECORD_TRACING_DATA)
    return pfo_cursor_u32 (&record.body);
  return record.type == PFO_RECORD_AUXTRACE ? pfo_cursor_u64 (&record.body) : 0;
}

static inline void
survey_record (PfoPerfChunks *chunks, const PfoPerfRecord *record)
{
  if (chunks->func == NULL)
    return;
  if (G_LIKELY (record->type == PERF_RECORD_SAMPLE))
    {
      chunks->census.n_samples++;
      chunks->census.has_kernel_samples |= (record->misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL;
    }
  else if (chunks->error == NULL)
    {
      PfoPerfRecord copy = *record; /* so that the caller's can stay in registers */

      chunks->func (&copy, chunks->data, &chunks->error);
    }
}

/* Passes the samples at the cursor, up to `stop`. This is where the first pass spends its time. */
static void
pass_samples (PfoPerfChunks *chunks, const guint8 *stop)
{
  PfoCursor cursor = chunks->rest, passed = cursor;
  PfoPerfRecord record;

  while (cursor.at < stop && pfo_cursor_record (&cursor, &record) && record.type == PERF_RECORD_SAMPLE)
    {
      survey_record (chunks, &record);
      passed = cursor;
    }
  chunks->rest = passed;
}

/* The records up to the next compressed one, which is handed to the stream. */
static PfoCursor
take_plain (PfoPerfChunks *chunks)
{
  PfoCursor plain = { chunks->rest.at };
  PfoPerfRecord record;

  while (plain.left < CHUNK_SIZE && chunks->rest.left > 0)
    {
      pass_samples (chunks, plain.at + MIN (CHUNK_SIZE, plain.left + chunks->rest.left));
      plain.left = chunks->rest.at - plain.at;
      if (chunks->rest.left == 0)
        break;
      if (!pfo_cursor_record (&chunks->rest, &record))
        {
          abandon_part (chunks, starts_with_bad_size (&chunks->rest) ? PFO_PERF_END_DAMAGED : PFO_PERF_END_CUT);
          break;
        }
      if (is_compressed (&record))
        {
          guint64 size = record.type == PFO_RECORD_COMPRESSED2 ? pfo_cursor_u64 (&record.body) : record.body.left;

          chunks->input = (ZSTD_inBuffer){ record.body.at, MIN (size, record.body.left), 0 };
          chunks->has_output = TRUE;
          g_clear_pointer (&chunks->cuts, g_array_unref);
          break;
        }
      survey_record (chunks, &record);
      plain.left = chunks->rest.at - plain.at;
      if (get_trailer_size (record) > 0)
        {
          if (pfo_cursor_take (&chunks->rest, get_trailer_size (record), 1) == NULL)
            abandon_part (chunks, PFO_PERF_END_CUT);
          break;
        }
    }
  return plain;
}

/* Appends whole records to `storage`. */
static void
decompress (PfoPerfChunks *chunks, GByteArray *storage)
{
  guint start = storage->len;
  ZSTD_outBuffer output;
  PfoCursor cursor;
  PfoPerfRecord record;
  gboolean failed;

  if (chunks->stream == NULL)
    chunks->stream = ZSTD_createDStream ();
  g_byte_array_append (storage, chunks->partial->data, chunks->partial->len);
  g_byte_array_set_size (storage, storage->len + CHUNK_SIZE / 2);
  output = (ZSTD_outBuffer){ storage->data + storage->len - CHUNK_SIZE / 2, CHUNK_SIZE / 2, 0 };
  failed = ZSTD_isError (ZSTD_decompressStream (chunks->stream, &output, &chunks->input));
  chunks->has_output = chunks->input.pos < chunks->input.size || output.pos == output.size;
  chunks->expanded += output.pos;

  cursor = (PfoCursor){ storage->data + start, chunks->partial->len + output.pos };
  while (pfo_cursor_record (&cursor, &record))
    survey_record (chunks, &record);
  g_byte_array_set_size (chunks->partial, 0);
  g_byte_array_append (chunks->partial, cursor.at, cursor.left);
  if (failed || starts_with_bad_size (&cursor))
    abandon_part (chunks, PFO_PERF_END_DAMAGED);
  g_byte_array_set_size (storage, cursor.at - storage->data);
}

static gboolean
has_more (const PfoPerfChunks *chunks)
{
  return chunks->rest.left > 0 || chunks->has_output;
}

static gboolean
start_next_part (PfoPerfChunks *chunks)
{
  if (chunks->partial->len > 0)
    abandon_part (chunks, PFO_PERF_END_CUT);
  if (chunks->next_part == chunks->parts->len)
    return FALSE;
  release_part (chunks);
  chunks->part = &g_array_index (chunks->parts, PfoPerfPart, chunks->next_part++);
  chunks->rest = (PfoCursor){ chunks->part->data, chunks->part->size };
  chunks->started += chunks->part->size;
  g_clear_pointer (&chunks->stream, ZSTD_freeDStream);
  return TRUE;
}

/* Only the header of each record tells where the next begins, so the second pass keeps to the cuts of the first. */
static PfoCursor
take_cut (PfoPerfChunks *chunks)
{
  const PfoCursor *cut = &g_array_index (chunks->cuts, PfoCursor, chunks->next_cut);

  chunks->next_cut += 2;
  chunks->rest = cut[1];
  return cut[0];
}

gboolean
pfo_perf_chunks_next (PfoPerfChunks *chunks, PfoPerfChunk *chunk)
{
  while (!has_more (chunks))
    if (!start_next_part (chunks))
      return FALSE;

  if (chunks->func == NULL && chunks->cuts != NULL)
    {
      *chunk = (PfoPerfChunk){ take_cut (chunks), chunks->part };
      return TRUE;
    }
  if (chunks->func == NULL && (gsize) (chunks->rest.at - chunks->part->data) > chunks->released + 2 * KEPT_BEHIND)
    release_up_to (chunks, chunks->released + KEPT_BEHIND);
  if (chunks->stream == NULL && !chunks->has_output)
    {
      *chunk = (PfoPerfChunk){ .records = take_plain (chunks) };
      return TRUE;
    }

  /* Plain records between compressed ones are copied too, or each would end a chunk. */
  *chunk = (PfoPerfChunk){ .storage = g_byte_array_sized_new (2 * CHUNK_SIZE) };
  while (has_more (chunks) && chunk->storage->len < CHUNK_SIZE)
    if (chunks->has_output)
      decompress (chunks, chunk->storage);
    else
      {
        PfoCursor plain = take_plain (chunks);

        g_byte_array_append (chunk->storage, plain.at, plain.left);
      }
  chunk->records = (PfoCursor){ chunk->storage->data, chunk->storage->len };
  return TRUE;
}

double
pfo_perf_chunks_get_fraction (const PfoPerfChunks *chunks)
{
  return (double) (chunks->started - chunks->rest.left) / (double) MAX (chunks->total, 1);
}

static gboolean
check_expansion (const PfoPerfChunks *chunks, GError **error)
{
  if (chunks->expanded <= PFO_LIMIT_DOCUMENT_BYTES || chunks->expanded / PFO_LIMIT_EXPANSION <= chunks->total)
    return TRUE;
  g_set_error (error, PFO_ERROR, PFO_ERROR_LIMIT, _ ("The compressed records pass the limit of %d times their size"),
               PFO_LIMIT_EXPANSION);
  return FALSE;
}

static gboolean
survey_chunk (PfoPerfChunks *chunks)
{
  PfoPerfChunk chunk;

  if (chunks->error != NULL || !pfo_perf_chunks_next (chunks, &chunk))
    return FALSE;
  if (chunks->cuts != NULL)
    g_array_append_vals (chunks->cuts, (PfoCursor[]){ chunk.records, chunks->rest }, 2);
  pfo_perf_chunk_clear (&chunk);
  return chunks->error == NULL && check_expansion (chunks, &chunks->error)
         && pfo_job_report (chunks->job, 0.1 * pfo_perf_chunks_get_fraction (chunks), _ ("Reading processes"),
                            &chunks->error);
}

static gboolean
survey_window (guint part, gsize end, gpointer data)
{
  PfoPerfChunks *chunks = data;

  while (chunks->next_part <= part
         || (chunks->next_part == part + 1 && (gsize) (chunks->rest.at - chunks->part->data) < end))
    if (!survey_chunk (chunks))
      return FALSE;
  return TRUE;
}

gboolean
pfo_perf_chunks_survey (PfoPerfChunks *chunks, PfoPerfRecordFunc func, gpointer data, const PfoJob *job, GError **error)
{
  chunks->func = func;
  chunks->data = data;
  chunks->job = job;
  pfo_perf_parts_scan (chunks->parts, survey_window, chunks);
  while (survey_chunk (chunks))
    ;
  if (chunks->error != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&chunks->error));
      return FALSE;
    }
  chunks->func = NULL;
  chunks->next_part = 0;
  chunks->started = 0;
  return TRUE;
}

const PfoPerfCensus *
pfo_perf_chunks_get_census (const PfoPerfChunks *chunks)
{
  return &chunks->census;
}

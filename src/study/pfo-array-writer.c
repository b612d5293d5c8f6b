#include "study/pfo-array-writer.h"

#include "base/pfo-parallel.h"
#include "base/pfo-pool.h"
#include "study/pfo-array-block.h"
#include "study/pfo-zstd.h"

#define BLOCK_BYTES (PFO_ARRAY_BLOCK_CELLS * sizeof (guint64))

/* Most bytes of ids and times are either constant or random, so a closer search gains little. */
#define COMPRESSION_LEVEL (-4)

typedef struct
{
  char type;
  guint n_cells;
  gpointer owned;
} Array;

typedef struct
{
  char type;
  const guint8 *cells;
  gsize stride;
  gsize n_cells;

  gboolean is_done;
  char *frame;
  gsize length; /* or zstd's error */
} Block;

/* What one thread needs to compress a block. */
typedef struct
{
  ZSTD_CCtx *context;
  guint8 plain[BLOCK_BYTES];
  char frame[ZSTD_COMPRESSBOUND (BLOCK_BYTES)];
} Bench;

struct PfoArrayWriter
{
  guint min_cells;
  guint64 size;
  GArray *arrays;
  GPtrArray *blocks;
  PfoPool pool; /* started once there is work */

  GMutex lock;
  GPtrArray *spare_benches;
  GCond has_progressed;
};

static void
clear_array (gpointer array)
{
  g_free (((Array *) array)->owned);
}

static void
free_block (gpointer block)
{
  g_free (((Block *) block)->frame);
  g_free (block);
}

static void
free_bench (gpointer bench)
{
  ZSTD_freeCCtx (((Bench *) bench)->context);
  g_free (bench);
}

PfoArrayWriter *
pfo_array_writer_new (guint min_cells)
{
  PfoArrayWriter *writer = g_new0 (PfoArrayWriter, 1);

  writer->min_cells = min_cells;
  writer->arrays = g_array_new (FALSE, FALSE, sizeof (Array));
  g_array_set_clear_func (writer->arrays, clear_array);
  writer->blocks = g_ptr_array_new_with_free_func (free_block);
  writer->spare_benches = g_ptr_array_new_with_free_func (free_bench);
  g_mutex_init (&writer->lock);
  g_cond_init (&writer->has_progressed);
  return writer;
}

void
pfo_array_writer_free (PfoArrayWriter *writer)
{
  pfo_pool_stop (&writer->pool, TRUE);
  g_array_unref (writer->arrays);
  g_ptr_array_unref (writer->blocks);
  g_ptr_array_unref (writer->spare_benches);
  g_cond_clear (&writer->has_progressed);
  g_mutex_clear (&writer->lock);
  g_free (writer);
}

gboolean
pfo_array_writer_wants (const PfoArrayWriter *writer, guint n_cells)
{
  return writer != NULL && n_cells >= writer->min_cells;
}

static Bench *
take_bench (PfoArrayWriter *writer)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&writer->lock);
  Bench *bench;

  if (writer->spare_benches->len > 0)
    return g_ptr_array_steal_index (writer->spare_benches, writer->spare_benches->len - 1);
  bench = g_new (Bench, 1);
  bench->context = pfo_compressor_new (COMPRESSION_LEVEL);
  return bench;
}

static void
compress_block (gpointer task, gpointer data)
{
  PfoArrayWriter *writer = data;
  Block *block = task;
  Bench *bench = take_bench (writer);
  gsize size = pfo_array_block_encode (block->type, block->cells, block->stride, block->n_cells, bench->plain);

  block->length = ZSTD_compress2 (bench->context, bench->frame, sizeof bench->frame, bench->plain, size);
  if (!ZSTD_isError (block->length))
    block->frame = g_memdup2 (bench->frame, block->length);

  g_mutex_lock (&writer->lock);
  g_ptr_array_add (writer->spare_benches, bench);
  block->is_done = TRUE;
  g_cond_signal (&writer->has_progressed);
  g_mutex_unlock (&writer->lock);
}

static void
start_block (PfoArrayWriter *writer, Block *block)
{
  g_ptr_array_add (writer->blocks, block);
  /* One processor is left for what comes first in the file, so that the disk can start early. */
  if (writer->pool.func == NULL)
    writer->pool = pfo_pool_start (compress_block, writer, CLAMP (g_get_num_processors () - 1, 1, PFO_MAX_WORKERS));
  pfo_pool_push (&writer->pool, block);
}

GVariant *
pfo_array_writer_add (PfoArrayWriter *writer, const GVariantType *type, gconstpointer cells, gsize stride,
                      guint n_cells, gpointer owned)
{
  Array array = { g_variant_type_peek_string (type)[1], n_cells, owned };

  for (guint64 first = 0; first < n_cells; first += PFO_ARRAY_BLOCK_CELLS)
    {
      Block block = { array.type, (const guint8 *) cells + first * stride, stride,
                      pfo_array_block_length (n_cells, first) };

      start_block (writer, g_memdup2 (&block, sizeof block));
    }
  writer->size += n_cells * pfo_array_cell_size (array.type);
  return g_variant_new_handle ((gint32) g_array_append_val (writer->arrays, array)->len - 1);
}

guint64
pfo_array_writer_get_size (const PfoArrayWriter *writer)
{
  return writer->size;
}

GVariant *
pfo_array_writer_describe (const PfoArrayWriter *writer)
{
  GVariantBuilder all = G_VARIANT_BUILDER_INIT (PFO_ARRAY_LIST_TYPE);

  for (guint i = 0; i < writer->arrays->len; i++)
    g_variant_builder_add (&all, "(yu)", g_array_index (writer->arrays, Array, i).type,
                           g_array_index (writer->arrays, Array, i).n_cells);
  return g_variant_builder_end (&all);
}

gboolean
pfo_array_writer_drain (PfoArrayWriter *writer, PfoSinkFunc func, gpointer sink, const PfoJob *job, GError **error)
{
  if (writer->pool.threads != NULL)
    g_thread_pool_set_max_threads (writer->pool.threads, (gint) MIN (g_get_num_processors (), PFO_MAX_WORKERS), NULL);
  for (guint i = 0; i < writer->blocks->len; i++)
    {
      Block *block = writer->blocks->pdata[i];
      gboolean has_time;

      g_mutex_lock (&writer->lock);
      while (!block->is_done)
        g_cond_wait (&writer->has_progressed, &writer->lock);
      has_time = i + 1 < writer->blocks->len && !((const Block *) writer->blocks->pdata[i + 1])->is_done;
      g_mutex_unlock (&writer->lock);
      if (!pfo_job_check (job, error) || !pfo_compressor_check (block->length, error)
          || !func (sink, block->frame, block->length, has_time, error))
        return FALSE;
      g_clear_pointer (&block->frame, g_free);
    }
  return TRUE;
}

static gboolean
append_to_string (gpointer string, gconstpointer bytes, gsize length, gboolean has_time, GError **error)
{
  g_string_append_len (string, bytes, (gssize) length);
  return TRUE;
}

gboolean
pfo_array_writer_append_to (PfoArrayWriter *writer, GString *string, const PfoJob *job, GError **error)
{
  return pfo_array_writer_drain (writer, append_to_string, string, job, error);
}

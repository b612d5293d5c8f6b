#include "study/pfo-long-arrays.h"

#include <string.h>

#include "model/pfo-parallel.h"
#include "study/pfo-zstd.h"

/* zstd chooses its codes anew after this many bytes, so each plane gets its own. */
#define BLOCK_CELLS 131072
#define BLOCK_BYTES (BLOCK_CELLS * sizeof (guint64))

/* A fixed count lets the compiler use vector instructions. */
#define TILE_CELLS 64

#define DESCRIPTION_TYPE G_VARIANT_TYPE ("a(yu)")

typedef struct
{
  char type; /* 'u', 't' or 'd' */
  guint n_cells;

  const guint8 *cells;
  gsize stride;
  gpointer owned;

  guint first_frame;
  gboolean is_taken;
} Array;

struct PfoLongArrays
{
  GArray *all;
  GPtrArray *frames; /* where each starts in a loaded file, and where the last ends */
  guint min_cells;
};

static gsize
get_cell_size (const Array *array)
{
  return array->type == 'u' ? sizeof (guint32) : sizeof (guint64);
}

static guint
count_in_block (const Array *array, guint first)
{
  return MIN (BLOCK_CELLS, array->n_cells - first);
}

static void
clear_array (gpointer array)
{
  g_free (((Array *) array)->owned);
}

PfoLongArrays *
pfo_long_arrays_new (guint min_cells)
{
  PfoLongArrays *arrays = g_new (PfoLongArrays, 1);

  *arrays = (PfoLongArrays){ g_array_new (FALSE, FALSE, sizeof (Array)), g_ptr_array_new (), min_cells };
  g_array_set_clear_func (arrays->all, clear_array);
  return arrays;
}

void
pfo_long_arrays_free (PfoLongArrays *arrays)
{
  g_array_unref (arrays->all);
  g_ptr_array_unref (arrays->frames);
  g_free (arrays);
}

gboolean
pfo_long_arrays_wants (const PfoLongArrays *arrays, guint n_cells)
{
  return arrays != NULL && n_cells >= arrays->min_cells;
}

guint
pfo_long_arrays_count (const PfoLongArrays *arrays)
{
  return arrays->all->len;
}

guint64
pfo_long_arrays_get_size (const PfoLongArrays *arrays)
{
  guint64 size = 0;

  for (guint i = 0; i < arrays->all->len; i++)
    size += (guint64) g_array_index (arrays->all, Array, i).n_cells
            * get_cell_size (&g_array_index (arrays->all, Array, i));
  return size;
}

GVariant *
pfo_long_arrays_add (PfoLongArrays *arrays, const GVariantType *type, gconstpointer cells, gsize stride, guint n_cells,
                     gpointer owned)
{
  Array array = { g_variant_type_peek_string (type)[1], n_cells, cells, stride, owned };

  return g_variant_new_handle ((gint32) g_array_append_val (arrays->all, array)->len - 1);
}

GVariant *
pfo_long_arrays_describe (const PfoLongArrays *arrays)
{
  GVariantBuilder all = G_VARIANT_BUILDER_INIT (DESCRIPTION_TYPE);

  for (guint i = 0; i < arrays->all->len; i++)
    g_variant_builder_add (&all, "(yu)", g_array_index (arrays->all, Array, i).type,
                           g_array_index (arrays->all, Array, i).n_cells);
  return g_variant_builder_end (&all);
}

/* Puts the bytes of `count` words into four planes that lie `plane_size` apart. */
static inline void
split_tile (const guint32 *words, guint count, guint8 *planes, gsize plane_size)
{
#pragma GCC unroll 4
  for (guint byte = 0; byte < sizeof *words; byte++)
    {
      guint8 plane[TILE_CELLS];

      for (guint i = 0; i < TILE_CELLS; i++)
        plane[i] = (guint8) (words[i] >> 8 * byte);
      if (count == TILE_CELLS)
        memcpy (planes + byte * plane_size, plane, TILE_CELLS);
      else
        memcpy (planes + byte * plane_size, plane, count);
    }
}

/* Figures repeat whole. Ids and times do not, but their high bytes hardly vary. */
static void
encode_block (const Array *array, guint first, guint8 *block)
{
  const guint8 *cell = array->cells + first * array->stride;
  gsize n = count_in_block (array, first), stride = array->stride;
  guint32 low[TILE_CELLS] = { 0 }, high[TILE_CELLS] = { 0 };
  guint64 value, before = 0;

  for (gsize i = 0; array->type == 'd' && i < n; i++, cell += stride)
    {
      memcpy (&value, cell, sizeof value);
      ((guint64 *) block)[i] = GUINT64_TO_LE (value);
    }
  for (gsize tile = 0; array->type != 'd' && tile < n; tile += TILE_CELLS)
    {
      guint count = MIN (TILE_CELLS, n - tile);

      if (array->type == 'u')
        for (guint i = 0; i < count; i++, cell += stride)
          memcpy (&low[i], cell, sizeof *low);
      else
        {
          for (guint i = 0; i < count; i++, cell += stride, before = value)
            {
              memcpy (&value, cell, sizeof value);
              low[i] = (guint32) (value - before);
              high[i] = (guint32) ((value - before) >> 32);
            }
          split_tile (high, count, block + sizeof *low * n + tile, n);
        }
      split_tile (low, count, block + tile, n);
    }
}

static guint32
join_planes (const guint8 *planes, gsize plane_size)
{
  return planes[0] | planes[plane_size] << 8 | planes[2 * plane_size] << 16 | (guint32) planes[3 * plane_size] << 24;
}

static void
decode_block (const Array *array, const guint8 *block, gsize n, gpointer cells)
{
  guint64 value = 0;

  if (array->type == 'd')
    for (gsize i = 0; i < n; i++)
      ((guint64 *) cells)[i] = GUINT64_FROM_LE (((const guint64 *) block)[i]);
  else if (array->type == 'u')
    for (gsize i = 0; i < n; i++)
      ((guint32 *) cells)[i] = join_planes (block + i, n);
  else
    for (gsize i = 0; i < n; i++)
      ((guint64 *) cells)[i] = value += join_planes (block + i, n) | (guint64) join_planes (block + 4 * n + i, n) << 32;
}

typedef struct
{
  const Array *array;
  guint first;
  char *frame;
  gsize length; /* or zstd's error */
} Piece;

typedef struct
{
  const GArray *all;
  GString *file;
  const PfoJob *job;
  GError *error;
  guint next_array;
  guint64 next_cell;
  Piece pieces[PFO_PIPELINE_SLOTS];
  guint8 *blocks[PFO_MAX_WORKERS];
  ZSTD_CCtx *contexts[PFO_MAX_WORKERS];
} Writing;

static gboolean
begin_writing (guint slot, gpointer data)
{
  Writing *writing = data;
  Piece *piece = &writing->pieces[slot];

  if (writing->next_array == writing->all->len)
    return FALSE;
  piece->array = &g_array_index (writing->all, Array, writing->next_array);
  piece->first = (guint) writing->next_cell;
  writing->next_cell += BLOCK_CELLS;
  if (writing->next_cell >= piece->array->n_cells)
    {
      writing->next_array++;
      writing->next_cell = 0;
    }
  return TRUE;
}

static void
compress_block (guint slot, guint worker, gpointer data)
{
  Writing *writing = data;
  Piece *piece = &writing->pieces[slot];

  if (writing->blocks[worker] == NULL)
    {
      writing->blocks[worker] = g_malloc (BLOCK_BYTES);
      writing->contexts[worker] = pfo_compressor_new ();
    }
  if (piece->frame == NULL)
    piece->frame = g_malloc (ZSTD_compressBound (BLOCK_BYTES));
  encode_block (piece->array, piece->first, writing->blocks[worker]);
  piece->length = ZSTD_compress2 (writing->contexts[worker], piece->frame, ZSTD_compressBound (BLOCK_BYTES),
                                  writing->blocks[worker],
                                  count_in_block (piece->array, piece->first) * get_cell_size (piece->array));
}

static gboolean
end_writing (guint slot, gpointer data)
{
  Writing *writing = data;
  const Piece *piece = &writing->pieces[slot];

  if (!pfo_compressor_check (piece->length, &writing->error))
    return FALSE;
  g_string_append_len (writing->file, piece->frame, (gssize) piece->length);
  return pfo_job_check (writing->job, &writing->error);
}

gboolean
pfo_long_arrays_write (const PfoLongArrays *arrays, GString *file, const PfoJob *job, GError **error)
{
  Writing writing = { arrays->all, file, job };

  pfo_pipeline_run (&(PfoPipeline){ begin_writing, compress_block, end_writing }, &writing);
  for (guint i = 0; i < PFO_PIPELINE_SLOTS; i++)
    g_free (writing.pieces[i].frame);
  for (guint i = 0; i < PFO_MAX_WORKERS; i++)
    {
      g_free (writing.blocks[i]);
      ZSTD_freeCCtx (writing.contexts[i]);
    }
  if (writing.error == NULL)
    return TRUE;
  g_propagate_error (error, writing.error);
  return FALSE;
}

PfoLongArrays *
pfo_long_arrays_open (GVariant *description, const char *frames, gsize length)
{
  g_autoptr (PfoLongArrays) arrays = pfo_long_arrays_new (PFO_LONG_ARRAY_CELLS);
  const char *end = frames + length;

  if (description != NULL && !g_variant_is_of_type (description, DESCRIPTION_TYPE))
    return NULL;
  for (gsize i = 0; description != NULL && i < g_variant_n_children (description); i++)
    {
      Array array = { .first_frame = arrays->frames->len };

      g_variant_get_child (description, i, "(yu)", &array.type, &array.n_cells);
      if ((array.type != 'u' && array.type != 't' && array.type != 'd') || array.n_cells == 0)
        return NULL;
      for (guint64 first = 0; first < array.n_cells; first += BLOCK_CELLS)
        {
          gsize size = pfo_frame_measure (frames, end - frames);

          if (size == 0
              || ZSTD_getFrameContentSize (frames, size) != count_in_block (&array, first) * get_cell_size (&array))
            return NULL;
          g_ptr_array_add (arrays->frames, (gpointer) frames);
          frames += size;
        }
      g_array_append_val (arrays->all, array);
    }
  g_ptr_array_add (arrays->frames, (gpointer) frames);
  return frames == end ? g_steal_pointer (&arrays) : NULL;
}

static Array *
find_array (const PfoLongArrays *arrays, GVariant *handle)
{
  guint index = (guint) g_variant_get_handle (handle);

  return index < arrays->all->len ? &g_array_index (arrays->all, Array, index) : NULL;
}

guint
pfo_long_arrays_get_length (const PfoLongArrays *arrays, GVariant *handle)
{
  const Array *array = find_array (arrays, handle);

  return array != NULL && !array->is_taken ? array->n_cells : 0;
}

GVariant *
pfo_long_arrays_take (PfoLongArrays *arrays, GVariant *handle, const GVariantType *type)
{
  Array *array = find_array (arrays, handle);

  /* One array in many places would make a small file fill the memory. */
  if (array == NULL || array->is_taken || array->type != g_variant_type_peek_string (type)[1])
    return NULL;
  array->is_taken = TRUE;

  gsize cell_size = get_cell_size (array);
  const char *const *frame = (const char *const *) arrays->frames->pdata + array->first_frame;
  g_autofree guint8 *block = g_malloc (count_in_block (array, 0) * cell_size);
  g_autofree guint8 *cells = g_malloc_n (array->n_cells, cell_size);

  for (guint64 first = 0; first < array->n_cells; first += BLOCK_CELLS, frame++)
    {
      gsize n = count_in_block (array, first);

      if (ZSTD_decompress (block, n * cell_size, frame[0], frame[1] - frame[0]) != n * cell_size)
        return NULL;
      decode_block (array, block, n, cells + first * cell_size);
    }

  g_autoptr (GBytes) bytes = g_bytes_new_take (g_steal_pointer (&cells), array->n_cells * cell_size);

  return g_variant_ref_sink (g_variant_new_from_bytes (type, bytes, TRUE));
}

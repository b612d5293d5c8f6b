#include "study/pfo-long-arrays.h"

#include "study/pfo-array-block.h"
#include "study/pfo-zstd.h"

typedef struct
{
  char type;
  guint n_cells;
  guint first_frame;
  gboolean is_taken;
} Array;

struct PfoLongArrays
{
  GArray *all;
  GPtrArray *frames; /* where each starts, and where the last ends */
};

void
pfo_long_arrays_free (PfoLongArrays *arrays)
{
  g_array_unref (arrays->all);
  g_ptr_array_unref (arrays->frames);
  g_free (arrays);
}

guint64
pfo_long_arrays_get_size (const PfoLongArrays *arrays)
{
  guint64 size = 0;

  for (guint i = 0; i < arrays->all->len; i++)
    size += (guint64) g_array_index (arrays->all, Array, i).n_cells
            * pfo_array_cell_size (g_array_index (arrays->all, Array, i).type);
  return size;
}

PfoLongArrays *
pfo_long_arrays_open (GVariant *description, const char *frames, gsize length)
{
  g_autoptr (PfoLongArrays) arrays = g_new (PfoLongArrays, 1);
  const char *end = frames + length;

  *arrays = (PfoLongArrays){ g_array_new (FALSE, FALSE, sizeof (Array)), g_ptr_array_new () };
  if (description != NULL && !g_variant_is_of_type (description, PFO_ARRAY_LIST_TYPE))
    return NULL;
  for (gsize i = 0; description != NULL && i < g_variant_n_children (description); i++)
    {
      Array array = { .first_frame = arrays->frames->len };

      g_variant_get_child (description, i, "(yu)", &array.type, &array.n_cells);
      if ((array.type != 'u' && array.type != 't' && array.type != 'd') || array.n_cells == 0)
        return NULL;
      for (guint64 first = 0; first < array.n_cells; first += PFO_ARRAY_BLOCK_CELLS)
        {
          gsize size = pfo_frame_measure (frames, end - frames);

          if (size == 0
              || !pfo_array_block_fits (array.type, pfo_array_block_length (array.n_cells, first),
                                        ZSTD_getFrameContentSize (frames, size)))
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

  gsize cell_size = pfo_array_cell_size (array->type);
  const char *const *frame = (const char *const *) arrays->frames->pdata + array->first_frame;
  g_autofree guint8 *block = g_malloc (pfo_array_block_length (array->n_cells, 0) * cell_size);
  g_autofree guint8 *cells = g_malloc_n (array->n_cells, cell_size);

  for (guint64 first = 0; first < array->n_cells; first += PFO_ARRAY_BLOCK_CELLS, frame++)
    {
      gsize n = pfo_array_block_length (array->n_cells, first);
      gsize size = ZSTD_decompress (block, n * cell_size, frame[0], frame[1] - frame[0]);

      if (ZSTD_isError (size))
        return NULL;
      pfo_array_block_decode (array->type, block, size, n, cells + first * cell_size);
    }

  g_autoptr (GBytes) bytes = g_bytes_new_take (g_steal_pointer (&cells), array->n_cells * cell_size);

  return g_variant_ref_sink (g_variant_new_from_bytes (type, bytes, TRUE));
}

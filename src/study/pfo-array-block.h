/* A block of a long array, laid out so that it compresses well. docs/file-format.md gives the layout. */
#pragma once

#include <glib.h>

/* zstd chooses its codes anew after this many bytes, so each plane gets its own. */
#define PFO_ARRAY_BLOCK_CELLS 131072

/* The type and the length of each long array of a file. A type is 'u', 't' or 'd', as in GVariant. */
#define PFO_ARRAY_LIST_TYPE G_VARIANT_TYPE ("a(yu)")

static inline gsize
pfo_array_cell_size (char type)
{
  return type == 'u' ? sizeof (guint32) : sizeof (guint64);
}

/* The cells of the block that starts at `first`. */
static inline gsize
pfo_array_block_length (guint n_cells, guint64 first)
{
  return MIN (PFO_ARRAY_BLOCK_CELLS, n_cells - first);
}

/* The `n` cells lie `stride` bytes apart. `block` needs room for them all; returns how many of its bytes to keep. */
gsize pfo_array_block_encode (char type, const guint8 *cell, gsize stride, gsize n, guint8 *block);

/* Whether a block of `n` cells can have `size` bytes. Only such a block can be decoded. */
gboolean pfo_array_block_fits (char type, gsize n, guint64 size);
/* Uses the rest of `block`, which needs room for all cells. */
void pfo_array_block_decode (char type, guint8 *block, gsize size, gsize n, gpointer cells);

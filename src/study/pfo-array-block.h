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

/* The `n` cells lie `stride` bytes apart. Returns `block`, or the cells where they are laid out so already. */
const guint8 *pfo_array_block_encode (char type, const guint8 *cell, gsize stride, gsize n, guint8 *block);
void pfo_array_block_decode (char type, const guint8 *block, gsize n, gpointer cells);

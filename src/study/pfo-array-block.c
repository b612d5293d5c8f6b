#include "study/pfo-array-block.h"

#include <string.h>

/* A fixed count lets the compiler use vector instructions. */
#define TILE_CELLS 64

#define WORD_PLANES 4

/* Puts the bytes of `count` words into four planes that lie `plane_size` apart, and returns the bits that any has. */
static inline guint32
split_tile (const guint32 *words, guint count, guint8 *planes, gsize plane_size)
{
  guint32 bits = 0;

#pragma GCC unroll 4
  for (guint byte = 0; byte < WORD_PLANES; byte++)
    {
      guint8 plane[TILE_CELLS];

      for (guint i = 0; i < TILE_CELLS; i++)
        plane[i] = (guint8) (words[i] >> 8 * byte);
      if (count == TILE_CELLS)
        memcpy (planes + byte * plane_size, plane, TILE_CELLS);
      else
        memcpy (planes + byte * plane_size, plane, count);
    }
  for (guint i = 0; i < TILE_CELLS; i++)
    bits |= words[i];
  return bits;
}

/* Figures repeat whole, and a recording at a fixed period has only one. */
static gsize
encode_figures (const guint8 *cell, gsize stride, gsize n, guint64 *block)
{
  if (stride == sizeof *block && memcmp (cell, cell + stride, (n - 1) * stride) == 0)
    n = 1;
  for (gsize i = 0; i < n; i++, cell += stride)
    {
      memcpy (&block[i], cell, sizeof *block);
      block[i] = GUINT64_TO_LE (block[i]);
    }
  return n * sizeof *block;
}

/* Ids and times do not repeat, but their high bytes hardly vary. */
gsize
pfo_array_block_encode (char type, const guint8 *cell, gsize stride, gsize n, guint8 *block)
{
  guint32 low[TILE_CELLS] = { 0 }, high[TILE_CELLS] = { 0 };
  guint64 value, before = 0, bits = 0;
  gsize n_planes = 1;

  if (type == 'd')
    return encode_figures (cell, stride, n, (guint64 *) block);
  for (gsize tile = 0; tile < n; tile += TILE_CELLS)
    {
      guint count = MIN (TILE_CELLS, n - tile);

      if (type == 'u' && stride == sizeof *low && count == TILE_CELLS)
        {
          memcpy (low, cell, sizeof low);
          cell += sizeof low;
        }
      else if (type == 'u')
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
          bits |= (guint64) split_tile (high, count, block + WORD_PLANES * n + tile, n) << 32;
        }
      bits |= split_tile (low, count, block + tile, n);
    }
  while ((bits >>= 8) != 0)
    n_planes++;
  return n_planes * n;
}

gboolean
pfo_array_block_fits (char type, gsize n, guint64 size)
{
  if (type == 'd')
    return size == sizeof (double) || size == n * sizeof (double);
  return size > 0 && size % n == 0 && size / n <= pfo_array_cell_size (type);
}

static guint32
join_planes (const guint8 *planes, gsize plane_size)
{
  return planes[0] | planes[plane_size] << 8 | planes[2 * plane_size] << 16 | (guint32) planes[3 * plane_size] << 24;
}

void
pfo_array_block_decode (char type, guint8 *block, gsize size, gsize n, gpointer cells)
{
  guint64 value = 0;

  if (type == 'd')
    {
      for (gsize i = 0; i < n; i++)
        ((guint64 *) cells)[i] = GUINT64_FROM_LE (((const guint64 *) block)[size > sizeof value ? i : 0]);
      return;
    }
  memset (block + size, 0, n * pfo_array_cell_size (type) - size);
  if (type == 'u')
    for (gsize i = 0; i < n; i++)
      ((guint32 *) cells)[i] = join_planes (block + i, n);
  else
    for (gsize i = 0; i < n; i++)
      ((guint64 *) cells)[i] = value +=
          join_planes (block + i, n) | (guint64) join_planes (block + WORD_PLANES * n + i, n) << 32;
}

#include "study/pfo-array-block.h"

#include <string.h>

/* A fixed count lets the compiler use vector instructions. */
#define TILE_CELLS 64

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
const guint8 *
pfo_array_block_encode (char type, const guint8 *cell, gsize stride, gsize n, guint8 *block)
{
  guint32 low[TILE_CELLS] = { 0 }, high[TILE_CELLS] = { 0 };
  guint64 value, before = 0;

  if (type == 'd' && stride == sizeof (double) && G_BYTE_ORDER == G_LITTLE_ENDIAN)
    return cell;
  for (gsize i = 0; type == 'd' && i < n; i++, cell += stride)
    {
      memcpy (&value, cell, sizeof value);
      ((guint64 *) block)[i] = GUINT64_TO_LE (value);
    }
  for (gsize tile = 0; type != 'd' && tile < n; tile += TILE_CELLS)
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
          split_tile (high, count, block + sizeof *low * n + tile, n);
        }
      split_tile (low, count, block + tile, n);
    }
  return block;
}

static guint32
join_planes (const guint8 *planes, gsize plane_size)
{
  return planes[0] | planes[plane_size] << 8 | planes[2 * plane_size] << 16 | (guint32) planes[3 * plane_size] << 24;
}

void
pfo_array_block_decode (char type, const guint8 *block, gsize n, gpointer cells)
{
  guint64 value = 0;

  if (type == 'd')
    for (gsize i = 0; i < n; i++)
      ((guint64 *) cells)[i] = GUINT64_FROM_LE (((const guint64 *) block)[i]);
  else if (type == 'u')
    for (gsize i = 0; i < n; i++)
      ((guint32 *) cells)[i] = join_planes (block + i, n);
  else
    for (gsize i = 0; i < n; i++)
      ((guint64 *) cells)[i] = value += join_planes (block + i, n) | (guint64) join_planes (block + 4 * n + i, n) << 32;
}

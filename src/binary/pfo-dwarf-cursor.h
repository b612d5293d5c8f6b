/* Reads the numbers of little-endian DWARF. Past the end they are all 0. */
#pragma once

#include <glib.h>

typedef struct
{
  const guint8 *at, *end; /* `at` is NULL after a fault */
} PfoDwarfCursor;

static inline const guint8 *
pfo_dwarf_take (PfoDwarfCursor *cursor, guint64 size)
{
  const guint8 *start = cursor->at != NULL && size <= (guint64) (cursor->end - cursor->at) ? cursor->at : NULL;

  cursor->at = start != NULL ? start + size : NULL;
  return start;
}

static inline guint64
pfo_dwarf_take_number (PfoDwarfCursor *cursor, guint size)
{
  const guint8 *bytes = pfo_dwarf_take (cursor, size);
  guint64 number = 0;

  for (guint i = 0; bytes != NULL && i < size; i++)
    number |= (guint64) bytes[i] << 8 * i;
  return number;
}

static inline guint64
pfo_dwarf_take_leb (PfoDwarfCursor *cursor)
{
  guint64 number = 0, byte = 0x80;

  for (guint shift = 0; (byte & 0x80) != 0 && shift < 64; shift += 7)
    number |= ((byte = pfo_dwarf_take_number (cursor, 1)) & 0x7f) << shift;
  return number;
}

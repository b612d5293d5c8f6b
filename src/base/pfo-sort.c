#include "base/pfo-sort.h"

#include <math.h>
#include <string.h>

#include "base/pfo-memory.h"

/* Below this the counting passes cost more than they save. */
#define RADIX_FROM 64

/* Texts lie all over memory, so this many are asked for at once. */
#define BATCH 64

guint64
pfo_sort_key (double value, gboolean ascending)
{
  guint64 bits;

  if (isnan (value))
    return PFO_SORT_ABSENT;
  value = value == 0 ? 0.0 : ascending ? value : -value;
  memcpy (&bits, &value, sizeof bits);
  return bits >> 63 ? ~bits : bits | G_GUINT64_CONSTANT (1) << 63;
}

static void
insertion_sort (PfoSortItem *items, guint n)
{
  for (guint i = 1; i < n; i++)
    {
      PfoSortItem item = items[i];
      guint j = i;

      for (; j > 0 && items[j - 1].key > item.key; j--)
        items[j] = items[j - 1];
      items[j] = item;
    }
}

static void
radix_sort (PfoSortItem *items, guint n, guint64 varying_bits)
{
  g_autofree PfoSortItem *spare = pfo_new_dense (PfoSortItem, n);
  PfoSortItem *from = items, *to = spare;

  for (guint shift = 0; shift < 64; shift += 8)
    {
      guint starts[257] = { 0 };
      PfoSortItem *sorted = to;

      if ((varying_bits >> shift & 0xff) == 0)
        continue;
      for (guint i = 0; i < n; i++)
        starts[(from[i].key >> shift & 0xff) + 1]++;
      for (guint digit = 1; digit < 256; digit++)
        starts[digit] += starts[digit - 1];
      for (guint i = 0; i < n; i++)
        to[starts[from[i].key >> shift & 0xff]++] = from[i];
      to = from;
      from = sorted;
    }
  if (from != items)
    memcpy (items, from, n * sizeof *items);
}

void
pfo_sort_items (PfoSortItem *items, guint n)
{
  guint64 varying_bits = 0;
  gboolean in_order = TRUE;

  for (guint i = 1; i < n; i++)
    {
      varying_bits |= items[i].key ^ items[0].key;
      in_order &= items[i - 1].key <= items[i].key;
    }
  if (in_order)
    return;
  if (n < RADIX_FROM)
    insertion_sort (items, n);
  else
    radix_sort (items, n, varying_bits);
}

static guint64
text_key (const char *text)
{
  const guint64 ones = G_MAXUINT64 / 0xff;
  guint64 key = 0, low;

  memcpy (&key, text, strnlen (text, sizeof key));

  /* Adds 0x20 to each byte from A to Z. */
  low = key & ones * 0x7f;
  key |= ((low + ones * (0x80 - 'A')) & ~(low + ones * (0x7f - 'Z')) & ~key & ones * 0x80) >> 2;
  return GUINT64_FROM_BE (key);
}

typedef struct
{
  guint start, n;
} Range;

/* Gives the items of all the ranges the next bytes of their texts. Ranges are often too short to fetch ahead within. */
static void
load_keys (PfoSortItem *items, const GArray *ranges, const char *const *texts, gsize offset, guint64 flip)
{
  PfoSortItem *batch[BATCH];
  guint n = 0;

  for (guint r = 0; r < ranges->len; r++)
    {
      const Range *range = &g_array_index (ranges, Range, r);

      for (guint i = 0; i < range->n; i++)
        {
          batch[n++] = &items[range->start + i];
          if (n < BATCH && (i + 1 < range->n || r + 1 < ranges->len))
            continue;
          for (guint k = 0; k < n; k++)
            __builtin_prefetch (texts[batch[k]->index] + offset);
          for (guint k = 0; k < n; k++)
            batch[k]->key = text_key (texts[batch[k]->index] + offset) ^ flip;
          n = 0;
        }
    }
}

/* Eight bytes at a time: items that tie on them are sorted again by the next eight. */
void
pfo_sort_items_by_text (PfoSortItem *items, guint n, const char *const *texts, gboolean ascending)
{
  g_autoptr (GArray) ranges = g_array_new (FALSE, FALSE, sizeof (Range));
  const guint64 flip = ascending ? 0 : G_MAXUINT64;

  g_array_append_vals (ranges, &(Range){ 0, n }, n > 1);
  for (gsize offset = 0; ranges->len > 0; offset += sizeof (guint64))
    {
      guint n_ranges = ranges->len;

      load_keys (items, ranges, texts, offset, flip);
      for (guint r = 0; r < n_ranges; r++)
        {
          Range range = g_array_index (ranges, Range, r);
          PfoSortItem *part = items + range.start;

          pfo_sort_items (part, range.n);
          for (guint i = 0, end = 0; i < range.n; i = end)
            {
              while (end < range.n && part[end].key == part[i].key)
                end++;
              if (end - i > 1 && ((part[i].key ^ flip) & 0xff) != 0)
                g_array_append_vals (ranges, &(Range){ range.start + i, end - i }, 1);
            }
        }
      g_array_remove_range (ranges, 0, n_ranges);
    }
}

GArray *
pfo_rank (const double *weights, guint n)
{
  g_autofree PfoSortItem *items = pfo_new_dense (PfoSortItem, n);
  guint n_items = 0;
  GArray *ranks;

  for (guint i = 0; i < n; i++)
    if (!isnan (weights[i]))
      items[n_items++] = (PfoSortItem){ pfo_sort_key (weights[i], FALSE), i };
  pfo_sort_items (items, n_items);

  ranks = g_array_sized_new (FALSE, FALSE, sizeof (guint32), n_items);
  g_array_set_size (ranks, n_items);
  for (guint i = 0; i < n_items; i++)
    g_array_index (ranks, guint32, i) = items[i].index;
  return ranks;
}

double *
pfo_absent_new (gsize n)
{
  double *figures = pfo_new_dense (double, MAX (n, 1));

  for (gsize i = 0; i < n; i++)
    figures[i] = NAN;
  return figures;
}

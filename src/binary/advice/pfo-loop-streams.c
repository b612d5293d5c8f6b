/* Addresses that lie close together come from one made-up base, so they are one array. Looking at all of an array's
 * accesses at once keeps an unrolled loop, or one that reads each field of a struct, from passing for strided. */
#include "binary/advice/pfo-loop-trace.h"

#define SAME_BASE ((guint64) 1 << 32)
#define CACHE_LINE 64

static int
compare_addresses (gconstpointer a, gconstpointer b)
{
  guint64 x = ((const PfoTouch *) a)->address, y = ((const PfoTouch *) b)->address;

  return (x > y) - (x < y);
}

typedef struct
{
  guint64 used; /* bytes */
  guint64 longest_piece;
  guint n_pieces;
  gboolean is_even; /* the pieces start at equal distances, as in an unrolled loop */
} Coverage;

/* Of the touches' offsets within one advance. Reorders them. */
static Coverage
measure (PfoTouch *touches, guint count, guint64 period)
{
  Coverage coverage = { .is_even = TRUE };
  guint64 origin = touches[0].address, start = 0, end = 0, distance = 0;

  for (guint i = 0; i < count; i++)
    touches[i].address = (touches[i].address - origin) % period;
  qsort (touches, count, sizeof *touches, compare_addresses);
  for (guint i = 0; i < count; i++)
    {
      guint64 offset = touches[i].address, stop = MAX (end, offset + touches[i].step->effect.bytes);

      if (i == 0 || offset > end)
        {
          coverage.is_even &= coverage.n_pieces++ < 2 || offset - start == distance;
          distance = offset - start;
          start = end = offset;
        }
      coverage.used += stop - end;
      end = stop;
      coverage.longest_piece = MAX (coverage.longest_piece, end - start);
    }
  coverage.is_even &= distance * coverage.n_pieces == period;
  return coverage;
}

static guint64
get_period (const PfoTouch *touch)
{
  return touch->advance < 0 ? -(guint64) touch->advance : (guint64) touch->advance;
}

static void
sort_stream (PfoLoopBody *body, PfoTouch *touches, guint count)
{
  PfoAccess access = touches[0].step->access;
  guint64 period = get_period (touches), stride = 0;

  if (access == PFO_ACCESS_STRIDED || access == PFO_ACCESS_UNKNOWN_STRIDE)
    {
      Coverage coverage = measure (touches, count, period);

      if (coverage.used > period / 2 || coverage.longest_piece >= CACHE_LINE)
        access = PFO_ACCESS_CONTIGUOUS;
      else if (access == PFO_ACCESS_STRIDED)
        stride = coverage.is_even ? period / coverage.n_pieces : period;
    }
  body->n_streams[access]++;
  for (guint i = 0; i < count; i++)
    {
      touches[i].step->access = access;
      touches[i].step->stride = stride;
    }
}

void
pfo_loop_sort_streams (PfoLoopBody *body, GArray *touches)
{
  PfoTouch *all = (PfoTouch *) touches->data;

  g_array_sort (touches, compare_addresses);
  for (guint start = 0, end; start < touches->len; start = end)
    {
      for (end = start + 1; end < touches->len; end++)
        if (all[end].address - all[start].address >= SAME_BASE || all[end].advance != all[start].advance
            || all[end].step->access != all[start].step->access)
          break;
      sort_stream (body, all + start, end - start);
    }
}

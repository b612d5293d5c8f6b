#include "import/perfdata/pfo-perf-pages.h"

#include "base/pfo-parallel.h"

#include <sys/mman.h>
#include <unistd.h>

#define WINDOW_SIZE ((gsize) 2 << 20)
#define MAPPED_BY_A_FAULT ((gsize) 64 << 10)

typedef struct
{
  guint part;
  gsize start, end;
} Window;

typedef struct
{
  const GArray *parts;
  PfoPerfWindowFunc func;
  gpointer data;
  Window last;
  Window ahead[PFO_PIPELINE_SLOTS];
  Window behind[PFO_PIPELINE_SLOTS]; /* what the slot held before */
} Scan;

void
pfo_perf_part_release (const PfoPerfPart *part, gsize start, gsize end)
{
  gsize into_page = (guintptr) (part->data + start) % (gsize) sysconf (_SC_PAGESIZE);

  if (part->fd >= 0 && end > start)
    madvise ((void *) (part->data + start - into_page), end - start + into_page, MADV_DONTNEED);
}

static const PfoPerfPart *
get_part (const Scan *scan, const Window *window)
{
  return &g_array_index (scan->parts, PfoPerfPart, window->part);
}

static gboolean
begin_window (guint slot, gpointer data)
{
  Scan *scan = data;
  Window *last = &scan->last;

  while (last->part < scan->parts->len && last->end == get_part (scan, last)->size)
    *last = (Window){ last->part + 1 };
  if (last->part == scan->parts->len)
    return FALSE;
  *last = (Window){ last->part, last->end, MIN (last->end + WINDOW_SIZE, get_part (scan, last)->size) };
  scan->behind[slot] = scan->ahead[slot];
  scan->ahead[slot] = *last;
  return TRUE;
}

static void
turn_pages (guint slot, guint worker, gpointer data)
{
  const Scan *scan = data;
  const Window *behind = &scan->behind[slot], *ahead = &scan->ahead[slot];

  pfo_perf_part_release (get_part (scan, behind), behind->start, behind->end);
  for (gsize at = ahead->start; at < ahead->end; at += MAPPED_BY_A_FAULT)
    (void) ((const volatile guint8 *) get_part (scan, ahead)->data)[at];
}

static gboolean
end_window (guint slot, gpointer data)
{
  const Scan *scan = data;

  return scan->func (scan->ahead[slot].part, scan->ahead[slot].end, scan->data);
}

void
pfo_perf_parts_scan (const GArray *parts, PfoPerfWindowFunc func, gpointer data)
{
  pfo_pipeline_run (&(PfoPipeline){ begin_window, turn_pages, end_window }, &(Scan){ parts, func, data });
}

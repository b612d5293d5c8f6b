#include "import/perfdata/pfo-perf-pages.h"

#include "model/pfo-parallel.h"

#include <sys/mman.h>
#include <unistd.h>

#define WINDOW_SIZE ((gsize) 2 << 20)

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

static void
advise (const PfoPerfPart *part, gsize start, gsize end, int advice)
{
  gsize into_page = (guintptr) (part->data + start) % (gsize) sysconf (_SC_PAGESIZE);

  if (part->mapped && end > start)
    madvise ((void *) (part->data + start - into_page), end - start + into_page, advice);
}

void
pfo_perf_part_release (const PfoPerfPart *part, gsize start, gsize end)
{
  advise (part, start, end, MADV_DONTNEED);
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
  advise (get_part (scan, ahead), ahead->start, ahead->end, MADV_POPULATE_READ);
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

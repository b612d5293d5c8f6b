#include "import/perf/pfo-perf-stat-line.h"

#include "import/pfo-scan.h"

static const char *const common_events[] = {
  "task-clock",       "cpu-clock",      "cycles",        "cpu-cycles",    "ref-cycles",
  "instructions",     "branches",       "branch-misses", "cache-misses",  "cache-references",
  "context-switches", "cpu-migrations", "page-faults",   "duration_time",
};

/* "cycles", "cycles:u" or "cpu_core/cycles/" */
static gboolean
is_common_event (const char *event, const char *end)
{
  const char *slash = memchr (event, '/', end - event);
  const char *name = slash != NULL ? slash + 1 : event;
  gsize length = strcspn (name, ":/ \t");

  for (guint i = 0; i < G_N_ELEMENTS (common_events); i++)
    if (strlen (common_events[i]) == length && strncmp (name, common_events[i], length) == 0)
      return TRUE;
  return FALSE;
}

static const char *
skip_figure (const char *text)
{
  return text + strspn (text, "0123456789.,'");
}

gboolean
pfo_perf_is_stat_line (const char *line)
{
  const char *figure = pfo_skip_blanks (line);
  const char *gap = g_ascii_isdigit (*figure) ? skip_figure (figure) : figure;

  if (gap == figure || !pfo_is_blank (*gap))
    return FALSE;

  const char *event = pfo_skip_blanks (gap);

  if (pfo_scan_literal (&event, "+- "))
    event = pfo_skip_blanks (skip_figure (event));
  if (pfo_scan_literal (&event, "seconds time elapsed"))
    return *pfo_skip_blanks (event) == '\0' || *pfo_skip_blanks (event) == '(';

  gboolean is_aligned = event - gap > 1 || *gap == '\t' || pfo_scan_literal (&event, "msec ");
  const char *end = pfo_skip_word (event = pfo_skip_blanks (event)), *rest = pfo_skip_blanks (end);

  if (!g_ascii_isalpha (*event))
    return FALSE;
  /* perf's remarks begin with a figure: "# 3.405 GHz". */
  if (*rest == '#' && g_ascii_isdigit (*pfo_skip_blanks (rest + 1)))
    return is_aligned || is_common_event (event, end);
  return is_aligned && (*rest == '\0' || *rest == '(') && is_common_event (event, end);
}

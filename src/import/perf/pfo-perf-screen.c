#include "import/perf/pfo-perf-screen.h"

#include <string.h>

#include "import/pfo-scan.h"

#define BAR "│"

const char *
pfo_perf_screen_split_name (char *line)
{
  char *kind = strstr (line, " [Percent: ");

  if (kind != NULL)
    *kind = '\0';

  char *gap = kind != NULL ? strstr (line, "  ") : g_strrstr (line, "() ");

  if (gap == NULL && kind != NULL)
    gap = strrchr (line, ' ');
  if (gap == NULL || gap == line)
    return NULL;

  const char *path = pfo_trim (gap + (kind != NULL ? 1 : strlen ("()")));

  *gap = '\0';
  return path;
}

/* "Percent", "Samples" or "Period" heads the figures. */
static const char *
skip_title (PfoPerfScreen *screen, const char *text)
{
  static const char *const titles[] = { "Percent", "Samples", "Period" };

  for (PfoPerfScreenUnit unit = 0; unit < G_N_ELEMENTS (titles) && screen->source_column == 0; unit++)
    if (pfo_scan_literal (&text, titles[unit]))
      screen->unit = unit;
  return pfo_skip_blanks (text);
}

static gboolean
scan_figure (const PfoPerfScreen *screen, const char *line, const char **cursor, double *figure)
{
  const char *p = *cursor;

  /* The address above a function is padded with zeros. */
  if (!g_ascii_isdigit (*p) || (*p == '0' && g_ascii_isdigit (p[1])) || !pfo_scan_decimal (&p, figure) || *figure > 1e20
      || !(pfo_is_blank (*p) || g_str_has_prefix (p, BAR))
      || (screen->source_column > 0 && (gsize) (p - line) > screen->source_column)
      || (screen->unit == PFO_PERF_SCREEN_PERCENT && (p - *cursor < 4 || g_ascii_isdigit (p[-3]))))
    return FALSE;
  *cursor = pfo_skip_blanks (p);
  return TRUE;
}

/* The offset that a jump leads to, "3e:", and the arrows and lines of jumps. */
static const char *
skip_marks (const char *text)
{
  const char *p = text;
  guint64 offset;

  p = pfo_scan_hex (&p, &offset) && *p == ':' && p[1] != '\0' && p[1] != ':' ? p + 1 : text;
  while (pfo_is_blank (*p) || (guchar) *p >= 0x80)
    p++;
  return p;
}

static gboolean
has_mnemonic (const char *text)
{
  const char *end = text + strspn (text, "abcdefghijklmnopqrstuvwxyz0123456789.");

  return g_ascii_islower (*text) && (*end == '\0' || *end == ' ') && strpbrk (text, ";=") == NULL
         && !g_str_has_suffix (text, "{");
}

gboolean
pfo_perf_screen_read_line (PfoPerfScreen *screen, char *line, double *figure, char **text)
{
  const char *p = skip_title (screen, pfo_skip_blanks (line));
  gboolean has_figure = scan_figure (screen, line, &p, figure);
  double other;

  /* With -l, the summary of the next function's lines comes before its title. */
  screen->has_ended |= g_str_has_prefix (p, "Sorted summary for file");
  while (has_figure && scan_figure (screen, line, &p, &other))
    ;
  if (pfo_scan_literal (&p, BAR))
    p = pfo_skip_blanks (p);

  const char *start = skip_marks (p);
  gsize column = p - line;

  *text = line + (start - line);
  if (!has_figure)
    *figure = 0;
  if (screen->source_column == 0 && !has_figure
      && (g_str_has_suffix (p, ">:") || g_str_has_prefix (p, "Disassembly of")))
    screen->source_column = column;
  return !screen->has_ended && *start != '\0'
         && (has_figure || (has_mnemonic (start) && (start != p || column > screen->source_column)));
}

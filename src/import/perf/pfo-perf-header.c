#include "import/perf/pfo-perf-header.h"

#include "import/pfo-scan.h"

const char *
pfo_perf_skip_comment_mark (const char *line)
{
  line = pfo_skip_blanks (line);
  /* A spreadsheet quotes a comment that holds its separator. */
  line += line[0] == '"' && line[1] == '#';
  return *line == '#' ? pfo_skip_blanks (line + 1) : line;
}

/* The recorded program, out of perf's own command line where "--" tells it. */
static const char *
find_program (const char *command)
{
  const char *dashes = strstr (command, " -- ");

  return dashes != NULL ? dashes + strlen (" -- ") : command;
}

gboolean
pfo_perf_header_read_fact (PfoRun *run, const char *line)
{
  static const struct
  {
    const char *label;
    const char *key;
  } facts[] = {
    { "captured on", PFO_FACT_DATE },  { "hostname", PFO_FACT_HOST },      { "os release", PFO_FACT_SYSTEM },
    { "perf version", PFO_FACT_TOOL }, { "cpudesc", PFO_FACT_PROCESSOR },  { "cmdline", PFO_FACT_COMMAND },
    { "arch", "Architecture" },        { "nrcpus online", "CPUs online" }, { "total memory", "Total memory" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (facts) && *pfo_skip_blanks (line) == '#'; i++)
    {
      const char *p = pfo_perf_skip_comment_mark (line);

      if (!pfo_scan_literal (&p, facts[i].label) || *(p = pfo_skip_blanks (p)) != ':')
        continue;

      g_autofree char *copy = g_strconcat (g_str_equal (facts[i].key, PFO_FACT_TOOL) ? "perf" : "", p + 1, NULL);
      const char *value = pfo_trim (copy);

      if (*value != '\0')
        pfo_run_set_fact (run, facts[i].key,
                          g_str_equal (facts[i].key, PFO_FACT_COMMAND) ? find_program (value) : value);
      return TRUE;
    }
  return FALSE;
}

GStrv
pfo_perf_split_events (const char *text, gsize length)
{
  g_autofree char *copy = g_strndup (text, length);
  char *members = strstr (copy, "{ ");
  char *end = members != NULL ? strrchr (members, '}') : NULL;

  if (end != NULL)
    *end = '\0';

  GStrv events = g_strsplit (end != NULL ? members + 1 : copy, ", ", -1);

  for (GStrv event = events; *event != NULL; event++)
    g_strstrip (*event);
  return events;
}

double
pfo_perf_find_event_count (const char *line)
{
  static const char label[] = "Event count (approx.):";
  const char *p = strstr (line, label);
  guint64 count;

  if (p == NULL)
    return NAN;
  p = pfo_skip_blanks (p + strlen (label));
  return pfo_scan_u64 (&p, &count) ? (double) count : (double) NAN;
}

/* Returns the start of the events' names, or NULL. Before version 3.5 the line was "# Events: 898  cycles". */
static const char *
scan_title (const char *line, PfoPerfTitle *title)
{
  static const char units[] = "KMG";
  const char *p = pfo_perf_skip_comment_mark (line);
  gboolean is_old = pfo_scan_literal (&p, "Events:");
  guint64 number;

  if (!is_old && !pfo_scan_literal (&p, "Samples:"))
    return NULL;
  p = pfo_skip_blanks (p);
  if (!pfo_scan_u64 (&p, &number))
    return NULL;

  const char *unit = *p != '\0' ? strchr (units, *p) : NULL;

  title->samples_step = unit != NULL ? pow (1000, unit - units + 1) : 1;
  title->n_samples = number * title->samples_step;
  p = pfo_skip_blanks (p + (unit != NULL));
  if (is_old)
    return *pfo_skip_blanks (line) == '#' && *p != '\0' ? p : NULL;
  return pfo_scan_literal (&p, "of event") ? strchr (p, '\'') : NULL;
}

gboolean
pfo_perf_title_is (const char *line)
{
  PfoPerfTitle title;

  return scan_title (line, &title) != NULL;
}

gboolean
pfo_perf_title_parse (const char *line, PfoPerfTitle *title)
{
  const char *names = scan_title (line, title);

  if (names == NULL)
    return FALSE;
  names += *names == '\'';
  title->events = pfo_perf_split_events (names, strcspn (names, "'"));
  title->event_count = pfo_perf_find_event_count (names);
  return TRUE;
}

void
pfo_perf_title_clear (PfoPerfTitle *title)
{
  g_strfreev (title->events);
  *title = (PfoPerfTitle){ .n_samples = NAN, .event_count = NAN };
}

gboolean
pfo_perf_parse_position (const char *text, gsize length, gsize *file_length, guint32 *line)
{
  const char *colon = memrchr (text, ':', length);

  if (colon == NULL || colon == text || colon[-1] == ':' || *text == '?')
    return FALSE;

  const char *p = colon + 1;
  guint64 number;

  if (!pfo_scan_u64 (&p, &number) || p != text + length || number > G_MAXUINT32)
    return FALSE;
  *file_length = colon - text;
  *line = number;
  return TRUE;
}

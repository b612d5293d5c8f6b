#include "import/pfo-sheet-heading.h"

#include "import/pfo-cells.h"
#include "model/pfo-limits.h"

gboolean
pfo_sheet_split (GPtrArray *cells, char *line, char separator)
{
  if (separator != ' ')
    return pfo_cells_split_quoted (cells, line, separator);
  pfo_cells_split_spaced (cells, line, 2);
  return TRUE;
}

/* Whether `word` is among `words`, each of which has a space on both sides. */
static gboolean
is_among (const char *word, const char *words)
{
  g_autofree char *padded = g_strconcat (" ", word, " ", NULL);

  return *word != '\0' && strstr (words, padded) != NULL;
}

double
pfo_sheet_parse_time_unit (const char *word)
{
  static const struct
  {
    const char *words;
    double seconds;
  } units[] = {
    { " s sec secs second seconds secondes sekunden ", 1 },
    { " ms msec millis milliseconds ", 1e-3 },
    { " us µs μs usec micros microseconds ", 1e-6 },
    { " ns nsec nanos nanoseconds ", 1e-9 },
    { " minutes ", 60 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (units); i++)
    if (is_among (word, units[i].words))
      return units[i].seconds;
  return NAN;
}

static gboolean
has (GStrv title, const char *words)
{
  for (GStrv word = title; *word != NULL; word++)
    if (is_among (*word, words))
      return TRUE;
  return FALSE;
}

/* The title's words in lower case, with "%" as one. */
static GStrv
split_title (const char *title)
{
  g_autoptr (GString) spaced = g_string_new (NULL);

  for (const char *p = title; *p != '\0'; p++)
    {
      if (*p == '%' || (p > title && (p[-1] == '%' || (g_ascii_isupper (*p) && g_ascii_islower (p[-1])))))
        g_string_append_c (spaced, ' ');
      g_string_append_c (spaced, g_ascii_tolower (*p));
    }
  return g_strsplit_set (spaced->str, " _-()[]:./,*#", -1);
}

static PfoSheetColumn
classify (const char *title)
{
  g_auto (GStrv) words = split_title (title);
  PfoSheetColumn column = { .kind = PFO_SHEET_FIGURE, .role = PFO_ROLE_OTHER, .seconds = NAN };
  gboolean is_total = has (words, " total inclusive incl cumulative cum cumtime children ");

  for (GStrv word = words; *word != NULL && isnan (column.seconds); word++)
    column.seconds = pfo_sheet_parse_time_unit (*word);
  if (g_str_has_suffix (title, "(min)"))
    column.seconds = 60;
  else if (has (words, " per avg average mean min max median stddev std deviation percall delta change start end "))
    return (PfoSheetColumn){ .kind = PFO_SHEET_OTHER, .role = PFO_ROLE_OTHER };

  if (has (words, " % percent percentage pct share overhead coverage anteil "))
    column.role = is_total ? PFO_ROLE_TOTAL_SHARE : PFO_ROLE_SHARE;
  else if (!isnan (column.seconds)
           || has (words,
                   " time tottime cumtime duration elapsed runtime temps durée zeit dauer self exclusive inclusive "))
    {
      column.role = has (words, " samples ") ? PFO_ROLE_SAMPLES : PFO_ROLE_SECONDS;
      column.kind = is_total && column.role == PFO_ROLE_SECONDS ? PFO_SHEET_TOTAL_SECONDS : PFO_SHEET_FIGURE;
    }
  else if (has (words, " calls ncalls invocations instances appels aufrufe "))
    column.role = PFO_ROLE_CALLS;
  else if (has (words, " samples hits "))
    column.role = PFO_ROLE_SAMPLES;
  else if (has (words, " cycles cost period weight instructions "))
    column.role = PFO_ROLE_COUNT;
  else if (has (words, " module library object dso binary image modul "))
    column.kind = PFO_SHEET_MODULE;
  else if (has (words, " function functions func symbol routine subroutine procedure method kernel fonction funktion "))
    column.kind = PFO_SHEET_NAME;
  else if (has (words, " file source filename fichier datei "))
    column.kind = PFO_SHEET_FILE;
  else if (has (words, " line lineno ligne zeile "))
    column.kind = PFO_SHEET_LINE;
  else
    column.kind = has (words, " name nom region ") ? PFO_SHEET_NAME : PFO_SHEET_OTHER;
  return column;
}

static PfoSheetColumn *
find (GArray *columns, PfoSheetKind kind, PfoRole role)
{
  for (guint i = 0; i < columns->len; i++)
    if (g_array_index (columns, PfoSheetColumn, i).kind == kind
        && g_array_index (columns, PfoSheetColumn, i).role == role)
      return &g_array_index (columns, PfoSheetColumn, i);
  return NULL;
}

static void
clear_column (gpointer data)
{
  g_free (((PfoSheetColumn *) data)->title);
}

static PfoSheetHeading *
parse_with (const char *line, char separator)
{
  g_autofree char *copy = g_strdup (line);
  g_autoptr (GPtrArray) cells = g_ptr_array_new ();

  pfo_sheet_split (cells, copy, separator);
  if (cells->len < 2 || cells->len > PFO_LIMIT_COLUMNS)
    return NULL;

  g_autoptr (GArray) columns = g_array_new (FALSE, FALSE, sizeof (PfoSheetColumn));

  g_array_set_clear_func (columns, clear_column);
  for (guint i = 0; i < cells->len; i++)
    {
      /* A title is a few words; more is a sentence that happens to have commas. */
      PfoSheetColumn column = classify (strlen (cells->pdata[i]) <= 40 ? cells->pdata[i] : "");
      PfoSheetColumn *earlier = find (columns, column.kind, column.role);

      /* Of two columns with one meaning the first keeps it, unless only the second names its unit. */
      if (earlier != NULL)
        {
          PfoSheetColumn *loser = isnan (earlier->seconds) && column.seconds > 0 ? earlier : &column;

          loser->kind = PFO_SHEET_OTHER;
          loser->role = PFO_ROLE_OTHER;
        }
      column.title = g_strdup (cells->pdata[i]);
      g_array_append_val (columns, column);
    }

  /* With no other time beside it, "Total time" is the sum over a function's calls. */
  PfoSheetColumn *total = find (columns, PFO_SHEET_TOTAL_SECONDS, PFO_ROLE_SECONDS);
  gboolean has_cost = FALSE;

  if (total != NULL && find (columns, PFO_SHEET_FIGURE, PFO_ROLE_SECONDS) == NULL)
    total->kind = PFO_SHEET_FIGURE;
  for (PfoRole role = PFO_ROLE_SHARE; role <= PFO_ROLE_SAMPLES; role++)
    has_cost |= find (columns, PFO_SHEET_FIGURE, role) != NULL;
  if (!has_cost || find (columns, PFO_SHEET_NAME, PFO_ROLE_OTHER) == NULL)
    return NULL;

  PfoSheetHeading *heading = g_new (PfoSheetHeading, 1);

  *heading = (PfoSheetHeading){ g_steal_pointer (&columns), separator };
  return heading;
}

PfoSheetHeading *
pfo_sheet_heading_parse (const char *line)
{
  PfoSheetHeading *heading = NULL;

  for (const char *separator = "\t;,| "; *separator != '\0' && heading == NULL && strlen (line) < 16384; separator++)
    if (strchr (line, *separator) != NULL)
      heading = parse_with (line, *separator);
  return heading;
}

void
pfo_sheet_heading_free (PfoSheetHeading *heading)
{
  g_array_unref (heading->columns);
  g_free (heading);
}

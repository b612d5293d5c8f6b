#include "import/tables/pfo-sheet-heading.h"

#include "import/pfo-scan.h"
#include "import/tables/pfo-sheet-cells.h"
#include "import/tables/pfo-sheet-sections.h"
#include "model/pfo-limits.h"

/* Each word of a list has a space on both sides. */
#define TOTAL_WORDS " total inclusive incl cumulative cum cumtime children "
#define TIME_WORDS \
  " time tottime cumtime duration elapsed runtime temps durée zeit dauer self exclusive inclusive flat cum "
#define SHARE_WORDS " % percent percentage pct pcnt share coverage anteil "
#define VERSION_WORDS \
  " before after old new baseline base patched unpatched original optimized optimised master main pr branch "

#define FUNCTION_WORDS                                                                                             \
  " function functions func symbol symbols routine subroutine procedure method kernel fonction funktion función " \
  "função funzione функция Функция 函数 函数名 関数 関数名 함수 "

#define VTUNE_PROGRESS "% Generating a report"

#define MAX_TITLE_BYTES 40
#define MAX_MEASURES 32

static gboolean
is_among (const char *word, const char *words)
{
  gsize length = strlen (word);

  for (const char *p = words; length > 0 && (p = strstr (p + 1, word)) != NULL;)
    if (p[-1] == ' ' && p[length] == ' ')
      return TRUE;
  return FALSE;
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
  return g_strsplit_set (spaced->str, " _-()[]:./,*#\"", -1);
}

double
pfo_sheet_find_time_unit (const char *text)
{
  g_auto (GStrv) words = split_title (text);
  double seconds = g_str_has_suffix (text, "(min)") ? 60 : (double) NAN;

  for (GStrv word = words; *word != NULL && isnan (seconds); word++)
    seconds = pfo_sheet_parse_time_unit (*word);
  return isnan (seconds) && has (words, " tottime cumtime ") ? 1 : seconds;
}

static gboolean
is_statistic (const char *title, GStrv words)
{
  return !g_str_has_suffix (title, "(min)")
         && (has (words, " per avg average mean min minimum max maximum med median stddev std stdev deviation percall "
                         "delta diff difference change speedup ratio rate start end index id ")
             || g_ascii_strcasecmp (title, "sum%") == 0
             || (strchr (title, '/') != NULL && has (words, " call visit ") && !has (words, " function ")));
}

/* "v1.2", or VTune's "Result 2:CPU Time". */
static gboolean
is_numbered_version (GStrv words)
{
  return words[0] != NULL
         && ((words[0][0] == 'v' && g_ascii_isdigit (words[0][1]))
             || (is_among (words[0], " result run ") && words[1] != NULL && g_ascii_isdigit (words[1][0])));
}

static gboolean
classify_cost (PfoSheetColumn *column, GStrv words)
{
  gboolean is_time = !isnan (column->seconds) || has (words, TIME_WORDS);

  column->is_total = has (words, TOTAL_WORDS) && !has (words, " self exclusive excl ");
  column->says_inclusive = column->is_total && !has (words, " total ");
  column->is_version = has (words, VERSION_WORDS) || is_numbered_version (words);
  /* perf's "Overhead" is a share, and VTune's "Overhead Time" a time. */
  if (has (words, SHARE_WORDS) || (!is_time && has (words, " overhead ")))
    column->role = PFO_ROLE_SHARE;
  else if (has (words, " samples hits "))
    column->role = PFO_ROLE_SAMPLES;
  else if (isnan (column->seconds) && has (words, " cycles cost period weight instructions clockticks ticks hardware "))
    column->role = PFO_ROLE_COUNT;
  else if (has (words, " mem memory bytes calls ") && isnan (column->seconds))
    return FALSE;
  else if (is_time || column->is_version)
    column->role = PFO_ROLE_SECONDS;
  else
    return FALSE;
  return TRUE;
}

/* `rank` orders the candidates for the column of names. */
static PfoSheetColumn
classify (const char *title, guint *rank)
{
  g_auto (GStrv) words = split_title (title);
  PfoSheetColumn column = { .role = PFO_ROLE_OTHER, .seconds = pfo_sheet_find_time_unit (title) };

  *rank = 0;
  if (is_statistic (title, words))
    column.kind = has (words, " start end id ") ? PFO_SHEET_OTHER : PFO_SHEET_NUMBER;
  else if (classify_cost (&column, words))
    column.kind = PFO_SHEET_COST;
  else if (has (words, " calls ncalls invocations instances visits appels aufrufe ")
           || g_ascii_strcasecmp (title, "count") == 0)
    column.kind = PFO_SHEET_CALLS;
  else if (has (words, " module library object dso binary image modul "))
    column.kind = PFO_SHEET_MODULE;
  else if (has (words, FUNCTION_WORDS))
    *rank = 2;
  else if (has (words, " file source filename fichier datei "))
    column.kind = PFO_SHEET_FILE;
  else if (has (words, " line lineno ligne zeile "))
    column.kind = PFO_SHEET_LINE;
  else if (g_ascii_strcasecmp (title, "type") == 0 || g_str_equal (title, "flt"))
    column.kind = PFO_SHEET_TYPE;
  else if ((has (words, " name nom region range operation hotspot frame api ")
            && !has (words, " process thread metric host "))
           || g_str_equal (title, "top"))
    *rank = 1;
  else
    column.kind = PFO_SHEET_OTHER;
  if (column.kind != PFO_SHEET_COST)
    column.role = PFO_ROLE_OTHER;
  return column;
}

gboolean
pfo_sheet_is_figure_title (const char *cell)
{
  guint rank;
  PfoSheetKind kind = strlen (cell) <= MAX_TITLE_BYTES ? classify (cell, &rank).kind : PFO_SHEET_OTHER;

  return kind == PFO_SHEET_COST || kind == PFO_SHEET_CALLS || kind == PFO_SHEET_NUMBER;
}

/* What a title says beside the form of its figures: "cpu" for both "CPU Time" and "Self CPU %". */
static char *
dup_quantity (const char *title)
{
  g_auto (GStrv) words = split_title (title);
  GString *quantity = g_string_new (NULL);

  for (GStrv word = words; *word != NULL; word++)
    if (!is_among (*word, TOTAL_WORDS TIME_WORDS SHARE_WORDS " of in excl samples hits cost period weight ")
        && isnan (pfo_sheet_parse_time_unit (*word)))
      g_string_append (quantity, *word);
  return g_string_free (quantity, FALSE);
}

/* A column joins the first measure of its quantity that lacks its form. No quantity goes with any. */
static void
group_costs (PfoSheetHeading *heading)
{
  g_autoptr (GPtrArray) quantities = g_ptr_array_new_with_free_func (g_free);
  guint forms[MAX_MEASURES] = { 0 };

  for (guint i = 0; i < heading->columns->len; i++)
    {
      PfoSheetColumn *column = pfo_sheet_column (heading, i);

      if (column->kind != PFO_SHEET_COST)
        continue;

      g_autofree char *quantity =
          g_ascii_strcasecmp (column->title, "overhead") != 0 ? dup_quantity (column->title) : g_strdup ("");
      guint form = 1U << (2 * column->role + column->is_total), m = 0;
      /* A count beside a time is another quantity, whatever its title. */
      guint rivals = column->role == PFO_ROLE_COUNT     ? 3U << 2 * PFO_ROLE_SECONDS
                     : column->role == PFO_ROLE_SECONDS ? 3U << 2 * PFO_ROLE_COUNT
                                                        : 0;

      while (m < quantities->len
             && ((forms[m] & (form | rivals)) != 0
                 || (*quantity != '\0' && *(char *) quantities->pdata[m] != '\0'
                     && !g_str_equal (quantity, quantities->pdata[m]))))
        m++;
      if (m == MAX_MEASURES)
        {
          column->kind = PFO_SHEET_NUMBER;
          continue;
        }
      if (m == quantities->len)
        g_ptr_array_add (quantities, g_strdup (""));
      column->has_quantity = *quantity != '\0';
      if (column->has_quantity)
        {
          g_free (quantities->pdata[m]);
          quantities->pdata[m] = g_steal_pointer (&quantity);
        }
      forms[m] |= form;
      column->measure = m;
    }
  heading->n_measures = quantities->len;
}

static void
clear_column (gpointer data)
{
  g_free (((PfoSheetColumn *) data)->title);
}

guint
pfo_sheet_heading_find (const PfoSheetHeading *heading, PfoSheetKind kind)
{
  for (guint i = heading->columns->len; i-- > 0;)
    if (pfo_sheet_column (heading, i)->kind == kind)
      return i;
  return G_MAXUINT;
}

/* Joins the words of one title again: "Total Time (ns)", "Num Calls". */
static void
join_words (GPtrArray *cells)
{
  for (guint i = cells->len; i-- > 1;)
    {
      char *word = cells->pdata[i], *previous = cells->pdata[i - 1];
      g_autofree char *folded = g_ascii_strdown (previous, -1);

      if (word == previous + strlen (previous) + 1
          && (*word == '(' || *word == '['
              || is_among (folded, " total self cpu num of source shared # exclusive inclusive wall start ")))
        {
          word[-1] = ' ';
          g_ptr_array_remove_index (cells, i);
        }
    }
}

static PfoSheetHeading *
parse_with (const char *line, char separator)
{
  g_autofree char *copy = g_strdup (line);
  g_autoptr (GPtrArray) cells = g_ptr_array_new ();

  pfo_sheet_split (cells, copy, separator);
  /* The rows of MAQAO's Loops Index name functions, but their costs are those of loops. */
  if (cells->len < 2 || cells->len > PFO_LIMIT_COLUMNS || g_ascii_strcasecmp (cells->pdata[0], "Loop id") == 0)
    return NULL;
  if (separator == PFO_SHEET_WORDS)
    join_words (cells);

  g_autoptr (PfoSheetHeading) heading = g_new (PfoSheetHeading, 1);
  guint best_rank = 0, n_unknown = 0;
  gboolean has_phrase = FALSE;

  *heading = (PfoSheetHeading){ g_array_new (FALSE, FALSE, sizeof (PfoSheetColumn)), 0, separator,
                                pfo_sheet_is_nvidia_heading (line) };
  g_array_set_clear_func (heading->columns, clear_column);
  for (guint i = 0; i < cells->len; i++)
    {
      const char *title = cells->pdata[i];
      /* A title is a few words, or VTune's path of them; more is a sentence that happens to have commas. */
      gboolean is_title =
          strlen (title) <= (strstr (title, "e:") != NULL || strstr (title, "t:") != NULL ? 3 : 1) * MAX_TITLE_BYTES;
      guint rank;
      PfoSheetColumn column = classify (is_title ? title : "", &rank);
      guint earlier = column.kind < PFO_SHEET_TYPE || column.kind == PFO_SHEET_CALLS
                          ? pfo_sheet_heading_find (heading, column.kind)
                          : G_MAXUINT;

      /* Of two columns with one meaning the first keeps it, unless the second says "function" more plainly. */
      if (earlier != G_MAXUINT)
        (rank > best_rank ? pfo_sheet_column (heading, earlier) : &column)->kind = PFO_SHEET_OTHER;
      best_rank = MAX (best_rank, rank);
      has_phrase |= !is_title;
      n_unknown += column.kind == PFO_SHEET_OTHER;
      column.title = g_strdup (title);
      column.start = title - copy;
      column.end = column.start + strlen (title);
      g_array_append_val (heading->columns, column);
    }
  /* Any sentence is a row of words. */
  if (best_rank == 0 || (separator == PFO_SHEET_WORDS && n_unknown * 4 > cells->len)
      || (has_phrase && g_str_has_suffix (line, ".")))
    return NULL;
  group_costs (heading);
  return heading->n_measures > 0 ? g_steal_pointer (&heading) : NULL;
}

PfoSheetHeading *
pfo_sheet_heading_parse (const char *line)
{
  if (strlen (line) >= 16384)
    return NULL;

  const char *progress = strstr (line, VTUNE_PROGRESS);

  /* VTune ends its line of progress with a carriage return, which a copy of the terminal loses. */
  if (progress != NULL)
    line = pfo_skip_blanks (progress + strlen (VTUNE_PROGRESS));
  if (pfo_sheet_is_boxed (line))
    return parse_with (line, '|');
  /* Score-P pads a title only as far as its figures need. */
  if (g_str_has_prefix (pfo_skip_blanks (line), "flt "))
    return parse_with (line, PFO_SHEET_WORDS);

  PfoSheetHeading *heading = NULL;

  for (const char *separator = "\t;,| "; *separator != '\0' && heading == NULL; separator++)
    if (strchr (line, *separator) != NULL)
      heading = parse_with (line, *separator);
  return heading != NULL || strchr (line, ' ') == NULL ? heading : parse_with (line, PFO_SHEET_WORDS);
}

void
pfo_sheet_heading_free (PfoSheetHeading *heading)
{
  g_array_unref (heading->columns);
  g_free (heading);
}

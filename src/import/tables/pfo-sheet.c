/* Finds the plain tables in a text, and makes runs of them. Each quantity that a table measures, and each section of
 * one report, is an event of its run: that is how the user chooses another column. */
#include "import/tables/pfo-sheet.h"

#include <glib/gi18n.h>

#include "import/pfo-cells.h"
#include "import/pfo-scan.h"
#include "import/tables/pfo-sheet-cells.h"
#include "import/tables/pfo-sheet-sections.h"
#include "import/tables/pfo-sheet-table.h"

#define MAX_TITLE_BYTES 400
#define MAX_RECORD_LINES 8
#define FIRST_LINES 30 /* in which any line is tried as a heading */
#define MAX_NAMED_CHOICES 5

typedef struct
{
  PfoReading *reading;
  PfoLines *lines;
  PfoSkipped skipped;
  GPtrArray *cells;
  GString *scratch;
  GString *title; /* the last line of prose */
  gboolean after_row;
  PfoGap gap;
  gboolean after_stray; /* a line among the rows that is nothing known: perhaps the start of a wrapped name */

  PfoSheetHeading *heading;
  char *section;        /* of the coming rows, or NULL */
  guint version_column; /* that names each row's run, or G_MAXUINT */
  GPtrArray *versions;  /* its values */
  GPtrArray *tables;    /* one for each of those, or one alone */
  PfoSheetTable *table; /* of the last row, or on its way into a run */
  PfoLabelPlace place;

  PfoRun *run; /* that further sections may join */
  GHashTable *sections;
} Parser;

/* Runs. */

static void
end_run (Parser *parser)
{
  PfoRun *run = g_steal_pointer (&parser->run);

  g_hash_table_remove_all (parser->sections);
  if (run == NULL || run->profiles->len < 2)
    return;

  g_autoptr (GString) others = g_string_new (NULL);
  guint taken = run->default_profile != PFO_NONE ? run->default_profile : 0;

  for (guint i = 0, n = 0; i < run->profiles->len && n <= MAX_NAMED_CHOICES; i++)
    if (i != taken)
      g_string_append_printf (others, "%s%s", others->len > 0 ? ", " : "",
                              n++ < MAX_NAMED_CHOICES ? ((PfoProfile *) run->profiles->pdata[i])->event : "…");
  pfo_report_warn (parser->reading->report,
                   _ ("Costs are taken from “%s” unless you choose another event, in the window or with --event: %s."),
                   ((PfoProfile *) run->profiles->pdata[taken])->event, others->str);
}

static void
begin_run (Parser *parser)
{
  end_run (parser);
  parser->run = pfo_report_add_run (parser->reading->report, "table");
  pfo_labels_place_run (parser->reading->labels, parser->run, parser->place);
}

static gboolean
add_profile (Parser *parser, guint measure, const char *event, gboolean is_first, GError **error)
{
  PfoRun *run = parser->run;
  g_autofree char *unique = g_strdup (event);

  if (!pfo_check_event_count (run->profiles->len + 1, error))
    return FALSE;

  guint n_earlier = run->profiles->len;
  PfoProfile *profile = pfo_run_ensure_profile (run, unique);

  /* Two columns can have one title. */
  for (guint n = 2; run->profiles->len == n_earlier; n++)
    {
      g_free (unique);
      profile = pfo_run_ensure_profile (run, unique = g_strdup_printf ("%s (%u)", event, n));
    }
  if (is_first && pfo_sheet_is_section_of_kernels (parser->section) && run->default_profile == PFO_NONE)
    run->default_profile = n_earlier;
  if (!pfo_sheet_table_fill (parser->table, measure, is_first, run, profile, parser->reading->report,
                             parser->reading->job, error))
    return FALSE;
  /* The sections of NVIDIA's tools time a device, or calls that mostly wait. */
  if ((parser->section != NULL || parser->heading->is_nvidia) && profile->clock == PFO_CLOCK_CPU)
    profile->clock = PFO_CLOCK_WALL;
  return TRUE;
}

static const PfoSheetColumn *
find_version_column (const PfoSheetHeading *heading, guint measure)
{
  for (guint i = 0; i < heading->columns->len; i++)
    {
      const PfoSheetColumn *column = pfo_sheet_column (heading, i);

      if (column->kind == PFO_SHEET_COST && column->measure == measure && column->is_version)
        return column;
    }
  return NULL;
}

/* "Function | Before (ms) | After (ms)" is two runs. */
static gboolean
add_versions (Parser *parser, GError **error)
{
  for (guint m = 0; m < parser->heading->n_measures; m++)
    {
      const PfoSheetColumn *column = find_version_column (parser->heading, m);

      if (column == NULL)
        continue;

      g_autofree char *name = g_strndup (column->title, MAX (strcspn (column->title, "(["), 1));

      begin_run (parser);
      pfo_reading_name_run (parser->reading, parser->run, g_strchomp (name));
      if (!add_profile (parser, m, NULL, FALSE, error))
        return FALSE;
    }
  end_run (parser);
  return TRUE;
}

static gboolean
add_events (Parser *parser, GError **error)
{
  const char *section = parser->section;
  guint n_measures = 0, n_added = 0;

  if (section == NULL || g_hash_table_size (parser->sections) == 0 || g_hash_table_contains (parser->sections, section))
    begin_run (parser);
  if (section != NULL)
    g_hash_table_add (parser->sections, g_strdup (section));
  for (guint m = 0; m < parser->heading->n_measures; m++)
    n_measures += pfo_sheet_table_get_title (parser->table, m) != NULL;
  for (guint m = 0; m < parser->heading->n_measures; m++)
    {
      const char *title = pfo_sheet_table_get_title (parser->table, m);

      if (title == NULL && (n_measures > 0 || m > 0))
        continue;

      g_autofree char *event = n_measures < 2    ? g_strdup (section)
                               : section != NULL ? g_strconcat (section, ": ", title, NULL)
                                                 : g_strdup (title);

      if (!add_profile (parser, m, event, n_added++ == 0, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
add_table (Parser *parser, GError **error)
{
  guint n_versions = 0;

  pfo_sheet_table_review (parser->table, parser->reading->report);
  for (guint m = 0; m < parser->heading->n_measures; m++)
    n_versions += find_version_column (parser->heading, m) != NULL;

  return n_versions > 1 ? add_versions (parser, error) : add_events (parser, error);
}

static gboolean
end_table (Parser *parser, GError **error)
{
  gboolean added = TRUE;

  for (guint i = 0; i < parser->tables->len && added; i++)
    {
      const char *version = parser->versions->pdata[i];

      parser->table = parser->tables->pdata[i];
      added = add_table (parser, error);
      if (added && *version != '\0' && parser->run != NULL)
        pfo_reading_name_run (parser->reading, parser->run, version);
    }
  parser->table = NULL;
  g_ptr_array_set_size (parser->tables, 0);
  g_ptr_array_set_size (parser->versions, 0);
  return added;
}

/* Lines. */

static gboolean
set_heading (Parser *parser, PfoSheetHeading *heading, const char *line, GError **error)
{
  gboolean ended = end_table (parser, error);

  g_clear_pointer (&parser->heading, pfo_sheet_heading_free);
  g_clear_pointer (&parser->section, g_free);
  parser->heading = heading;
  if (heading == NULL)
    return ended;
  parser->section = pfo_sheet_dup_section (parser->title->str, line);

  const char *bracket = strrchr (parser->title->str, '(');

  /* "Kernel Statistics (nanoseconds)" */
  for (guint i = 0; i < heading->columns->len && bracket != NULL; i++)
    if (isnan (pfo_sheet_column (heading, i)->seconds))
      pfo_sheet_column (heading, i)->seconds = pfo_sheet_find_time_unit (bracket);
  g_string_truncate (parser->title, 0);
  return ended;
}

/* By its title, or by a first row such as "| master: | 4.2% | solve |". */
static guint
find_column_of_versions (const Parser *parser)
{
  static const char *const titles[] = { "version", "build", "run", "variant", "config", "commit", "revision", NULL };

  for (guint i = 0; i < parser->heading->columns->len; i++)
    {
      g_autofree char *title = g_ascii_strdown (pfo_sheet_column (parser->heading, i)->title, -1);

      if (pfo_sheet_column (parser->heading, i)->kind == PFO_SHEET_OTHER
          && (g_strv_contains (titles, title)
              || pfo_label_parse (pfo_cells_get (parser->cells, i), NULL) == PFO_LABEL_VERSION))
        return i;
    }
  return G_MAXUINT;
}

/* A blank version is that of the row above. */
static gboolean
choose_table (Parser *parser, GError **error)
{
  if (parser->table == NULL)
    {
      parser->version_column = find_column_of_versions (parser);
      parser->place = pfo_labels_get_place (parser->reading->labels);
    }

  const char *cell = pfo_cells_get (parser->cells, parser->version_column);
  g_autofree char *version = g_strndup (cell, strlen (cell) - g_str_has_suffix (cell, ":"));
  guint index;

  if (parser->table != NULL && *version == '\0')
    return TRUE;
  if (!g_ptr_array_find_with_equal_func (parser->versions, version, g_str_equal, &index))
    {
      if (parser->tables->len == PFO_LIMIT_RUNS)
        return pfo_lines_fail (parser->lines, error, _ ("the table has more than the limit of %u runs"),
                               PFO_LIMIT_RUNS);
      index = parser->tables->len;
      g_ptr_array_add (parser->versions, g_steal_pointer (&version));
      g_ptr_array_add (parser->tables, pfo_sheet_table_new (parser->heading));
    }
  parser->table = parser->tables->pdata[index];
  return TRUE;
}

static gboolean
add_row (Parser *parser, GError **error)
{
  const char *type = pfo_cells_get (parser->cells, pfo_sheet_heading_find (parser->heading, PFO_SHEET_TYPE));
  g_autofree char *section = g_strndup (type, strcspn (type, ":"));

  /* Each of nvprof's types adds up to 100% on its own. */
  if ((g_str_has_suffix (type, ":") || g_str_equal (type, "GPU activities") || g_str_equal (type, "API calls"))
      && g_strcmp0 (section, parser->section) != 0)
    {
      if (!end_table (parser, error))
        return FALSE;
      g_free (parser->section);
      parser->section = g_steal_pointer (&section);
    }
  if (!choose_table (parser, error))
    return FALSE;
  pfo_sheet_table_add_row (parser->table, parser->cells, pfo_lines_get_number (parser->lines));
  return TRUE;
}

/* nvprof's CSV has a row of units below its heading. */
static gboolean
take_units (Parser *parser)
{
  guint n_units = 0;

  for (guint i = 0; i < parser->cells->len; i++)
    {
      const char *cell = parser->cells->pdata[i];

      if (!isnan (pfo_sheet_parse_time_unit (cell)))
        n_units++;
      else if (strpbrk (cell, "0123456789") != NULL)
        return FALSE;
    }
  for (guint i = 0; i < MIN (parser->cells->len, parser->heading->columns->len) && n_units > 0; i++)
    if (isnan (pfo_sheet_column (parser->heading, i)->seconds))
      pfo_sheet_column (parser->heading, i)->seconds = pfo_sheet_parse_time_unit (parser->cells->pdata[i]);
  return n_units > 0;
}

static gboolean
has_number (const GPtrArray *cells)
{
  for (guint i = 0; i < cells->len; i++)
    if (pfo_sheet_is_number (cells->pdata[i]))
      return TRUE;
  return FALSE;
}

/* That of a table of something else, such as processes, which holds the same time again. */
static gboolean
is_other_heading (const Parser *parser, const char *line)
{
  guint n_titles = 0, n_filled = 0;

  if (parser->after_row || parser->table == NULL || *line == '#')
    return FALSE;
  /* Markdown has no blank line within a table. */
  if (pfo_sheet_is_boxed (line) && parser->gap != PFO_GAP_NONE && !has_number (parser->cells))
    return parser->heading->separator == '|';
  for (guint i = 0; i < parser->cells->len; i++)
    {
      const char *cell = parser->cells->pdata[i];

      if (g_ascii_isdigit (cell[strspn (cell, "<>~+-. ")]))
        return FALSE;
      n_filled += *cell != '\0';
      n_titles += pfo_sheet_is_figure_title (cell);
    }
  return n_filled > 1 && n_titles > 0;
}

/* As against a comment, a rule, an empty row or prose. */
static gboolean
is_damaged_row (const Parser *parser, const char *text)
{
  const char *name = pfo_cells_get (parser->cells, pfo_sheet_heading_find (parser->heading, PFO_SHEET_NAME));
  guint n_filled = 0;

  for (guint i = 0; i < parser->cells->len; i++)
    n_filled += *(char *) parser->cells->pdata[i] != '\0';
  if (*text == '#' || g_str_has_prefix (text, "==") || pfo_is_prompt (text)
      || (parser->gap == PFO_GAP_PROSE && !has_number (parser->cells)))
    return FALSE;
  if (n_filled < 2)
    return g_ascii_isdigit (*pfo_skip_blanks (text)) && parser->after_row;
  return strpbrk (text, "0123456789") != NULL || (parser->cells->len == parser->heading->columns->len && *name != '\0');
}

static gboolean
is_spaced (const Parser *parser)
{
  return parser->heading != NULL && pfo_sheet_heading_is_spaced (parser->heading);
}

static gboolean
read_other_line (Parser *parser, const char *line, GError **error)
{
  PfoSheetHeading *heading = pfo_sheet_heading_parse (line);

  if (heading != NULL)
    return set_heading (parser, heading, line, error);
  if (parser->heading != NULL && is_other_heading (parser, line))
    {
      pfo_report_warn (parser->reading->report,
                       _ ("The table at line %lu lists no costs of functions, and was left out."),
                       (gulong) pfo_lines_get_number (parser->lines));
      return set_heading (parser, NULL, line, error);
    }
  if (parser->heading != NULL && parser->table == NULL && take_units (parser))
    return TRUE;
  if (parser->heading != NULL && is_damaged_row (parser, line) && pfo_label_parse (line, NULL) != PFO_LABEL_VERSION)
    {
      pfo_skipped_add (&parser->skipped, parser->lines);
      parser->gap = PFO_GAP_NONE;
      return TRUE;
    }

  PfoLabelKind label = pfo_label_parse (line, NULL);

  parser->after_stray =
      is_spaced (parser) && label == PFO_LABEL_NONE && parser->gap == PFO_GAP_NONE && strpbrk (line, "<(") != NULL;
  if (strlen (line) <= MAX_TITLE_BYTES)
    g_string_assign (parser->title, line);
  /* The rows below "After:" are of another run, also where the heading is not repeated. */
  return label != PFO_LABEL_VERSION || end_table (parser, error);
}

/* A record goes on over further lines while a quote is open. */
static const char *
read_record (Parser *parser, const char *first_line, GString *record)
{
  PfoLine line;

  if (parser->heading == NULL || strchr (first_line, '"') == NULL)
    return first_line;
  g_string_assign (record, first_line);
  for (guint i = 0;
       !pfo_sheet_split (parser->cells, g_string_assign (parser->scratch, record->str)->str, parser->heading->separator)
       && i < MAX_RECORD_LINES && pfo_lines_next (parser->lines, &line);
       i++)
    g_string_append (g_string_append_c (record, ' '), line.text);
  return record->str;
}

static gboolean
parse (Parser *parser, GError **error)
{
  g_autoptr (GString) record = g_string_new (NULL);
  const GPtrArray *runs = parser->reading->report->runs;
  guint n_earlier = runs->len;

  pfo_lines_limit_count (parser->lines);
  for (PfoLine line; runs->len <= PFO_LIMIT_RUNS && pfo_lines_next (parser->lines, &line);)
    {
      const char *text =
          read_record (parser, pfo_trim_end (is_spaced (parser) ? pfo_unmark_line (line.text) : line.text), record);
      gboolean is_empty = text[strspn (text, " \t,;")] == '\0' || pfo_sheet_is_rule (text);
      gboolean is_row = !is_empty && parser->heading != NULL
                        && pfo_sheet_cut_row (parser->heading, text, parser->cells, parser->scratch);

      if (is_row && parser->gap == PFO_GAP_PROSE && !end_table (parser, error))
        return FALSE;
      if (is_row && parser->after_stray)
        pfo_skipped_add (&parser->skipped, parser->lines);
      parser->after_stray = FALSE;
      if (!is_empty && !(is_row ? add_row (parser, error) : read_other_line (parser, text, error)))
        return FALSE;
      parser->after_row = is_row;
      parser->gap = is_row || parser->table == NULL ? PFO_GAP_NONE : pfo_gap_widen (parser->gap, text);
    }
  pfo_skipped_warn (&parser->skipped, parser->reading);
  if (!end_table (parser, error))
    return FALSE;
  end_run (parser);
  return runs->len > n_earlier
         || pfo_lines_fail (parser->lines, error, _ ("no row of the table has a name and a cost"));
}

static gboolean
read_lines (PfoReading *reading, PfoLines *lines, GError **error)
{
  g_autoptr (GPtrArray) cells = g_ptr_array_new ();
  g_autoptr (GString) scratch = g_string_new (NULL);
  g_autoptr (GString) title = g_string_new (NULL);
  g_autoptr (GHashTable) sections = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) versions = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) tables = g_ptr_array_new_with_free_func ((GDestroyNotify) pfo_sheet_table_free);
  Parser parser = { .reading = reading,
                    .lines = lines,
                    .cells = cells,
                    .scratch = scratch,
                    .title = title,
                    .versions = versions,
                    .tables = tables,
                    .sections = sections };
  gboolean read = parse (&parser, error);

  g_clear_pointer (&parser.heading, pfo_sheet_heading_free);
  g_free (parser.section);
  return read;
}

/* Below a long preamble, only lines that are likely to be headings are worth parsing. */
static gboolean
may_be_heading (const PfoHead *head, guint i)
{
  const char *line = head->lines[i].text;

  return i < FIRST_LINES || (i + 1 < head->n_lines && pfo_sheet_is_rule (head->lines[i + 1].text))
         || strstr (line, "(%)") != NULL || strstr (line, "[%]") != NULL || strstr (line, "CPU Time") != NULL;
}

/* A heading, and a row soon after it. */
static int
sniff (const PfoHead *head)
{
  g_autoptr (GPtrArray) cells = g_ptr_array_new ();
  g_autoptr (GString) scratch = g_string_new (NULL);

  for (guint i = 0; i < head->n_lines; i++)
    {
      g_autoptr (PfoSheetHeading) heading =
          may_be_heading (head, i) ? pfo_sheet_heading_parse (head->lines[i].text) : NULL;

      for (guint j = i + 1; heading != NULL && j < MIN (head->n_lines, i + 10); j++)
        if (pfo_sheet_cut_row (heading, head->lines[j].text, cells, scratch))
          return PFO_SCORE_WEAK + 10;
    }
  return PFO_SCORE_NONE;
}

const PfoReader pfo_sheet_reader = {
  .name = "table",
  .sniff = sniff,
  .read_lines = read_lines,
};

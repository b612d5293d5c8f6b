/* From a heading, or failing that from a row, to columns. */
#include "import/perf/pfo-perf-layout.h"

#include "import/perf/pfo-perf-header.h"
#include "import/pfo-cells.h"
#include "import/pfo-scan.h"
#include "model/pfo-limits.h"

typedef struct
{
  const char *title;
  PfoPerfKind kind;
} Title;

/* Where one title begins another, the longer comes first. Those of no special kind are here because they have spaces.
 */
static const Title titles[] = {
  { "Overhead", PFO_PERF_SELF },
  { "Self", PFO_PERF_SELF },
  { "Children", PFO_PERF_CHILDREN },
  { "Samples", PFO_PERF_SAMPLES },
  { "Period", PFO_PERF_PERIOD },
  { "sys", PFO_PERF_OTHER_SHARE },
  { "usr", PFO_PERF_OTHER_SHARE },
  { "guest sys", PFO_PERF_OTHER_SHARE },
  { "guest usr", PFO_PERF_OTHER_SHARE },
  { "Latency", PFO_PERF_OTHER_SHARE },
  { "Baseline", PFO_PERF_BASELINE },
  { "Base period", PFO_PERF_BASE_PERIOD },
  { "Delta Abs", PFO_PERF_DELTA },
  { "Delta", PFO_PERF_DELTA },
  { "Ratio", PFO_PERF_RATIO },
  { "Weighted diff", PFO_PERF_RATIO },
  { "Formula", PFO_PERF_FORMULA },
  { "Command:  Pid", PFO_PERF_THREAD },
  { "Command", PFO_PERF_COMMAND },
  { "Pid:Command", PFO_PERF_THREAD },
  { "Tid:Command", PFO_PERF_THREAD },
  { "Shared Object", PFO_PERF_MODULE },
  { "Source Shared Object", PFO_PERF_MODULE },
  { "Symbol size", PFO_PERF_OTHER },
  { "Symbol Offset", PFO_PERF_OTHER },
  { "Symbol", PFO_PERF_SYMBOL },
  { "Source Symbol", PFO_PERF_SYMBOL },
  { "Source:Line", PFO_PERF_SOURCE_LINE },
  { "Source File", PFO_PERF_SOURCE_FILE },
  { "IPC [IPC Coverage]", PFO_PERF_IPC },
  { "Target Shared Object", PFO_PERF_OTHER },
  { "Target Symbol", PFO_PERF_OTHER },
  { "Parent symbol", PFO_PERF_OTHER },
  { "Data Symbol", PFO_PERF_OTHER },
  { "Data Object", PFO_PERF_OTHER },
  { "DSO size", PFO_PERF_OTHER },
  { "Trace output", PFO_PERF_OTHER },
  { "Local Weight", PFO_PERF_OTHER },
  { "Local INSTR Latency", PFO_PERF_OTHER },
  { "Global INSTR Latency", PFO_PERF_OTHER },
  { "Local Retire Latency", PFO_PERF_OTHER },
  { "Global Retire Latency", PFO_PERF_OTHER },
  { "Basic Block Cycles", PFO_PERF_OTHER },
  { "CPU", PFO_PERF_OTHER },
};

/* Any run of blanks stands for the title's spaces. Returns the end of the match, or NULL. */
static const char *
match_title (const char *text, const char *title)
{
  while (*title != '\0')
    if (*title == ' ' && pfo_is_blank (*text))
      {
        text = pfo_skip_blanks (text);
        title = pfo_skip_blanks (title);
      }
    else if (*text++ != *title++)
      return NULL;
  /* perf diff numbers its columns where there are three files or more. */
  if (*text == '/' && g_ascii_isdigit (text[1]))
    text += 1 + strspn (text + 1, "0123456789");
  return g_ascii_isalnum (*text) ? NULL : text;
}

static const char *
scan_known_title (const char *text, PfoPerfKind *kind)
{
  for (guint i = 0; i < G_N_ELEMENTS (titles); i++)
    {
      const char *end = *text == *titles[i].title ? match_title (text, titles[i].title) : NULL;

      if (end != NULL)
        {
          *kind = titles[i].kind;
          return end;
        }
    }
  return NULL;
}

/* The interactive screen cuts a title to the width of its column: "Shared O". */
static PfoPerfKind
find_cut_title (const char *text, gsize length)
{
  static const Title narrow[] = { { "Command", PFO_PERF_COMMAND },
                                  { "Shared Object", PFO_PERF_MODULE },
                                  { "Symbol", PFO_PERF_SYMBOL } };

  for (guint i = 0; i < G_N_ELEMENTS (narrow) && length >= 3; i++)
    if (strncmp (narrow[i].title, text, length) == 0)
      return narrow[i].kind;
  return PFO_PERF_OTHER;
}

/* An unknown title ends at the separator, at a gap, or where a known one begins. */
static const char *
scan_title (const char *text, const char *separator, PfoPerfKind *kind)
{
  const char *end = scan_known_title (text, kind);
  PfoPerfKind next;

  if (end != NULL)
    return end;
  for (end = text + (*text != '\0'); *end != '\0' && *end != '\t'; end++)
    if (separator != NULL ? strncmp (end, separator, strlen (separator)) == 0
                          : *end == ' ' && (end[1] == ' ' || scan_known_title (end + 1, &next) != NULL))
      break;
  *kind = find_cut_title (text, end - text);
  return end;
}

static char *
dup_separator (const char *text)
{
  const char *start = pfo_skip_blanks (text);
  gsize length = 0;

  while (length < 8 && start[length] != '\0' && !pfo_is_blank (start[length]) && !g_ascii_isalnum (start[length])
         && strchr (length > 0 && *start != '#' ? "[\"#" : "[\"", start[length]) == NULL)
    length++;
  if (length == 0)
    return memchr (text, '\t', start - text) != NULL ? g_strdup ("\t") : NULL;
  return g_strndup (start, length);
}

static void
add_column (GArray *columns, PfoPerfKind kind, const char *title, gsize length, gsize end)
{
  PfoPerfColumn column = { .kind = kind, .title = g_strchomp (g_strndup (title, length)), .end = end };

  g_array_append_val (columns, column);
}

/* Takes its arguments. */
static PfoPerfLayout *
new_layout (GArray *columns, char *separator, GArray *levels, guint n_events)
{
  PfoPerfLayout *layout = g_new (PfoPerfLayout, 1);

  *layout = (PfoPerfLayout){
    .n_columns = columns->len,
    .n_events = MAX (n_events, 1),
    .separator = separator,
    .levels = levels,
    .scratch = g_string_new (NULL),
  };
  layout->columns = (PfoPerfColumn *) g_array_free (columns, FALSE);
  for (guint i = layout->n_columns; i-- > 0;)
    {
      layout->columns[i].figures = g_new0 (double, layout->n_events);
      layout->by_kind[layout->columns[i].kind] = &layout->columns[i];
    }
  return layout;
}

/* "Command / Shared Object / Symbol". Of the keys that "+" joins on one level, the last counts. */
static GArray *
read_levels (const char *text)
{
  GArray *levels = g_array_new (FALSE, FALSE, sizeof (PfoPerfKind));
  g_auto (GStrv) names = g_strsplit (text, " / ", PFO_LIMIT_NESTING);

  for (GStrv name = names; *name != NULL; name++)
    {
      const char *plus = strrchr (*name, '+');
      PfoPerfKind kind;

      scan_title (pfo_skip_blanks (plus != NULL ? plus + 1 : *name), NULL, &kind);
      g_array_append_val (levels, kind);
    }
  return levels;
}

static gboolean
is_table (const PfoPerfLayout *layout)
{
  guint n_keys = 0, n_known = 0;

  for (guint i = 0; i < layout->n_columns; i++)
    {
      n_keys += !pfo_perf_kind_is_figure (layout->columns[i].kind);
      n_known += layout->columns[i].kind != PFO_PERF_OTHER;
    }

  gboolean has_share = layout->by_kind[PFO_PERF_SELF] != NULL || layout->by_kind[PFO_PERF_CHILDREN] != NULL
                       || layout->by_kind[PFO_PERF_BASELINE] != NULL;
  gboolean has_count = layout->by_kind[PFO_PERF_SAMPLES] != NULL || layout->by_kind[PFO_PERF_PERIOD] != NULL;

  return n_keys > 0 && (has_share || (has_count && n_known > 1));
}

PfoPerfLayout *
pfo_perf_layout_new_for_heading (const char *line, guint n_events)
{
  const char *p = pfo_perf_skip_comment_mark (line);
  PfoPerfKind kind;
  const char *first_end = scan_known_title (p, &kind);

  /* "Samples:" begins a title, and "Overhead: 3%" a sentence. */
  if (first_end == NULL || (first_end[0] == ':' && first_end[1] == ' ') || pfo_perf_find_mark (p) != NULL)
    return NULL;

  GArray *columns = g_array_new (FALSE, FALSE, sizeof (PfoPerfColumn));
  GArray *levels = NULL;
  char *separator = dup_separator (first_end + (*first_end == '"'));

  while (*p != '\0' && columns->len < PFO_LIMIT_COLUMNS && levels == NULL)
    {
      /* A spreadsheet moves the comment mark with the first column. */
      p += separator != NULL && g_str_has_prefix (p, "# ") ? 2 : 0;

      const char *end = scan_title (p, separator, &kind);

      if (!pfo_perf_kind_is_figure (kind) && columns->len > 0 && strstr (p, " / ") != NULL)
        {
          levels = read_levels (p);
          kind = PFO_PERF_LEVEL;
        }
      add_column (columns, kind, p, end - p, end - line);
      p = end + strspn (end, " \t\"");
      while (separator != NULL && pfo_scan_literal (&p, separator))
        p += strspn (p, " \t\"");
    }

  g_autoptr (PfoPerfLayout) layout = new_layout (columns, separator, levels, n_events);

  return is_table (layout) ? g_steal_pointer (&layout) : NULL;
}

static void
add_guessed (GArray *columns, PfoPerfKind kind, const char *title)
{
  add_column (columns, kind, title, strlen (title), 0);
}

/* Counts the percents at the start of `cells`, which may share a cell. */
static guint
take_percents (GPtrArray *cells)
{
  guint count = 0;

  while (cells->len > 0)
    {
      const char *p = cells->pdata[0];
      double share;

      if (!pfo_scan_decimal (&p, &share) || *p != '%' || (p[1] != '\0' && p[1] != ' '))
        break;
      count++;
      cells->pdata[0] = pfo_skip_blanks (p + 1);
      if (*(char *) cells->pdata[0] == '\0')
        g_ptr_array_remove_index (cells, 0);
    }
  return count;
}

static gboolean
may_hold_kernel_code (const char *name)
{
  return *name == '[' || strstr (name, "vmlinu") != NULL || strstr (name, "kernel") != NULL
         || strstr (name, ".ko") != NULL || g_str_has_prefix (name, "bpf_");
}

/* The keys before the symbol, in perf's usual order. Sample counts are unpadded, unlike the numbers of CPUs. */
static void
guess_leading_keys (GArray *columns, const GPtrArray *cells, guint n_events, gboolean is_kernel)
{
  guint n_counts = 0, n_names = 0;

  for (guint i = 0; i < cells->len; i++)
    {
      const char *cell = cells->pdata[i];
      guint64 number;

      if (n_names > 0 || !pfo_parse_u64 (cell, &number))
        n_names++;
      else if (cell[0] == '0' && cell[1] != '\0')
        add_guessed (columns, PFO_PERF_OTHER, "CPU");
      else if (n_counts++ % n_events == 0)
        add_guessed (columns, n_counts == 1 ? PFO_PERF_SAMPLES : PFO_PERF_PERIOD, "");
    }

  gboolean has_module =
      n_names > 1 || (n_names == 1 && (!is_kernel || may_hold_kernel_code (cells->pdata[cells->len - 1])));

  if (n_names > (has_module ? 1 : 0))
    add_guessed (columns, PFO_PERF_COMMAND, "Command");
  if (has_module)
    add_guessed (columns, PFO_PERF_MODULE, "Shared Object");
}

PfoPerfLayout *
pfo_perf_layout_new_for_row (const char *line, guint n_events)
{
  const char *start = line + strspn (line, " \t+-");
  const char *mark = g_ascii_isdigit (*start) ? pfo_perf_find_mark (start) : NULL;
  const char *percent = mark != NULL ? memrchr (start, '%', mark - start) : NULL;

  if (percent == NULL || mark - start > 4096)
    return NULL;

  g_autofree char *separator = dup_separator (percent + 1);
  g_autofree char *left = g_strndup (start, mark - start);
  g_autofree char *right = g_strndup (mark, 65536);
  g_autoptr (GPtrArray) cells = g_ptr_array_new ();

  if (separator != NULL)
    {
      g_strdelimit (left, separator, '\t');
      g_strdelimit (right, separator, '\t');
    }
  pfo_cells_split_spaced (cells, left, strstr (left, "  ") != NULL ? 2 : 1);
  n_events = MAX (n_events, 1);

  guint n_percents = take_percents (cells);

  if (n_percents == 0 || n_percents % n_events != 0 || n_percents / n_events > 4)
    return NULL;

  GArray *columns = g_array_new (FALSE, FALSE, sizeof (PfoPerfColumn));

  if (n_percents / n_events % 2 == 0)
    add_guessed (columns, PFO_PERF_CHILDREN, "Children");
  add_guessed (columns, PFO_PERF_SELF, "Self");
  if (n_percents / n_events > 2)
    {
      add_guessed (columns, PFO_PERF_OTHER_SHARE, "sys");
      add_guessed (columns, PFO_PERF_OTHER_SHARE, "usr");
    }
  guess_leading_keys (columns, cells, n_events, mark[1] == 'k');

  gboolean has_module = g_array_index (columns, PfoPerfColumn, columns->len - 1).kind == PFO_PERF_MODULE;

  add_guessed (columns, PFO_PERF_SYMBOL, "Symbol");
  pfo_cells_split_spaced (cells, right, 2);

  gboolean has_ipc = cells->len > 2 && g_str_equal (cells->pdata[cells->len - 1], "-");
  guint n_trailing = cells->len - 1 - (has_ipc ? 2 : 0);

  for (guint i = 1; i <= MIN (n_trailing, 8); i++)
    if (strchr (cells->pdata[i], ':') != NULL)
      add_guessed (columns, PFO_PERF_SOURCE_LINE, "Source:Line");
    else
      add_guessed (columns, has_module || i > 1 ? PFO_PERF_COMMAND : PFO_PERF_MODULE, "");
  if (has_ipc)
    add_guessed (columns, PFO_PERF_IPC, "IPC");
  return new_layout (columns, g_steal_pointer (&separator), NULL, n_events);
}

void
pfo_perf_layout_free (PfoPerfLayout *layout)
{
  for (guint i = 0; i < layout->n_columns; i++)
    {
      g_free (layout->columns[i].title);
      g_free (layout->columns[i].figures);
    }
  g_free (layout->columns);
  g_free (layout->separator);
  g_clear_pointer (&layout->levels, g_array_unref);
  g_string_free (layout->scratch, TRUE);
  g_free (layout);
}

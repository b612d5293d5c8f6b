/* The format of callgrind and cachegrind, which profilers of Python, PHP and Ruby also write. */
#include "import/stacks/pfo-stacks.h"

#include <glib/gi18n.h>
#include <string.h>

#include "import/pfo-scan.h"
#include "import/pfo-sniff.h"
#include "import/stacks/pfo-call-graph.h"

#define MAX_POSITIONS 3

typedef enum
{
  NAMES_FILE,
  NAMES_FUNCTION,
  NAMES_OBJECT,
  N_NAME_TABLES
} NameTable;

typedef struct
{
  PfoId id;
  gboolean nested; /* "f'2": the function below its first level of recursion */
} Function;

typedef struct
{
  PfoRun *run;
  GHashTable *names[N_NAME_TABLES]; /* "(12)" to its name */
  PfoCallGraph *graph;
  PfoSkipped skipped;

  guint n_events;
  PfoProfile *profiles[PFO_LIMIT_EVENTS];
  double sums[PFO_LIMIT_EVENTS];
  double totals[PFO_LIMIT_EVENTS], summary[PFO_LIMIT_EVENTS]; /* as the file states them */
  gboolean has_totals, by_valgrind, by_cachegrind, has_calls;

  guint n_positions, line_position; /* MAX_POSITIONS where none is the line */
  guint64 positions[MAX_POSITIONS];
  const char *object, *file;
  Function function;
  const char *callee_object, *callee_file, *callee_name;
  double n_calls; /* not NAN while the next line is the cost of a call */
} Callgrind;

static gboolean
opens_report (const char *line)
{
  return g_str_has_prefix (line, "# callgrind format");
}

static int
sniff (const PfoHead *head)
{
  gboolean has_events = FALSE;

  for (guint i = 0; i < head->n_lines; i++)
    {
      const char *text = head->lines[i].text;

      has_events |= g_str_has_prefix (text, "events:");
      if (has_events && g_str_has_prefix (text, "fn="))
        return PFO_SCORE_STRONG + 10;
    }
  return head->n_lines > 0 && opens_report (head->lines[0].text) ? PFO_SCORE_CERTAIN : PFO_SCORE_NONE;
}

/* "(12) name" defines a short form, and "(12)" uses it. Returns NULL where that was never defined. */
static const char *
read_name (Callgrind *self, NameTable table, char *text)
{
  const char *cursor = text = pfo_trim (text), *name;
  guint64 id;

  if (!pfo_scan_literal (&cursor, "(") || !pfo_scan_u64 (&cursor, &id) || !pfo_scan_literal (&cursor, ")"))
    return pfo_run_intern (self->run, text, -1);
  cursor = pfo_skip_blanks (cursor);
  if (*cursor == '\0')
    return g_hash_table_lookup (self->names[table], GSIZE_TO_POINTER (id));
  name = pfo_run_intern (self->run, cursor, -1);
  g_hash_table_insert (self->names[table], GSIZE_TO_POINTER (id), (gpointer) name);
  return name;
}

static const char *
known_file (const char *file)
{
  return file == NULL || file[0] == '\0' || g_str_equal (file, "???") || g_str_equal (file, "~") ? NULL : file;
}

/* In machine code, inlining spreads one function over several files. In a script, only the file tells namesakes
 * apart. */
static Function
find_function (Callgrind *self, const char *name, const char *object, const char *file)
{
  const char *mark = name != NULL ? strrchr (name, '\'') : NULL;
  PfoId module = object != NULL ? pfo_stacks_ensure_module (self->run, object, strlen (object)) : PFO_NONE;
  Function function = { PFO_NONE, FALSE };
  guint64 level;

  if (name == NULL)
    return function;
  /* Other writers' names may hold quotes of their own. */
  if (mark != NULL && (self->by_valgrind || pfo_parse_u64 (mark + 1, &level)))
    name = pfo_run_intern (self->run, name, (gssize) pfo_stacks_measure_valgrind_name (name, &function.nested));
  function.id = pfo_run_ensure_function (self->run, name, module,
                                         object != NULL || self->by_cachegrind ? NULL : known_file (file));
  return function;
}

static gboolean
scan_number (const char **cursor, guint64 *value)
{
  return (*cursor)[0] == '0' && (*cursor)[1] == 'x' ? pfo_scan_hex (cursor, value) : pfo_scan_u64 (cursor, value);
}

/* Trailing zeros are left out. */
static gboolean
parse_costs (const Callgrind *self, const char *cursor, double *costs)
{
  for (guint e = 0; e < self->n_events; e++)
    {
      cursor = pfo_skip_blanks (cursor);
      costs[e] = 0;
      if (*cursor == '.' && (cursor[1] == '\0' || cursor[1] == ' '))
        cursor++;
      else if (*cursor != '\0' && (!pfo_scan_double (&cursor, &costs[e]) || !pfo_stacks_is_weight (fabs (costs[e]))))
        return FALSE;
      /* Xdebug gives memory that was freed as a negative cost. */
      costs[e] = MAX (costs[e], 0);
    }
  return *pfo_skip_blanks (cursor) == '\0';
}

static gboolean
scan_positions (Callgrind *self, const char **cursor)
{
  for (guint p = 0; p < self->n_positions; p++)
    {
      char sign = *(*cursor = pfo_skip_blanks (*cursor));
      guint64 value = 0;

      *cursor += sign == '+' || sign == '-' || sign == '*';
      if (sign != '*' && !scan_number (cursor, &value))
        return FALSE;
      self->positions[p] = sign == '-'                  ? self->positions[p] - value
                           : sign == '+' || sign == '*' ? self->positions[p] + value
                                                        : value;
    }
  return TRUE;
}

static void
add_line_cost (PfoProfile *profile, const PfoLineCost *cost)
{
  GArray *lines = profile->lines;
  PfoLineCost *last = lines->len > 0 ? &g_array_index (lines, PfoLineCost, lines->len - 1) : NULL;

  if (last != NULL && last->function == cost->function && last->line == cost->line && last->file == cost->file)
    last->count += cost->count;
  else
    g_array_append_vals (lines, cost, 1);
}

static void
add_self_cost (Callgrind *self, const double *costs)
{
  guint64 line = self->line_position < MAX_POSITIONS ? self->positions[self->line_position] : 0;
  PfoFunction *function = pfo_run_function (self->run, self->function.id);
  const char *file = known_file (self->file);

  if (line > G_MAXINT32 || file == NULL)
    line = 0;
  if (function->file == NULL)
    function->file = file;
  if (function->line == 0 && function->file == file)
    function->line = (guint32) line;
  for (guint e = 0; e < self->n_events; e++)
    {
      self->sums[e] += costs[e];
      pfo_columns_add (&self->profiles[e]->functions, PFO_ROLE_COUNT, self->function.id, costs[e]);
      if (line > 0 && costs[e] > 0)
        add_line_cost (self->profiles[e], &(PfoLineCost){ self->function.id, (guint32) line, file, 0, costs[e] });
    }
  if (!self->function.nested)
    pfo_call_graph_add_total (self->graph, self->function.id, costs);
}

static gboolean
add_call_cost (Callgrind *self, const double *costs, double n_calls)
{
  Function callee = find_function (self, self->callee_name, self->callee_object ? self->callee_object : self->object,
                                   self->callee_file ? self->callee_file : self->file);
  gboolean to_itself = callee.id == self->function.id;

  self->callee_object = self->callee_file = NULL;
  if (callee.id == PFO_NONE)
    return FALSE;
  self->has_calls = TRUE;
  /* The outermost level holds all the deeper ones once. Where levels are not marked, a call to itself is in its own
   * cost already. */
  if (!self->function.nested && (callee.nested || !to_itself))
    pfo_call_graph_add_total (self->graph, self->function.id, costs);
  pfo_call_graph_add_call (self->graph, self->function.id, callee.id, n_calls,
                           callee.nested || to_itself ? NULL : costs);
  return TRUE;
}

static gboolean
read_cost_line (Callgrind *self, const char *cursor)
{
  double costs[PFO_LIMIT_EVENTS], n_calls = self->n_calls;

  self->n_calls = NAN;
  if (!scan_positions (self, &cursor) || self->n_events == 0 || !parse_costs (self, cursor, costs)
      || self->function.id == PFO_NONE)
    return FALSE;
  if (!isnan (n_calls))
    return add_call_cost (self, costs, n_calls);
  add_self_cost (self, costs);
  return TRUE;
}

static gboolean
read_specification (Callgrind *self, const char *key, char *value)
{
  if (g_str_equal (key, "fn"))
    {
      self->function = find_function (self, read_name (self, NAMES_FUNCTION, value), self->object, self->file);
      return self->function.id != PFO_NONE;
    }
  if (g_str_equal (key, "calls"))
    {
      const char *cursor = pfo_skip_blanks (value);
      guint64 count = 0;
      gboolean valid = scan_number (&cursor, &count);

      self->n_calls = (double) count;
      return valid;
    }
  if (g_str_equal (key, "fl") || g_str_equal (key, "fi") || g_str_equal (key, "fe"))
    self->file = read_name (self, NAMES_FILE, value);
  else if (g_str_equal (key, "ob"))
    self->object = read_name (self, NAMES_OBJECT, value);
  else if (g_str_equal (key, "cfn"))
    self->callee_name = read_name (self, NAMES_FUNCTION, value);
  else if (g_str_equal (key, "cfi") || g_str_equal (key, "cfl"))
    self->callee_file = read_name (self, NAMES_FILE, value);
  else if (g_str_equal (key, "cob"))
    self->callee_object = read_name (self, NAMES_OBJECT, value);
  /* Jumps cost nothing, but can define a short form. */
  else if (g_str_equal (key, "jfi") || g_str_equal (key, "jfn"))
    read_name (self, key[2] == 'i' ? NAMES_FILE : NAMES_FUNCTION, value);
  else
    return g_str_equal (key, "jump") || g_str_equal (key, "jcnd") || g_str_equal (key, "rec")
           || g_str_equal (key, "frfn");
  return TRUE;
}

/* Each part of a file repeats the events. */
static gboolean
read_events (Callgrind *self, const char *value, const PfoLines *lines, GError **error)
{
  guint n = 0;

  for (const char *end; *(value = pfo_skip_blanks (value)) != '\0'; value = end, n++)
    {
      g_autofree char *event = NULL;

      end = pfo_skip_word (value);
      event = g_strndup (value, (gsize) (end - value));
      if (!pfo_check_event_count (n + 1, error))
        return FALSE;
      if (self->n_events == 0)
        self->profiles[n] = pfo_run_ensure_profile (self->run, event);
      else if (n >= self->n_events || !g_str_equal (event, self->profiles[n]->event))
        return pfo_lines_fail (lines, error, _ ("the events differ from those of the first part"));
    }
  if (self->n_events > 0)
    return TRUE;
  if (n == 0 || n != self->run->profiles->len)
    return pfo_lines_fail (lines, error, _ ("the list of events is empty, or names one twice"));
  self->n_events = n;
  self->graph = pfo_call_graph_new (n);
  return TRUE;
}

static void
read_positions (Callgrind *self, const char *value)
{
  self->n_positions = 0;
  self->line_position = MAX_POSITIONS;
  for (; *(value = pfo_skip_blanks (value)) != '\0' && self->n_positions < MAX_POSITIONS; self->n_positions++)
    {
      if (g_str_has_prefix (value, "line"))
        self->line_position = self->n_positions;
      value = pfo_skip_word (value);
    }
}

static gboolean
add_stated (const Callgrind *self, const char *value, double *sums)
{
  double costs[PFO_LIMIT_EVENTS];

  if (!parse_costs (self, value, costs))
    return FALSE;
  for (guint e = 0; e < self->n_events; e++)
    sums[e] += costs[e];
  return TRUE;
}

static gboolean
read_heading (Callgrind *self, const char *key, const char *value, const PfoLines *lines, GError **error)
{
  if (g_str_equal (key, "events"))
    return read_events (self, value, lines, error);
  if (g_str_equal (key, "positions"))
    read_positions (self, value);
  else if (g_str_equal (key, "totals"))
    self->has_totals |= add_stated (self, value, self->totals);
  else if (g_str_equal (key, "summary"))
    add_stated (self, value, self->summary);
  else if (g_str_equal (key, "creator"))
    {
      pfo_run_set_fact (self->run, PFO_FACT_TOOL, value);
      self->by_valgrind = g_str_has_prefix (value, "callgrind");
    }
  else if (g_str_equal (key, "cmd"))
    {
      pfo_run_set_fact (self->run, PFO_FACT_COMMAND, value);
      self->by_cachegrind = pfo_run_get_fact (self->run, PFO_FACT_TOOL) == NULL;
    }
  return TRUE;
}

static gboolean
starts_another_report (const char *text)
{
  /* Nearly every line is a cost, or has a key of a few letters and "=". */
  if (strchr ("0123456789+-*", *text) != NULL || memchr (text, '=', strnlen (text, strlen ("calls="))) != NULL)
    return FALSE;
  return pfo_sniff_opening (text) != NULL || pfo_stacks_is_divider (text);
}

static gboolean
read_body (Callgrind *self, PfoLines *lines, GError **error)
{
  PfoLine line;

  while (pfo_lines_next (lines, &line))
    {
      char *text = pfo_skip_blanks (line.text), *mark = text, separator;
      gboolean valid = text[0] == '\0' || text[0] == '#' || text[0] == '$' || text[0] == '=' || self->n_events == 0;

      if (self->function.id != PFO_NONE && starts_another_report (text))
        {
          pfo_lines_unread (lines);
          break;
        }
      while (g_ascii_islower (*mark))
        mark++;
      separator = *mark;
      if (mark > text && (separator == '=' || separator == ':'))
        *mark = '\0';
      if (mark > text && separator == ':')
        {
          if (!read_heading (self, text, pfo_trim (mark + 1), lines, error))
            return FALSE;
        }
      else if (mark > text && separator == '=' ? !read_specification (self, text, mark + 1)
                                               : !valid && !read_cost_line (self, text))
        pfo_skipped_add (&self->skipped, lines);
    }
  return pfo_lines_finish (lines, error);
}

/* Xdebug's "Time_(10ns)", or its "Time" in microseconds before version 3; pyprof2calltree's "ns". Otherwise NAN. */
static double
find_time_unit (const PfoRun *run, const char *event)
{
  const char *tool = pfo_run_get_fact (run, PFO_FACT_TOOL), *p = event;
  double factor = 1;

  if (g_str_equal (event, "Time"))
    return tool != NULL && g_str_has_prefix (tool, "xdebug") ? 1e-6 : (double) NAN;
  if (pfo_scan_literal (&p, "Time_("))
    pfo_scan_double (&p, &factor);

  g_autofree char *unit = g_ascii_strdown (p, (gssize) strcspn (p, ")"));

  return factor > 0 ? factor * pfo_stacks_seconds_per_unit (g_str_equal (unit, "µs") ? "us" : unit) : (double) NAN;
}

static void
finish (Callgrind *self, PfoReading *reading)
{
  gboolean by_valgrind = self->by_valgrind || self->by_cachegrind;
  /* Other writers' summaries need not be sums. */
  const double *stated = self->has_totals ? self->totals : by_valgrind && self->summary[0] > 0 ? self->summary : NULL;
  gboolean differs = stated != NULL && fabs (stated[0] - self->sums[0]) > 1e-3 * stated[0];

  if (differs)
    pfo_report_warn (reading->report, _ ("The costs add up to %.0f where the file states %.0f; it may be cut off"),
                     self->sums[0], stated[0]);
  else if (stated == NULL && self->by_valgrind)
    pfo_report_warn (reading->report, _ ("The file lacks its closing totals; it may be cut off"));

  for (guint e = 0; e < self->n_events; e++)
    {
      PfoProfile *profile = self->profiles[e];

      profile->event_count = differs ? MAX (stated[e], self->sums[e]) : self->sums[e];
      profile->threshold = differs ? NAN : 0;
      if (profile->event_count == 0)
        continue;
      profile->seconds = profile->event_count * find_time_unit (self->run, profile->event);
      profile->clock = isnan (profile->seconds) ? profile->clock : PFO_CLOCK_WALL;
      for (guint i = 0; i < profile->lines->len; i++)
        {
          PfoLineCost *line = &g_array_index (profile->lines, PfoLineCost, i);

          line->share = line->count * 100 / profile->event_count;
        }
      if (self->has_calls)
        pfo_call_graph_fill (self->graph, e, profile);
    }
  if (!self->by_valgrind && pfo_call_graph_has_cycle (self->graph))
    pfo_report_warn (reading->report, _ ("Some functions call each other in a cycle, and the file does not mark levels "
                                         "of recursion: their total costs are upper bounds"));
  pfo_skipped_warn (&self->skipped, reading);
}

static gboolean
read_lines (PfoReading *reading, PfoLines *lines, GError **error)
{
  g_autofree Callgrind *self = g_new0 (Callgrind, 1);
  gboolean done;

  self->run = pfo_report_add_run (reading->report, "callgrind");
  self->n_positions = 1;
  self->function.id = PFO_NONE;
  self->n_calls = NAN;
  for (guint i = 0; i < N_NAME_TABLES; i++)
    self->names[i] = g_hash_table_new (NULL, NULL);

  done = read_body (self, lines, error);
  if (done && (self->n_events == 0 || self->run->functions->len == 0))
    done = pfo_lines_fail (lines, error, _ ("the file ends before its first cost"));
  if (done)
    finish (self, reading);

  for (guint i = 0; i < N_NAME_TABLES; i++)
    g_hash_table_unref (self->names[i]);
  g_clear_pointer (&self->graph, pfo_call_graph_free);
  return done;
}

const PfoReader pfo_callgrind_reader = {
  .name = "callgrind",
  .sniff = sniff,
  .read_lines = read_lines,
  .opens_report = opens_report,
  .finds_its_end = TRUE,
};

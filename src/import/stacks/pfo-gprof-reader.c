/* The text of gprof, GNU's or BSD's: a flat profile and a call graph, in either order, or one alone. */
#include "import/stacks/pfo-stacks.h"

#include <glib/gi18n.h>
#include <string.h>

#include "import/pfo-scan.h"

typedef enum
{
  SECTION_NONE,
  SECTION_FLAT,
  SECTION_GRAPH,
} Section;

/* In the report's own unit. */
typedef struct
{
  PfoId function;
  double percent, self, children, calls;
} Entry;

typedef struct
{
  PfoRun *run;
  PfoProfile *profile;
  Section section;
  gboolean has_flat, in_cycles;
  double multiplier; /* of cycles: "(K)" */
  double sample_seconds;
  double stated_total, graph_total; /* from the last "granularity" line, and from the one above the graph */
  double percent_sum, cumulative;
  GArray *entries; /* of the graph */
  PfoId caller;    /* the entry whose callees are being read, or PFO_NONE */
  PfoSkipped skipped;
} Gprof;

/* In every language, the flat profile's heading has "ms/call" twice in a row. */
static gboolean
has_two_rates (const char *text)
{
  const char *unit = strstr (text, "s/"), *start = unit;

  if (unit == NULL || g_ascii_isdigit (*text) || *text == '[')
    return FALSE;
  while (start > text && !pfo_is_blank (start[-1]))
    start--;

  const char *end = pfo_skip_word (unit), *second = pfo_skip_blanks (end);

  return start > text && unit - start <= 1 && strncmp (start, second, end - start) == 0
         && pfo_is_blank (second[end - start]);
}

/* "index % time …", as other languages have it. Prose can look alike, so it counts only below a flat profile. */
static gboolean
is_translated_graph_heading (const char *text)
{
  return g_unichar_isalpha (g_utf8_get_char (text)) && g_str_has_prefix (pfo_skip_blanks (pfo_skip_word (text)), "% ")
         && strpbrk (text, ".,0123456789") == NULL;
}

static Section
section_of_heading (const char *text)
{
  text = pfo_skip_blanks (text);
  if (g_str_has_prefix (text, "index") && strchr (text, '%') != NULL && strstr (text, "self") != NULL
      && strstr (text, "called") != NULL)
    return SECTION_GRAPH;
  if ((g_str_has_prefix (text, "time ") || text[0] == '%') && strstr (text, " calls ") != NULL
      && strstr (text, "/call") != NULL && strstr (text, " name") != NULL)
    return SECTION_FLAT;
  return has_two_rates (text) ? SECTION_FLAT : SECTION_NONE;
}

static gboolean
opens_report (const char *line)
{
  return g_str_has_prefix (line, "Flat profile:");
}

static int
sniff (const PfoHead *head)
{
  for (guint i = 0; i < head->n_lines; i++)
    if (section_of_heading (head->lines[i].text) != SECTION_NONE)
      return PFO_SCORE_STRONG;
  return PFO_SCORE_NONE;
}

static gboolean
scan_figure (const char **cursor, double *value)
{
  const char *at = pfo_skip_blanks (*cursor);

  if (!g_ascii_isdigit (*at) || !pfo_scan_decimal (&at, value) || !pfo_is_blank (*at) || !pfo_stacks_is_weight (*value))
    return FALSE;
  *cursor = at;
  return TRUE;
}

/* "120", "120+421" (and recursive ones) or "5/737" (of all calls); NAN where the cell is blank. */
static double
scan_calls (const char **cursor)
{
  const char *at = pfo_skip_blanks (*cursor);
  guint64 calls, other = 0;
  char mark;

  if (!pfo_scan_u64 (&at, &calls))
    return NAN;
  mark = *at;
  if (mark == '+' || mark == '/')
    {
      at++;
      pfo_scan_u64 (&at, &other);
    }
  if (!pfo_is_blank (*at))
    return NAN;
  *cursor = at;
  return (double) calls + (mark == '+' ? (double) other : 0);
}

/* Cuts a final " [8]" or " (41)". */
static gboolean
cut_number (char *name, const char *open, char close)
{
  char *start = g_strrstr (name, open);
  const char *cursor = start != NULL ? start + strlen (open) : NULL;
  guint64 number;

  if (start == NULL || !pfo_scan_u64 (&cursor, &number) || cursor[0] != close || cursor[1] != '\0')
    return FALSE;
  *start = '\0';
  g_strchomp (name);
  return TRUE;
}

/* "<cycle 2>" or "<cycle 2 as a whole>", in any language. */
static gboolean
is_cycle (const char *text)
{
  const char *number = text + strcspn (text, "0123456789");

  return *text == '<' && *number != '\0' && number[-1] == ' ' && strpbrk (text + 1, "<:,") == NULL
         && g_str_has_suffix (text, ">");
}

static void
cut_cycle (char *name)
{
  char *start = g_strrstr (name, " <");

  if (start != NULL && is_cycle (start + 1))
    *start = '\0';
  g_strchomp (name);
}

/* With `gprof -l` a name ends in " (file:line @ address)". */
static void
cut_position (PfoRun *run, char *name, PfoLineCost *position)
{
  char *start = g_strrstr (name, " ("), *colon = strrchr (name, ':');
  const char *cursor = colon != NULL ? colon + 1 : NULL;
  guint64 line;

  if (start == NULL || colon == NULL || colon < start || !pfo_scan_u64 (&cursor, &line) || line > G_MAXINT32
      || !g_str_has_prefix (cursor, " @ "))
    return;
  position->file = pfo_run_intern (run, start + 2, colon - start - 2);
  position->line = (guint32) line;
  *start = '\0';
}

/* The function is PFO_NONE for a cycle as a whole. */
static PfoLineCost
read_name (Gprof *self, const char *text)
{
  g_autofree char *name = g_strstrip (g_strdup (text));
  PfoLineCost position = { .function = PFO_NONE };

  if (!cut_number (name, " [", ']'))
    cut_number (name, " (", ')');
  cut_cycle (name);
  cut_position (self->run, name, &position);
  if (name[0] != '\0' && !is_cycle (name))
    position.function = pfo_run_ensure_function (self->run, pfo_run_intern (self->run, name, -1), PFO_NONE, NULL);
  return position;
}

static void
add_self (Gprof *self, PfoId function, double percent, double cost, double calls)
{
  PfoColumns *columns = &self->profile->functions;

  pfo_columns_add (columns, PFO_ROLE_SHARE, function, percent);
  pfo_columns_add (columns, self->in_cycles ? PFO_ROLE_COUNT : PFO_ROLE_SECONDS, function, cost * self->multiplier);
  pfo_columns_add (columns, PFO_ROLE_CALLS, function, calls);
  self->percent_sum += percent;
}

static gboolean
read_flat_row (Gprof *self, const char *cursor)
{
  double percent, cumulative, cost, calls, per_call;
  PfoLineCost position;

  if (!scan_figure (&cursor, &percent) || !scan_figure (&cursor, &cumulative) || !scan_figure (&cursor, &cost))
    return FALSE;
  calls = scan_calls (&cursor);
  for (guint i = 0; i < 2 && !isnan (calls); i++)
    scan_figure (&cursor, &per_call);
  position = read_name (self, cursor);
  if (position.function == PFO_NONE)
    return FALSE;
  add_self (self, position.function, percent, cost, calls);
  self->cumulative = MAX (self->cumulative, cumulative);
  self->has_flat = TRUE;
  if (position.line > 0 && percent > 0)
    {
      position.share = percent;
      position.count = NAN;
      g_array_append_val (self->profile->lines, position);
    }
  return TRUE;
}

static gboolean
read_entry (Gprof *self, const char *cursor)
{
  Entry entry;

  cursor = pfo_skip_word (cursor);
  if (!scan_figure (&cursor, &entry.percent) || !scan_figure (&cursor, &entry.self)
      || !scan_figure (&cursor, &entry.children))
    return FALSE;
  entry.calls = scan_calls (&cursor);
  self->caller = entry.function = read_name (self, cursor).function;
  if (entry.function != PFO_NONE)
    g_array_append_val (self->entries, entry);
  return TRUE;
}

/* Calls within a cycle have a count but no time. */
static gboolean
read_callee (Gprof *self, const char *cursor)
{
  const char *after_times = cursor;
  PfoEdge edge = { .caller = self->caller, .share = NAN };
  double own, children;

  if (scan_figure (&after_times, &own) && scan_figure (&after_times, &children))
    {
      cursor = after_times;
      edge.share = own + children; /* a time, until the total is known */
    }
  edge.calls = scan_calls (&cursor);
  edge.callee = read_name (self, cursor).function;
  if (edge.callee != PFO_NONE && !isnan (edge.calls))
    g_array_append_val (self->profile->edges, edge);
  return !isnan (edge.calls);
}

static void
read_prose (Gprof *self, const char *text)
{
  const char *cursor = text, *of = strstr (text, "% of ");

  if (pfo_scan_literal (&cursor, "Each sample counts as ") && strstr (cursor, "seconds") != NULL)
    pfo_scan_decimal (&cursor, &self->sample_seconds);
  else if (g_str_has_prefix (text, "granularity:") && of != NULL)
    {
      cursor = of + strlen ("% of ");
      pfo_scan_decimal (&cursor, &self->stated_total);
    }
  else if (g_str_has_prefix (text, "(K)") || g_str_has_prefix (text, "(M)"))
    self->multiplier = !self->in_cycles ? 1 : text[1] == 'K' ? 1e3 : 1e6;
  else if (g_str_has_prefix (text, "Index by function") || g_str_has_prefix (text, "This table describes")
           || g_str_has_prefix (text, "Call graph") || text[0] == '%')
    self->section = SECTION_NONE;
}

static gboolean
read_line (Gprof *self, const char *text)
{
  if (self->section == SECTION_FLAT && g_ascii_isdigit (text[0]))
    return read_flat_row (self, text);
  /* The index by name has no figures. */
  if (self->section == SECTION_GRAPH && text[0] == '[')
    return !g_ascii_isdigit (*pfo_skip_blanks (pfo_skip_word (text))) || read_entry (self, text);
  /* Each caller's line recurs as a callee's line under that caller. */
  if (self->section == SECTION_GRAPH && g_ascii_isdigit (text[0]))
    return self->caller == PFO_NONE || read_callee (self, text);
  if (text[0] == '-')
    self->caller = PFO_NONE;
  else
    read_prose (self, text);
  return TRUE;
}

static void
scale_column (PfoColumn *column, double factor)
{
  for (guint row = 0; column != NULL && row < column->numbers->len; row++)
    g_array_index (column->numbers, double, row) *= factor;
}

/* Returns the cost that 100% stands for. */
static double
settle_self_costs (Gprof *self, PfoReading *reading)
{
  const Entry *entries = (const Entry *) self->entries->data;
  double total = self->cumulative;

  if (!self->has_flat)
    {
      for (guint i = 0; i < self->entries->len; i++)
        total += entries[i].self;
      total = fmax (total, self->graph_total);
      for (guint i = 0; i < self->entries->len; i++)
        add_self (self, entries[i].function, total > 0 ? entries[i].self * 100 / total : 0, entries[i].self,
                  entries[i].calls);
    }
  else if (self->percent_sum > 100)
    {
      /* gprof's own percents can add up to more, from samples that straddle two functions. */
      scale_column (self->profile->functions.by_role[PFO_ROLE_SHARE], 100 / self->percent_sum);
      for (guint i = 0; i < self->profile->lines->len; i++)
        g_array_index (self->profile->lines, PfoLineCost, i).share *= 100 / self->percent_sum;
    }
  else if (self->percent_sum > 0 && self->percent_sum < 98)
    {
      total *= 100 / self->percent_sum;
      pfo_report_warn (reading->report, _ ("The flat profile lists %.1f%% of the run; it may be cut off"),
                       self->percent_sum);
    }
  return total;
}

static void
finish (Gprof *self, PfoReading *reading)
{
  PfoProfile *profile = self->profile;
  double total = settle_self_costs (self, reading);
  /* BSD's graph leaves the profiler's own functions out of its whole. */
  double graph_part = self->graph_total > 0 && self->graph_total < total - 0.015 ? self->graph_total / total : 1;

  if (self->in_cycles)
    {
      profile->event = pfo_run_intern (self->run, "cycles", -1);
      profile->event_count = total * self->multiplier;
    }
  else
    {
      profile->seconds = total;
      profile->clock = PFO_CLOCK_CPU;
      if (self->sample_seconds > 1e-9)
        profile->n_samples = round (total / self->sample_seconds);
    }
  if (total == 0)
    pfo_report_warn (reading->report, _ ("gprof took no samples, so only the numbers of calls are known"));

  for (guint i = 0; i < self->entries->len; i++)
    {
      const Entry *entry = &g_array_index (self->entries, Entry, i);

      pfo_columns_add (&profile->functions, PFO_ROLE_TOTAL_SHARE, entry->function, entry->percent * graph_part);
    }
  /* The graph's percents have fewer digits, and can round to less than the self share. */
  for (PfoId f = 0; f < self->run->functions->len; f++)
    if (pfo_columns_get (&profile->functions, PFO_ROLE_TOTAL_SHARE, f)
        < pfo_columns_get (&profile->functions, PFO_ROLE_SHARE, f))
      pfo_columns_set (&profile->functions, PFO_ROLE_TOTAL_SHARE, f,
                       pfo_columns_get (&profile->functions, PFO_ROLE_SHARE, f));
  for (guint i = 0; i < profile->edges->len; i++)
    g_array_index (profile->edges, PfoEdge, i).share *= total > 0 ? 100 / total : 0;
  pfo_skipped_warn (&self->skipped, reading);
}

/* The column of cumulative seconds begins again where a second flat profile lacks its heading. Rounding can
 * make it look so for costs of 0.01. */
static gboolean
begins_again (const Gprof *self, const char *cursor)
{
  double percent, cumulative, cost;

  return self->section == SECTION_FLAT && self->cumulative > 0 && scan_figure (&cursor, &percent)
         && scan_figure (&cursor, &cumulative) && scan_figure (&cursor, &cost) && cost > 0.015 && cumulative == cost;
}

static void
begin_again (Gprof *self, PfoReading *reading)
{
  finish (self, reading);
  g_array_set_size (self->entries, 0);
  self->run = pfo_report_add_run (reading->report, "gprof");
  self->profile = pfo_run_ensure_profile (self->run, NULL);
  self->percent_sum = self->cumulative = self->graph_total = 0;
  self->skipped = (PfoSkipped){ 0 };
  self->caller = PFO_NONE;
  pfo_reading_place_run (reading, self->run);
}

static gboolean
read_lines (PfoReading *reading, PfoLines *lines, GError **error)
{
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  Gprof self = {
    .run = pfo_report_add_run (reading->report, "gprof"), .multiplier = 1, .entries = entries, .caller = PFO_NONE
  };
  PfoLine line;

  self.profile = pfo_run_ensure_profile (self.run, NULL);
  pfo_lines_limit_count (lines);
  while (pfo_lines_next (lines, &line))
    {
      const char *text = pfo_unmark_line (line.text);

      text += strspn (text, " \t\f");

      Section heading = self.has_flat && is_translated_graph_heading (text) ? SECTION_GRAPH : section_of_heading (text);

      if ((self.has_flat && (heading == SECTION_FLAT || opens_report (text)))
          || (entries->len > 0
              && (heading == SECTION_GRAPH || g_str_has_prefix (text, "Call graph") || pfo_is_prompt (text))))
        {
          pfo_lines_unread (lines);
          break;
        }
      if (begins_again (&self, text) && reading->report->runs->len <= PFO_LIMIT_RUNS)
        begin_again (&self, reading);
      if (heading == SECTION_GRAPH)
        self.graph_total = self.stated_total;
      if (heading == SECTION_FLAT)
        self.in_cycles = strstr (text, "/call") != NULL && strstr (text, "seconds") == NULL;
      if (heading != SECTION_NONE)
        self.section = heading;
      else if (!read_line (&self, text))
        pfo_skipped_add (&self.skipped, lines);
    }
  if (!pfo_lines_finish (lines, error))
    return FALSE;
  if (!self.has_flat && entries->len == 0)
    return pfo_lines_fail (lines, error, _ ("the gprof report lists no function"));
  finish (&self, reading);
  return TRUE;
}

const PfoReader pfo_gprof_reader = {
  .name = "gprof",
  .sniff = sniff,
  .read_lines = read_lines,
  .opens_report = opens_report,
};

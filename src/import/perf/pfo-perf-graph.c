#include "import/perf/pfo-perf-graph.h"

#include "import/perf/pfo-perf-header.h"
#include "import/pfo-scan.h"
#include "import/stacks/pfo-stacks.h"

/* A chain of frames that later lines can still continue or branch from. */
typedef struct
{
  gssize column;
  PfoId tip;
  guint n_bars; /* on its lines: one for each branch up to it that has a sibling to come */
} Branch;

void
pfo_perf_graph_init (PfoPerfGraph *graph, PfoRun *run)
{
  *graph = (PfoPerfGraph){
    .run = run,
    .nodes = g_array_new (FALSE, FALSE, sizeof (PfoPerfNode)),
    .branches = g_array_new (FALSE, FALSE, sizeof (Branch)),
  };
}

void
pfo_perf_graph_clear (PfoPerfGraph *graph)
{
  g_array_unref (graph->nodes);
  g_array_unref (graph->branches);
}

void
pfo_perf_graph_open (PfoPerfGraph *graph, PfoId function, double share, double self, gboolean is_indented)
{
  graph->entry = (PfoPerfNode){ .parent = PFO_NONE, .function = function, .value = share, .self = self };
  graph->is_open = TRUE;
  graph->is_indented = is_indented;
  graph->entry_node = PFO_NONE;
  graph->flat_value = NAN;
  g_array_set_size (graph->branches, 0);
}

void
pfo_perf_graph_close (PfoPerfGraph *graph)
{
  graph->is_open = FALSE;
}

gboolean
pfo_perf_strip_inlined (const char *name, gsize *length)
{
  static const char suffix[] = " (inlined)";

  if (*length <= strlen (suffix) || memcmp (name + *length - strlen (suffix), suffix, strlen (suffix)) != 0)
    return FALSE;
  *length -= strlen (suffix);
  return TRUE;
}

const char *
pfo_perf_intern_frame_name (PfoRun *run, const char *name, gsize length)
{
  const char *end = name;
  guint64 address;
  char spelling[24];

  if (*name != '0' || !pfo_scan_hex (&end, &address) || end != name + length)
    return pfo_run_intern (run, name, length);
  g_snprintf (spelling, sizeof spelling, "0x%016" G_GINT64_MODIFIER "x", address);
  return pfo_run_intern (run, spelling, -1);
}

/* Takes off what `-g address` and `--branch-history` add: "f file.c:4 (cycles:1)", "f +12". */
static gsize
strip_position (const char *name, gsize length)
{
  const char *space = memrchr (name, ' ', length);
  gsize file_length;
  guint32 line;

  for (const char *p = name; space != NULL && (p = memchr (p + 1, ' ', name + length - p - 1)) != NULL;)
    {
      gsize word = MIN ((gsize) (pfo_skip_word (p + 1) - p - 1), (gsize) (name + length - p - 1));

      if (pfo_perf_parse_position (p + 1, word, &file_length, &line) || (p[1] == '+' && g_ascii_isdigit (p[2]))
          || g_str_has_prefix (p, " ??:"))
        return p - name;
    }
  return length;
}

static PfoId
add_node (PfoPerfGraph *graph, PfoId parent, const char *name, gsize length, double value)
{
  while (length > 1 && pfo_is_blank (name[length - 1]))
    length--;

  PfoPerfNode node = { .parent = parent, .value = value, .inlined = pfo_perf_strip_inlined (name, &length) };

  if (!g_str_has_prefix (name, "[...]"))
    node.name = pfo_perf_intern_frame_name (graph->run, name, strip_position (name, length));
  g_array_append_val (graph->nodes, node);
  return graph->nodes->len - 1;
}

static PfoId
ensure_entry (PfoPerfGraph *graph)
{
  if (graph->entry_node == PFO_NONE)
    {
      const char *symbol = pfo_run_function (graph->run, graph->entry.function)->symbol;

      graph->entry.name = pfo_perf_intern_frame_name (graph->run, symbol, strlen (symbol));
      graph->entry_node = graph->nodes->len;
      g_array_append_val (graph->nodes, graph->entry);
    }
  return graph->entry_node;
}

static Branch *
get_top (const PfoPerfGraph *graph)
{
  return graph->branches->len > 0 ? &g_array_index (graph->branches, Branch, graph->branches->len - 1) : NULL;
}

static void
pop (PfoPerfGraph *graph)
{
  g_array_set_size (graph->branches, graph->branches->len - 1);
}

static void
push (PfoPerfGraph *graph, gssize column, guint n_bars, const char *name, double value)
{
  PfoId parent = get_top (graph) != NULL ? get_top (graph)->tip : ensure_entry (graph);
  Branch branch = { column, add_node (graph, parent, name, strlen (name), value), n_bars };

  g_array_append_val (graph->branches, branch);
}

static void
push_at_column (PfoPerfGraph *graph, gssize column, const char *name, double value)
{
  while (get_top (graph) != NULL && get_top (graph)->column >= column)
    pop (graph);
  push (graph, column, 0, name, value);
}

/* Without indentation the bars tell the depth: a branch follows the last one whose bar it takes over. */
static void
push_by_bars (PfoPerfGraph *graph, guint n_bars, gboolean is_last, const char *name, double value)
{
  while (get_top (graph) != NULL && get_top (graph)->n_bars >= n_bars + is_last)
    pop (graph);
  push (graph, 0, n_bars, name, value);
  graph->guessed = TRUE;
}

static gboolean
scan_value (PfoPerfGraph *graph, const char **cursor, const char *follower, double *value)
{
  const char *p = *cursor;

  if (!g_ascii_isdigit (*p) || !pfo_scan_decimal (&p, value) || *value > 1e20)
    return FALSE;

  gboolean is_percent = pfo_scan_literal (&p, "%");

  if (*p != '\0' && !pfo_scan_literal (&p, follower))
    return FALSE;
  /* A bare number is as likely to be the address 0, or prose. */
  if (!is_percent && (*value == 0 || *value != floor (*value)))
    return FALSE;
  graph->has_counts = !is_percent;
  *cursor = pfo_skip_blanks (p);
  return TRUE;
}

static gboolean
read_folded (PfoPerfGraph *graph, const char *frames, double value)
{
  /* Two spaces mean columns: this is a row, and a damaged one. */
  const char *gap = strstr (frames, "  ");

  if (gap != NULL && *pfo_skip_blanks (gap) != '\0')
    return FALSE;

  PfoId parent = ensure_entry (graph);
  const char *end = frames + strlen (frames);

  for (const char *p = frames; *p != '\0'; p += *p == ';')
    {
      gsize length = pfo_stacks_find_frame_end (p, end) - p;

      if (length > 0)
        {
          parent = add_node (graph, parent, p, length, value);
          value = NAN;
        }
      p += length;
    }
  return TRUE;
}

static gboolean
read_continuation (PfoPerfGraph *graph, const char *name)
{
  if (!isnan (graph->flat_value))
    push_at_column (graph, 0, name, graph->flat_value);
  else if (get_top (graph) != NULL)
    get_top (graph)->tip = add_node (graph, get_top (graph)->tip, name, strlen (name), NAN);
  else
    push (graph, -1, 0, name, NAN);
  graph->flat_value = NAN;
  return TRUE;
}

gboolean
pfo_perf_graph_read_line (PfoPerfGraph *graph, const char *line)
{
  const char *p = line;
  guint n_bars = 0;
  double value;

  if (!graph->is_open)
    return FALSE;
  for (; pfo_is_blank (*p) || *p == '|'; p++)
    n_bars += *p == '|';
  if (*p == '\0')
    return TRUE;

  gssize column = p - line;
  gboolean is_last = column == 0 || p[-1] != '|';

  if (pfo_scan_literal (&p, "---"))
    {
      g_array_set_size (graph->branches, 0);
      return *(p = pfo_skip_blanks (p)) == '\0' || *p == '-' || read_continuation (graph, p);
    }
  if (pfo_scan_literal (&p, "--"))
    {
      if (!scan_value (graph, &p, "--", &value) || *p == '\0')
        return FALSE;
      if (graph->is_indented)
        push_at_column (graph, column, p, value);
      else
        push_by_bars (graph, n_bars, is_last, p, value);
      return TRUE;
    }

  gboolean is_marked = (*p == '+' || *p == '-') && p[1] == ' ' && column > 0;

  p += is_marked ? 2 : 0;
  column = p - line;
  if (n_bars == 0 && scan_value (graph, &p, " ", &value))
    {
      if (*p == '\0')
        graph->flat_value = value;
      else if (column <= 2 || strchr (p, ';') != NULL)
        return read_folded (graph, p, value);
      else if (strstr (p, "  ") == NULL || *pfo_skip_blanks (strstr (p, "  ")) == '\0')
        push_at_column (graph, column, p, value);
      else
        return FALSE;
      return TRUE;
    }

  /* A bare line is a frame where it stands deeper than prose would. */
  gboolean follows_chain = get_top (graph) != NULL || !isnan (graph->flat_value);

  if (*p != '\0' && (graph->is_indented ? column >= 5 : follows_chain && !pfo_is_prompt (p)))
    return read_continuation (graph, p);
  return FALSE;
}

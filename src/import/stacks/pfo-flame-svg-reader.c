/* Flame graphs of flamegraph.pl and inferno. A frame is a rectangle with a title such as "main (1,200 samples, 40%)":
 * the title gives its cost, and its place gives its caller. */
#include "import/stacks/pfo-stacks.h"

#include <glib/gi18n.h>

#define CHUNK_BYTES ((gsize) 1 << 20)
#define MAX_PROLOG_BYTES 4096

/* By default, frames below a tenth of one of 1,180 pixels are not drawn. */
#define FINEST_PART 11800

typedef struct
{
  double x, width, y;
  double count;
  double self;
  PfoId frame;
  PfoId node;
  gboolean is_all; /* the frame below every stack */
} Box;

typedef struct
{
  PfoRun *run;
  GArray *boxes;
  GString *title; /* of the coming rectangle */
  const char *unit;
  gboolean is_differential;
  gboolean has_exact_widths;
  gboolean has_ended;
  guint depth;
  guint64 n_unread; /* frames whose titles give no cost */
} Graph;

static int
sniff (const PfoHead *head)
{
  const char *svg = g_strstr_len (head->data, MAX_PROLOG_BYTES, "<svg");

  return svg != NULL && strstr (svg, "<rect") != NULL
                 && (strstr (svg, "%)</title>") != NULL || strstr (svg, "%)')") != NULL)
             ? PFO_SCORE_CERTAIN
             : PFO_SCORE_NONE;
}

/* "name (1,200 samples, 40.00%)", with "; +2.00%" in a differential graph. */
static gboolean
parse_title (Graph *graph, char *title, Box *box)
{
  char *open = g_str_has_suffix (title, "%)") ? g_strrstr (title, " (") : NULL;
  char *unit = open != NULL ? strchr (open + 2, ' ') : NULL, *comma = unit != NULL ? g_strrstr (unit, ", ") : NULL;

  if (comma == NULL || comma == unit)
    return FALSE;

  const char *count = open + 2;

  /* The first differential graphs: "(-39 sample weight, 39 samples, 12.75%)". */
  if (g_str_has_prefix (unit, " sample weight, "))
    {
      graph->is_differential = TRUE;
      count = unit + strlen (" sample weight, ");
      if ((unit = strchr (count, ' ')) == NULL || unit >= comma)
        return FALSE;
    }
  *open = *unit = *comma = '\0';
  title += strspn (title, " \t\r\n");
  if (!pfo_parse_grouped (count, '.', &box->count) || !pfo_stacks_is_weight (box->count))
    return FALSE;
  graph->unit = pfo_run_intern (graph->run, unit + 1, -1);
  graph->is_differential |= strchr (comma + 1, ';') != NULL;
  box->is_all = g_str_equal (comma + 1, " 100%)") && (g_str_equal (title, "all") || g_str_equal (title, "all samples"));
  box->frame = box->is_all ? PFO_NONE : pfo_stacks_ensure_folded_frame (graph->run, title, strlen (title));
  return TRUE;
}

static const char *
find_attribute (const char **names, const char **values, const char *name)
{
  for (; *names != NULL; names++, values++)
    if (g_str_equal (*names, name))
      return *values;
  return NULL;
}

/* inferno also gives the exact place, in samples. */
static double
get_number (const char **names, const char **values, const char *exact, const char *drawn)
{
  const char *text = find_attribute (names, values, exact);
  double number;

  text = text != NULL ? text : find_attribute (names, values, drawn);
  return text != NULL && pfo_scan_double (&text, &number) ? number : (double) NAN;
}

static void
on_start (GMarkupParseContext *context, const char *element, const char **names, const char **values, gpointer data,
          GError **error)
{
  Graph *graph = data;
  const char *script = find_attribute (names, values, "onmouseover");

  if (++graph->depth > PFO_LIMIT_NESTING)
    g_set_error_literal (error, G_MARKUP_ERROR, G_MARKUP_ERROR_INVALID_CONTENT, "nesting");
  if (g_str_equal (element, "title"))
    g_string_truncate (graph->title, 0);
  /* The first graphs had the title in a script. */
  if (script != NULL && !g_str_equal (element, "text") && pfo_scan_literal (&script, "s('")
      && g_str_has_suffix (script, "')"))
    g_string_append_len (g_string_truncate (graph->title, 0), script, (gssize) strlen (script) - 2);

  if (!g_str_equal (element, "rect"))
    return;

  gboolean has_title = graph->title->len > 0;
  Box box = { get_number (names, values, "fg:x", "x"), get_number (names, values, "fg:w", "width"),
              get_number (names, values, "y", "y") };

  graph->has_exact_widths |= find_attribute (names, values, "fg:w") != NULL;
  if (isfinite (box.x + box.width + box.y) && parse_title (graph, g_strchomp (graph->title->str), &box))
    g_array_append_val (graph->boxes, box);
  else
    graph->n_unread += has_title && graph->depth > 2;
  g_string_truncate (graph->title, 0);
}

static void
on_end (GMarkupParseContext *context, const char *element, gpointer data, GError **error)
{
  Graph *graph = data;

  graph->has_ended |= --graph->depth == 0;
}

static void
on_text (GMarkupParseContext *context, const char *text, gsize length, gpointer data, GError **error)
{
  if (g_strcmp0 (g_markup_parse_context_get_element (context), "title") == 0)
    g_string_append_len (((Graph *) data)->title, text, (gssize) length);
}

/* What follows the picture, such as the rest of a web page, need not be XML. */
static gboolean
parse (Graph *graph, const char *data, gsize length, const PfoJob *job, GError **error)
{
  static const GMarkupParser parser = { on_start, on_end, on_text };
  g_autoptr (GMarkupParseContext) context = g_markup_parse_context_new (&parser, G_MARKUP_DEFAULT_FLAGS, graph, NULL);
  const char *svg = memmem (data, length, "<svg", strlen ("<svg"));
  gboolean is_sound = svg != NULL;
  int line;

  for (gsize at = is_sound ? (gsize) (svg - data) : length; at < length && is_sound && !graph->has_ended;
       at += CHUNK_BYTES)
    {
      if (!pfo_job_report (job, (double) at / length, _ ("Reading"), error))
        return FALSE;
      is_sound = g_markup_parse_context_parse (context, data + at, (gssize) MIN (length - at, CHUNK_BYTES), NULL);
    }
  if (graph->has_ended)
    return TRUE;

  /* Frames come in no order, so a part of them gives no true figure. */
  g_markup_parse_context_get_position (context, &line, NULL);
  for (const char *p = data; svg != NULL && p < svg; p++)
    line += *p == '\n';
  g_set_error (error, PFO_ERROR, PFO_ERROR_DAMAGED, _ ("line %d: the flame graph is damaged or cut off"), line);
  return FALSE;
}

static int
compare_boxes (gconstpointer a, gconstpointer b)
{
  const Box *first = a, *second = b;

  if (first->y != second->y)
    return first->y < second->y ? -1 : 1;
  return first->x != second->x ? (first->x > second->x) - (first->x < second->x)
                               : (first->width > second->width) - (first->width < second->width);
}

/* Row by row from the root, each box goes to the one below its middle. Returns how many stand on none. */
static guint64
stack_boxes (Graph *graph, const Box *root)
{
  Box *boxes = (Box *) graph->boxes->data;
  guint n_boxes = graph->boxes->len, below = 0, row = 0;
  double root_y = root->y, scale = root->count / root->width;
  guint64 n_loose = 0;

  /* An icicle graph grows downwards. */
  for (guint i = 0; i < n_boxes; i++)
    boxes[i].y = fabs (boxes[i].y - root_y);
  g_array_sort (graph->boxes, compare_boxes);
  for (guint i = 0; i < n_boxes; i++)
    {
      Box *box = &boxes[i];
      double middle = box->x + box->width / 2;

      if (box->y != boxes[row].y)
        {
          below = row;
          row = i;
        }
      while (below + 1 < row && boxes[below + 1].x <= middle)
        below++;

      Box *parent = &boxes[below];
      gboolean stands = row > 0 && !box->is_all && (parent->node != PFO_NONE || parent->is_all) && parent->x <= middle
                        && middle <= parent->x + parent->width + 1e-3;

      /* Under a factor, the counts in the titles are rounded. */
      if (graph->has_exact_widths && scale > 0 && pfo_stacks_is_weight (box->width * scale))
        box->count = box->width * scale;
      box->self = box->count;
      box->node = stands ? pfo_run_ensure_node (graph->run, parent->node, box->frame) : PFO_NONE;
      parent->self -= stands ? box->count : 0;
      n_loose += !stands && !box->is_all;
    }
  return n_loose;
}

static gboolean
read_bytes (PfoReading *reading, GBytes *bytes, GError **error)
{
  g_autoptr (GArray) boxes = g_array_new (FALSE, FALSE, sizeof (Box));
  g_autoptr (GString) title = g_string_new (NULL);
  Graph graph = { pfo_report_add_run (reading->report, "flame-graph"), boxes, title };
  const Box *root = NULL;
  guint n_roots = 0;

  if (!parse (&graph, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), reading->job, error))
    return FALSE;
  for (guint i = 0; i < boxes->len; i++)
    if (g_array_index (boxes, Box, i).is_all && n_roots++ == 0)
      root = &g_array_index (boxes, Box, i);
  if (n_roots != 1 || root->count == 0 || boxes->len < 2)
    {
      g_set_error_literal (error, PFO_ERROR, PFO_ERROR_DAMAGED,
                           _ ("A flame graph needs one frame “all”, with the others on it"));
      return FALSE;
    }

  double seconds = pfo_stacks_seconds_per_unit (graph.unit);
  PfoProfile *profile = pfo_run_ensure_profile (graph.run, isnan (seconds) ? NULL : "time");

  profile->event_count = root->count;
  profile->unit = g_str_equal (graph.unit, "samples") ? NULL : graph.unit;
  profile->seconds = root->count * seconds;
  profile->clock = isnan (seconds) ? PFO_CLOCK_NONE : PFO_CLOCK_WALL;
  pfo_warn_of_damage (reading->report, graph.n_unread + stack_boxes (&graph, root));
  for (const Box *box = (const Box *) boxes->data; box < (const Box *) boxes->data + boxes->len; box++)
    if (box->node != PFO_NONE && box->self > 0)
      pfo_profile_add_weight (profile, box->node, PFO_NONE, box->self);
  if (profile->event_count > FINEST_PART)
    pfo_report_warn (reading->report, _ ("A flame graph leaves out frames that are too narrow to draw. Their cost "
                                         "counts as their callers' own."));
  if (graph.is_differential)
    pfo_report_warn (reading->report,
                     _ ("Of this differential flame graph, only the run that gives the widths is read."));
  return TRUE;
}

const PfoReader pfo_flame_svg_reader = { .name = "flame-graph", .sniff = sniff, .read_bytes = read_bytes };

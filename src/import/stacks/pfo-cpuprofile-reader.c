/* V8's .cpuprofile: a tree of nodes, as a list or (in the old form) nested under "head", and timed samples of them. */
#include "import/stacks/pfo-stacks.h"

#include <glib/gi18n.h>
#include <string.h>

#include "import/stacks/pfo-json-documents.h"

typedef struct
{
  double id, parent_id, hits, line;
  const char *name, *url;
  guint first_tick, n_ticks;
  guint parent; /* an index, or PFO_NONE */
  PfoId node;   /* in the run; PFO_NONE for the root, and until made */
  gboolean visited;
  double weight;
} Node;

typedef struct
{
  double line, ticks;
} Tick;

typedef struct
{
  guint parent;
  double child_id;
} Link;

typedef struct
{
  double time, id;
} Sample;

typedef struct
{
  PfoJson *json;
  PfoRun *run;
  GArray *nodes, *ticks, *links;
  GArray *samples, *deltas, *timestamps; /* double; times in microseconds */
  GHashTable *by_id;
  double start, end;
  gboolean old_form; /* counts lines from 1, and `start` and `end` in seconds */
  guint64 n_skipped;
} Profile;

#define NODE(self, index) (&g_array_index ((self)->nodes, Node, (index)))

static gboolean
is_named_in (const char *start)
{
  return strstr (start, "\"functionName\"") != NULL
         && (strstr (start, "\"nodes\"") != NULL || strstr (start, "\"head\"") != NULL);
}

static void
read_ticks (Profile *self, Node *node)
{
  PfoJson *json = self->json;

  node->first_tick = self->ticks->len;
  if (pfo_json_enter (json, '['))
    while (pfo_json_next_element (json))
      {
        Tick tick = { 0 };

        for (gboolean open = pfo_json_enter (json, '{'); open && pfo_json_next_member (json);)
          if (pfo_json_key_is (json, "line"))
            tick.line = pfo_json_number (json);
          else if (pfo_json_key_is (json, "ticks"))
            tick.ticks = pfo_json_number (json);
          else
            pfo_json_skip (json);
        if (tick.line >= 0 && tick.line < G_MAXINT32 && tick.ticks > 0 && pfo_stacks_is_weight (tick.ticks))
          g_array_append_val (self->ticks, tick);
      }
  node->n_ticks = self->ticks->len - node->first_tick;
}

static void
read_place_member (Profile *self, Node *node)
{
  if (pfo_json_key_is (self->json, "functionName"))
    node->name = pfo_run_intern (self->run, pfo_json_string (self->json), -1);
  else if (pfo_json_key_is (self->json, "url"))
    node->url = pfo_run_intern (self->run, pfo_json_string (self->json), -1);
  else if (pfo_json_key_is (self->json, "lineNumber"))
    node->line = pfo_json_number (self->json) + !self->old_form;
  else
    pfo_json_skip (self->json);
}

static void
read_node_member (Profile *self, Node *node)
{
  PfoJson *json = self->json;

  if (pfo_json_key_is (json, "id"))
    node->id = pfo_json_number (json);
  else if (pfo_json_key_is (json, "parent"))
    node->parent_id = pfo_json_number (json);
  else if (pfo_json_key_is (json, "hitCount"))
    node->hits = pfo_json_number (json);
  else if (pfo_json_key_is (json, "positionTicks"))
    read_ticks (self, node);
  else if (!pfo_json_key_is (json, "callFrame"))
    read_place_member (self, node);
  else if (pfo_json_enter (json, '{'))
    while (pfo_json_next_member (json))
      read_place_member (self, node);
}

static guint
add_node (Profile *self, guint parent)
{
  Node node = { .id = NAN, .parent_id = NAN, .parent = parent, .node = PFO_NONE };

  g_array_append_val (self->nodes, node);
  return self->nodes->len - 1;
}

/* Reads one node with all that are nested in it. The way back up is each node's `parent`. */
static void
read_node (Profile *self)
{
  PfoJson *json = self->json;
  guint current = pfo_json_enter (json, '{') ? add_node (self, PFO_NONE) : PFO_NONE;
  gboolean in_children = FALSE;

  while (current != PFO_NONE && json->error == NULL)
    if (!in_children && !pfo_json_next_member (json))
      {
        current = NODE (self, current)->parent;
        in_children = TRUE;
      }
    else if (!in_children && pfo_json_key_is (json, "children"))
      in_children = pfo_json_enter (json, '[');
    else if (!in_children)
      read_node_member (self, NODE (self, current));
    else if (!pfo_json_next_element (json))
      in_children = FALSE;
    else if (pfo_json_peek (json) == '{')
      {
        in_children = !pfo_json_enter (json, '{');
        current = add_node (self, current);
      }
    else
      g_array_append_vals (self->links, &(Link){ current, pfo_json_number (json) }, 1);
}

static void
read_document (Profile *self)
{
  PfoJson *json = self->json;

  if (!pfo_json_enter (json, '{'))
    return;
  while (pfo_json_next_member (json))
    if (pfo_json_key_is (json, "samples"))
      pfo_json_numbers (json, self->samples);
    else if (pfo_json_key_is (json, "timeDeltas"))
      pfo_json_numbers (json, self->deltas);
    else if (pfo_json_key_is (json, "timestamps"))
      pfo_json_numbers (json, self->timestamps);
    else if (pfo_json_key_is (json, "startTime"))
      self->start = pfo_json_number (json);
    else if (pfo_json_key_is (json, "endTime"))
      self->end = pfo_json_number (json);
    else if (pfo_json_key_is (json, "profile"))
      pfo_json_enter (json, '{'); /* as the inspector's answer wraps it */
    else if (pfo_json_key_is (json, "head"))
      {
        self->old_form = TRUE;
        read_node (self);
      }
    else if (!pfo_json_key_is (json, "nodes"))
      pfo_json_skip (json);
    else if (pfo_json_enter (json, '['))
      while (pfo_json_next_element (json))
        read_node (self);
}

static Node *
find_node (const Profile *self, double id)
{
  return isnan (id) ? NULL : g_hash_table_lookup (self->by_id, &id);
}

static guint
hash_id (gconstpointer id)
{
  return (guint) fmod (fabs (*(const double *) id), G_MAXUINT);
}

static void
link_nodes (Profile *self)
{
  for (guint i = 0; i < self->nodes->len && pfo_job_step (self->json->job, i, NULL); i++)
    if (!isnan (NODE (self, i)->id))
      g_hash_table_insert (self->by_id, &NODE (self, i)->id, NODE (self, i));
  for (guint i = 0; i < self->nodes->len; i++)
    {
      const Node *parent = find_node (self, NODE (self, i)->parent_id);

      if (parent != NULL)
        NODE (self, i)->parent = (guint) (parent - NODE (self, 0));
    }
  for (guint i = 0; i < self->links->len && pfo_job_step (self->json->job, i, NULL); i++)
    {
      const Link *link = &g_array_index (self->links, Link, i);
      Node *child = find_node (self, link->child_id);

      if (child != NULL)
        child->parent = link->parent;
    }
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  return (((const Sample *) a)->time > ((const Sample *) b)->time)
         - (((const Sample *) a)->time < ((const Sample *) b)->time);
}

/* A delta is the time before its sample, and can be negative. In order of time, a sample lasts until the next. */
static double
weigh_by_time (Profile *self)
{
  const GArray *times = self->deltas->len > 0 ? self->deltas : self->timestamps;
  g_autoptr (GArray) sorted = g_array_new (FALSE, FALSE, sizeof (Sample));
  const Sample *samples;
  gboolean is_in_order = TRUE;
  double time = 0;
  guint n;

  for (guint i = 0; i < self->samples->len; i++)
    {
      double value = i < times->len ? g_array_index (times, double, i) : NAN;

      if (!pfo_stacks_is_weight (fabs (value)))
        {
          self->n_skipped++;
          continue;
        }
      is_in_order &= times == self->deltas ? value >= 0 : value >= time;
      time = times == self->deltas ? time + value : value;
      g_array_append_vals (sorted, &(Sample){ time, g_array_index (self->samples, double, i) }, 1);
    }
  if (!is_in_order)
    g_array_sort (sorted, compare_times);
  samples = (const Sample *) sorted->data;
  n = sorted->len;
  for (guint i = 0; i < n && pfo_job_step (self->json->job, i, NULL); i++)
    {
      Node *node = find_node (self, samples[i].id);

      if (node == NULL)
        self->n_skipped++;
      else
        node->weight +=
            i + 1 < n ? samples[i + 1].time - samples[i].time : (samples[i].time - samples[0].time) / MAX (i, 1);
    }
  return n;
}

/* Without times, the samples share the profile's duration evenly. */
static double
weigh_by_hits (Profile *self, gboolean *in_time)
{
  double duration = (self->end - self->start) * (self->old_form ? 1e6 : 1), hits = 0;

  for (guint i = 0; i < self->nodes->len; i++)
    if (self->samples->len > 0 || !pfo_stacks_is_weight (NODE (self, i)->hits))
      NODE (self, i)->hits = 0;
  for (guint i = 0; i < self->samples->len; i++)
    {
      Node *node = find_node (self, g_array_index (self->samples, double, i));

      if (node != NULL)
        node->hits++;
      self->n_skipped += node == NULL;
    }
  for (guint i = 0; i < self->nodes->len; i++)
    hits += NODE (self, i)->hits;
  *in_time = duration > 0 && pfo_stacks_is_weight (duration) && hits > 0;
  for (guint i = 0; i < self->nodes->len; i++)
    NODE (self, i)->weight = NODE (self, i)->hits * (*in_time ? duration / hits : 1);
  return hits;
}

/* Names are often empty or shared, so a function is a name at a place. */
static PfoFrame
make_frame (PfoRun *run, const Node *node)
{
  const char *name = node->name != NULL && node->name[0] != '\0' ? node->name : pfo_run_intern (run, "(anonymous)", -1);
  guint32 line = node->line > 0 && node->line < G_MAXINT32 ? (guint32) node->line : 0;
  g_autofree char *path = NULL;
  g_autofree char *place = NULL;
  PfoFrame frame = { 0 };

  if (node->url == NULL || node->url[0] == '\0')
    return (PfoFrame){ .function = pfo_run_ensure_function (run, name, PFO_NONE, NULL) };
  path = g_str_has_prefix (node->url, "file://") ? g_uri_unescape_string (node->url + strlen ("file://"), NULL) : NULL;
  frame.file = path != NULL ? pfo_run_intern (run, path, -1) : node->url;
  place = g_strdup_printf ("%s:%u", frame.file, line);
  frame.function = pfo_run_ensure_function (run, name, PFO_NONE, pfo_run_intern (run, place, -1));
  pfo_run_function (run, frame.function)->file = frame.file;
  pfo_run_function (run, frame.function)->line = line;
  return frame;
}

/* Parents may come later in the file. A cycle of parents is cut where it closes. */
static void
make_nodes (Profile *self)
{
  g_autoptr (GArray) path = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = 0; i < self->nodes->len && pfo_job_step (self->json->job, i, NULL); i++)
    {
      for (guint up = i; up != PFO_NONE && !NODE (self, up)->visited; up = NODE (self, up)->parent)
        {
          NODE (self, up)->visited = TRUE;
          g_array_append_val (path, up);
        }
      for (; path->len > 0; g_array_set_size (path, path->len - 1))
        {
          Node *node = NODE (self, g_array_index (path, guint, path->len - 1));
          PfoFrame frame;

          if (node->parent == PFO_NONE && g_strcmp0 (node->name, "(root)") == 0)
            continue;
          frame = make_frame (self->run, node);
          node->node =
              pfo_run_ensure_node (self->run, node->parent != PFO_NONE ? NODE (self, node->parent)->node : PFO_NONE,
                                   pfo_run_ensure_frame (self->run, &frame));
        }
    }
}

/* The ticks tell how a node's time divides between its lines. */
static void
add_weight (Profile *self, PfoProfile *profile, const Node *node)
{
  PfoNode plain = *pfo_run_node (self->run, node->node);
  PfoFrame frame = *pfo_run_frame (self->run, plain.frame);
  double all = 0;

  for (guint i = 0; frame.file != NULL && i < node->n_ticks; i++)
    all += g_array_index (self->ticks, Tick, node->first_tick + i).ticks;
  if (all == 0)
    pfo_profile_add_weight (profile, node->node, PFO_NONE, node->weight);
  for (guint i = 0; all > 0 && i < node->n_ticks; i++)
    {
      const Tick *tick = &g_array_index (self->ticks, Tick, node->first_tick + i);

      frame.line = (guint32) tick->line;
      pfo_profile_add_weight (profile,
                              pfo_run_ensure_node (self->run, plain.parent, pfo_run_ensure_frame (self->run, &frame)),
                              PFO_NONE, node->weight * tick->ticks / all);
    }
}

static gboolean
build_run (Profile *self, GError **error)
{
  gboolean in_time = self->samples->len > 1 && self->deltas->len + self->timestamps->len > 0;
  double n_samples;
  PfoProfile *profile;

  link_nodes (self);
  n_samples = in_time ? weigh_by_time (self) : weigh_by_hits (self, &in_time);
  make_nodes (self);
  if (!pfo_job_check (self->json->job, error))
    return FALSE;
  profile = pfo_run_ensure_profile (self->run, in_time ? "time" : NULL);
  profile->n_samples = n_samples;
  profile->unit = pfo_run_intern (self->run, in_time ? "nanoseconds" : PFO_UNIT_OF_SAMPLES, -1);
  for (guint i = 0; i < self->nodes->len && pfo_job_step (self->json->job, i, NULL); i++)
    if (NODE (self, i)->weight > 0 && NODE (self, i)->node != PFO_NONE)
      {
        NODE (self, i)->weight *= in_time ? 1000 : 1;
        add_weight (self, profile, NODE (self, i));
      }
  if (in_time)
    pfo_stacks_set_time (profile, 1e-9, PFO_CLOCK_WALL);
  if (profile->samples->len == 0)
    g_set_error (error, PFO_ERROR, PFO_ERROR_DAMAGED, _ ("The profile holds no samples"));
  return profile->samples->len > 0;
}

static gboolean
read_run (PfoReading *reading, PfoJson *json, GError **error)
{
  g_autoptr (GArray) nodes = g_array_new (FALSE, FALSE, sizeof (Node));
  g_autoptr (GArray) ticks = g_array_new (FALSE, FALSE, sizeof (Tick));
  g_autoptr (GArray) links = g_array_new (FALSE, FALSE, sizeof (Link));
  g_autoptr (GArray) samples = g_array_new (FALSE, FALSE, sizeof (double));
  g_autoptr (GArray) deltas = g_array_new (FALSE, FALSE, sizeof (double));
  g_autoptr (GArray) timestamps = g_array_new (FALSE, FALSE, sizeof (double));
  g_autoptr (GHashTable) by_id = g_hash_table_new (hash_id, g_double_equal);
  Profile self = {
    .json = json,
    .run = pfo_report_add_run (reading->report, "cpuprofile"),
    .nodes = nodes,
    .ticks = ticks,
    .links = links,
    .samples = samples,
    .deltas = deltas,
    .timestamps = timestamps,
    .by_id = by_id,
    .start = NAN,
    .end = NAN,
  };

  read_document (&self);
  if (!pfo_json_finish (json, error) || !build_run (&self, error))
    return FALSE;
  pfo_warn_of_damage (reading->report, self.n_skipped);
  return TRUE;
}

static const PfoJsonFormat format = { is_named_in, read_run };

static int
sniff (const PfoHead *head)
{
  return pfo_json_documents_sniff (&format, head);
}

static gboolean
read_bytes (PfoReading *reading, GBytes *bytes, GError **error)
{
  return pfo_json_documents_read (&format, reading, bytes, error);
}

const PfoReader pfo_cpuprofile_reader = { .name = "cpuprofile", .sniff = sniff, .read_bytes = read_bytes };

/* speedscope's JSON: shared frames, and a sampled or evented profile for each thread. */
#include "import/stacks/pfo-stacks.h"

#include <glib/gi18n.h>
#include <string.h>

#include "import/stacks/pfo-json-documents.h"

typedef struct
{
  PfoJson *json;
  PfoRun *run;
  GArray *frames; /* PfoId, by the file's index */
  guint64 n_skipped;
  guint n_timed; /* profiles whose unit is a time */
} Speedscope;

/* A profile's members come in any order, so its stacks wait here for their unit. */
typedef struct
{
  GArray *nodes;   /* PfoId; PFO_NONE for an empty or damaged stack */
  GArray *weights; /* double */
} Stacks;

static gboolean
is_named_in (const char *start)
{
  return strstr (start, "speedscope.app/file-format-schema") != NULL
         || (strstr (start, "\"shared\"") != NULL && strstr (start, "\"frames\"") != NULL)
         || (strstr (start, "\"profiles\"") != NULL
             && (strstr (start, "\"sampled\"") != NULL || strstr (start, "\"evented\"") != NULL
                 || strstr (start, "\"endValue\"") != NULL));
}

/* Some writers give a frame for each line: a function is a name in a file. */
static void
read_frame (Speedscope *self)
{
  PfoJson *json = self->json;
  const char *name = NULL;
  PfoFrame frame = { 0 };
  double line = 0;
  PfoId id;

  for (gboolean open = pfo_json_enter (json, '{'); open && pfo_json_next_member (json);)
    if (pfo_json_key_is (json, "name"))
      name = pfo_run_intern (self->run, pfo_json_string (json), -1);
    else if (pfo_json_key_is (json, "file"))
      frame.file = pfo_run_intern (self->run, pfo_json_string (json), -1);
    else if (pfo_json_key_is (json, "line"))
      line = pfo_json_number (json);
    else
      pfo_json_skip (json);
  if (name == NULL || name[0] == '\0')
    name = pfo_run_intern (self->run, "(anonymous)", -1);
  if (frame.file != NULL && frame.file[0] == '\0')
    frame.file = NULL;
  frame.line = frame.file != NULL && line > 0 && line < G_MAXINT32 ? (guint32) line : 0;
  frame.function = pfo_run_ensure_function (self->run, name, PFO_NONE, frame.file);

  PfoFunction *function = pfo_run_function (self->run, frame.function);

  if (frame.line > 0 && (function->line == 0 || frame.line < function->line))
    function->line = frame.line;
  id = pfo_run_ensure_frame (self->run, &frame);
  g_array_append_val (self->frames, id);
}

static void
read_shared (Speedscope *self)
{
  if (!pfo_json_enter (self->json, '{'))
    return;
  while (pfo_json_next_member (self->json))
    if (!pfo_json_key_is (self->json, "frames"))
      pfo_json_skip (self->json);
    else if (pfo_json_enter (self->json, '['))
      while (pfo_json_next_element (self->json))
        read_frame (self);
}

static PfoId
find_frame (const Speedscope *self, double index)
{
  return index >= 0 && index < self->frames->len ? g_array_index (self->frames, PfoId, (guint) index) : PFO_NONE;
}

static void
read_sample (Speedscope *self, Stacks *stacks)
{
  PfoId node = PFO_NONE;
  gboolean damaged = !pfo_json_enter (self->json, '[');

  for (gboolean open = !damaged; open && pfo_json_next_element (self->json);)
    {
      PfoId frame = find_frame (self, pfo_json_number (self->json));

      damaged |= frame == PFO_NONE;
      node = damaged ? PFO_NONE : pfo_run_ensure_node (self->run, node, frame);
    }
  self->n_skipped += damaged;
  g_array_append_val (stacks->nodes, node);
}

typedef struct
{
  double at;
  PfoId frame;
  gboolean opens;
} Event;

static int
compare_events (gconstpointer a, gconstpointer b)
{
  double at_a = ((const Event *) a)->at, at_b = ((const Event *) b)->at;

  return (at_a > at_b) - (at_a < at_b);
}

/* Some writers list a call when it ends, so the events are put in order of time. The sort is stable. */
static GArray *
list_events (Speedscope *self)
{
  PfoJson *json = self->json;
  GArray *events = g_array_new (FALSE, FALSE, sizeof (Event));
  gboolean is_sorted = TRUE;

  while (pfo_json_next_element (json))
    {
      Event event = { NAN, PFO_NONE, FALSE };

      for (gboolean open = pfo_json_enter (json, '{'); open && pfo_json_next_member (json);)
        if (pfo_json_key_is (json, "type"))
          event.opens = g_strcmp0 (pfo_json_string (json), "O") == 0;
        else if (pfo_json_key_is (json, "frame"))
          event.frame = find_frame (self, pfo_json_number (json));
        else if (pfo_json_key_is (json, "at"))
          event.at = pfo_json_number (json);
        else
          pfo_json_skip (json);
      if (event.frame == PFO_NONE || isnan (event.at))
        {
          self->n_skipped++;
          continue;
        }
      is_sorted &= events->len == 0 || g_array_index (events, Event, events->len - 1).at <= event.at;
      g_array_append_val (events, event);
    }
  if (!is_sorted)
    g_array_sort (events, compare_events);
  return events;
}

/* The time between two events belongs to the stack that was open. */
static void
read_events (Speedscope *self, Stacks *stacks)
{
  g_autoptr (GArray) events = list_events (self);
  PfoId node = PFO_NONE;

  for (guint i = 0; i < events->len && pfo_job_step (self->json->job, i, NULL); i++)
    {
      const Event *event = &g_array_index (events, Event, i);
      double weight = node != PFO_NONE ? event->at - event[-1].at : 0;

      if (weight > 0)
        {
          g_array_append_val (stacks->nodes, node);
          g_array_append_val (stacks->weights, weight);
        }
      self->n_skipped += !event->opens && (node == PFO_NONE || pfo_run_node (self->run, node)->frame != event->frame);
      if (event->opens)
        node = pfo_run_ensure_node (self->run, node, event->frame);
      else if (node != PFO_NONE)
        node = pfo_run_node (self->run, node)->parent;
    }
}

static void
add_stacks (Speedscope *self, const Stacks *stacks, const char *name, const char *unit)
{
  double seconds = pfo_stacks_seconds_per_unit (unit);
  PfoProfile *profile = pfo_run_ensure_profile (self->run, !isnan (seconds)                 ? "time"
                                                           : g_strcmp0 (unit, "bytes") == 0 ? unit
                                                                                            : NULL);
  PfoThread thread = { .name = name, .pid = -1, .tid = -1, .rank = -1 };

  if (profile->event != NULL)
    profile->unit = isnan (seconds) ? unit : pfo_run_intern (self->run, "nanoseconds", -1);
  self->n_timed += !isnan (seconds) && stacks->nodes->len > 0;
  g_array_append_val (self->run->threads, thread);
  for (guint i = 0; i < stacks->nodes->len && pfo_job_step (self->json->job, i, NULL); i++)
    {
      PfoId node = g_array_index (stacks->nodes, PfoId, i);
      double weight = i < stacks->weights->len ? g_array_index (stacks->weights, double, i) : NAN;

      if (!isnan (seconds))
        weight *= seconds * 1e9;
      if (!pfo_stacks_is_weight (weight))
        self->n_skipped++;
      else if (node != PFO_NONE)
        pfo_profile_add_weight (profile, node, self->run->threads->len - 1, weight);
    }
}

static void
read_profile (Speedscope *self)
{
  PfoJson *json = self->json;
  g_autoptr (GArray) nodes = g_array_new (FALSE, FALSE, sizeof (PfoId));
  g_autoptr (GArray) weights = g_array_new (FALSE, FALSE, sizeof (double));
  Stacks stacks = { nodes, weights };
  const char *name = NULL, *unit = NULL;

  if (!pfo_json_enter (json, '{'))
    return;
  while (pfo_json_next_member (json))
    if (pfo_json_key_is (json, "name"))
      name = pfo_run_intern (self->run, pfo_json_string (json), -1);
    else if (pfo_json_key_is (json, "unit"))
      unit = pfo_run_intern (self->run, pfo_json_string (json), -1);
    else if (pfo_json_key_is (json, "weights"))
      pfo_json_numbers (json, weights);
    else if (pfo_json_key_is (json, "events"))
      {
        if (pfo_json_enter (json, '['))
          read_events (self, &stacks);
      }
    else if (!pfo_json_key_is (json, "samples"))
      pfo_json_skip (json);
    else if (pfo_json_enter (json, '['))
      while (pfo_json_next_element (json))
        read_sample (self, &stacks);
  add_stacks (self, &stacks, name, unit);
}

/* The frames may come last, so the profiles are read in a second pass. */
static void
read_document (Speedscope *self)
{
  PfoJson *json = self->json;
  const char *profiles = NULL;

  if (!pfo_json_enter (json, '{'))
    return;
  while (pfo_json_next_member (json))
    if (pfo_json_key_is (json, "shared"))
      read_shared (self);
    else if (pfo_json_key_is (json, "exporter"))
      pfo_run_set_fact (self->run, PFO_FACT_TOOL, pfo_json_string (json));
    else
      {
        if (pfo_json_key_is (json, "profiles"))
          profiles = json->at;
        pfo_json_skip (json);
      }
  if (profiles == NULL)
    return;

  const char *end = json->at;

  json->at = json->checked = profiles;
  if (pfo_json_enter (json, '['))
    while (pfo_json_next_element (json))
      read_profile (self);
  json->at = end;
}

static gboolean
read_run (PfoReading *reading, PfoJson *json, GError **error)
{
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (PfoId));
  Speedscope self = { .json = json, .run = pfo_report_add_run (reading->report, "speedscope"), .frames = frames };

  read_document (&self);
  if (!pfo_json_finish (json, error))
    return FALSE;
  if (self.run->nodes->len == 0)
    {
      g_set_error (error, PFO_ERROR, PFO_ERROR_DAMAGED, _ ("The profile holds no samples"));
      return FALSE;
    }
  /* The times of several threads add up to more than passed on the clock. */
  if (self.n_timed > 0)
    pfo_stacks_set_time (pfo_run_ensure_profile (self.run, "time"), 1e-9,
                         self.n_timed > 1 ? PFO_CLOCK_CPU : PFO_CLOCK_WALL);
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

const PfoReader pfo_speedscope_reader = { .name = "speedscope", .sniff = sniff, .read_bytes = read_bytes };

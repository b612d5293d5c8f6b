#include "export/pfo-run-json.h"

#include "present/pfo-view-builder.h"

static JsonObject *
describe_counters (const PfoScope *scope, guint run)
{
  g_autoptr (GArray) means = pfo_scope_mean_counters (scope, run);
  JsonObject *counters = json_object_new ();

  for (guint i = 0; i < means->len; i++)
    pfo_json_set_figure (counters, g_array_index (means, PfoCounter, i).event,
                         g_array_index (means, PfoCounter, i).count);
  return counters;
}

JsonObject *
pfo_run_to_json (const PfoScope *scope, guint index)
{
  const PfoScopeRun *run = &scope->runs[index];
  const PfoRun *first = pfo_scope_first_repeat (scope, index)->data;
  JsonObject *fields = json_object_new ();
  JsonArray *events = json_array_new ();

  for (guint i = 0; i < first->profiles->len; i++)
    if (((const PfoProfile *) g_ptr_array_index (first->profiles, i))->event != NULL)
      json_array_add_string_element (events, ((const PfoProfile *) g_ptr_array_index (first->profiles, i))->event);

  json_object_set_string_member (fields, "name", run->name);
  json_object_set_string_member (fields, "format", first->format);
  json_object_set_string_member (fields, "event", run->event);
  json_object_set_array_member (fields, "events", events);
  pfo_json_set_figure (fields, "samples", run->n_samples);
  pfo_json_set_figure (fields, "event_count", run->event_count);
  pfo_json_set_figure (fields, "lost", run->lost);
  pfo_json_set_figure (fields, "seconds", run->seconds);
  json_object_set_string_member (fields, "clock",
                                 run->clock != PFO_CLOCK_NONE ? pfo_clock_to_string (run->clock) : NULL);
  pfo_json_set_figure (fields, "elapsed", run->elapsed);
  pfo_json_set_figure (fields, "workers", run->workers != 0 ? (double) run->workers : (double) NAN);
  pfo_json_set_figure (fields, "repeats", run->n_repeats);
  pfo_json_set_figure (fields, "listed", run->listed);
  pfo_json_set_figure (fields, "threshold", run->threshold);
  json_object_set_object_member (fields, "counters", describe_counters (scope, index));
  return fields;
}

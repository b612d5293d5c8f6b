#include "present/pfo-view.h"

#include <glib/gi18n.h>

#include "analysis/compare/pfo-compare.h"
#include "present/table/pfo-arrange.h"
#include "present/charts/pfo-chart-spec.h"
#include "present/views/pfo-stack-views.h"
#include "present/views/pfo-views.h"

typedef struct
{
  const char *name;
  const char *title;
  PfoViewFunc build;
  PfoScopeDetail detail;
  PfoInline inlined;
} ViewKind;

static const ViewKind kinds[] = {
  { "calls", N_ ("Calls"), pfo_build_calls, PFO_SCOPE_SOURCES, PFO_INLINE_SHOW },
  { "callers", N_ ("Callers"), pfo_build_callers, PFO_SCOPE_SOURCES, PFO_INLINE_SHOW },
  { "callees", N_ ("Callees"), pfo_build_callees, PFO_SCOPE_SOURCES, PFO_INLINE_SHOW },
  { "lines", N_ ("Source Lines"), pfo_build_lines, PFO_SCOPE_FULL },
  { "disassembly", N_ ("Disassembly"), pfo_build_disassembly, PFO_SCOPE_FULL },
  { "threads", N_ ("Threads"), pfo_build_threads },
  { "timeline", N_ ("Timeline"), pfo_build_timeline },
  { "functions", N_ ("Functions"), pfo_build_functions, PFO_SCOPE_SOURCES },
  { "loops", N_ ("Loops"), pfo_build_loops, PFO_SCOPE_FULL },
  { "modules", N_ ("Modules"), pfo_build_modules },
  { "categories", N_ ("Categories"), pfo_build_categories },
  { "compare", N_ ("Comparison"), pfo_build_compare, PFO_SCOPE_SOURCES },
  { "scaling", N_ ("Scaling"), pfo_build_scaling, PFO_SCOPE_SOURCES },
  { "findings", N_ ("Findings"), pfo_build_findings, PFO_SCOPE_SOURCES },
  { "overview", N_ ("Overview"), pfo_build_overview, PFO_SCOPE_SOURCES },
  { "runs", N_ ("Runs"), pfo_build_runs, PFO_SCOPE_SOURCES },
  { "differences", N_ ("What else differs"), pfo_build_differences, PFO_SCOPE_SOURCES },
  { "details", N_ ("Details"), pfo_build_details, PFO_SCOPE_SOURCES },
};

static const ViewKind *
find_kind (const char *name)
{
  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (g_strcmp0 (kinds[i].name, name) == 0)
      return &kinds[i];
  return NULL;
}

gboolean
pfo_view_is (const PfoView *view, const char *name)
{
  return g_str_equal (view->request->view, name);
}

const char *
pfo_view_get_title (const char *name)
{
  return find_kind (name) != NULL ? _ (find_kind (name)->title) : NULL;
}

static void
view_clear (gpointer data)
{
  PfoView *view = data;

  pfo_request_free (view->request);
  g_free (view->title);
  g_free (view->headline);
  g_free (view->caption);
  g_ptr_array_unref (view->notes);
  g_ptr_array_unref (view->warnings);
  g_ptr_array_unref (view->import_warnings);
  g_ptr_array_unref (view->charts);
  g_ptr_array_unref (view->links);
  pfo_table_free (view->table);
}

PfoView *
pfo_view_ref (PfoView *view)
{
  return g_atomic_rc_box_acquire (view);
}

void
pfo_view_unref (PfoView *view)
{
  g_atomic_rc_box_release_full (view, view_clear);
}

void
pfo_view_set_title (PfoView *view, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_free (view->title);
  view->title = g_strdup_vprintf (format, arguments);
  va_end (arguments);
}

void
pfo_view_set_headline (PfoView *view, const char *format, ...)
{
  char *old = view->headline; /* which may be among the arguments */
  va_list arguments;

  va_start (arguments, format);
  view->headline = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_free (old);
}

void
pfo_view_add_note (PfoView *view, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_ptr_array_add (view->notes, g_strdup_vprintf (format, arguments));
  va_end (arguments);
}

void
pfo_view_add_warning (PfoView *view, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_ptr_array_add (view->warnings, g_strdup_vprintf (format, arguments));
  va_end (arguments);
}

const char *
pfo_clock_describe (PfoClock clock)
{
  return clock == PFO_CLOCK_CPU        ? C_ ("within a sentence", "CPU time")
         : clock == PFO_CLOCK_PROFILED ? _ ("profiled time")
         : clock == PFO_CLOCK_WALL     ? _ ("wall time")
                                       : _ ("time");
}

const char *
pfo_basis_describe (PfoBasis basis, PfoClock clock)
{
  return basis == PFO_BASIS_SECONDS  ? pfo_clock_describe (clock)
         : basis == PFO_BASIS_EVENTS ? _ ("event counts")
                                     : _ ("shares of each run");
}

static void
append_runs (GString *caption, const PfoScope *scope)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  for (const PfoScopeRun *e = scope->runs; e < scope->runs + scope->n_runs; e++)
    g_ptr_array_add (names, e->n_repeats > 1 ? g_strdup_printf (
                                ngettext ("%s (%u repeat)", "%s (%u repeats)", e->n_repeats), e->name, e->n_repeats)
                                             : g_strdup (e->name));

  g_autofree char *list = pfo_run_names_join (names);

  g_string_append (caption, list);
}

static void
append_events (GString *caption, const PfoScope *scope)
{
  g_autoptr (GPtrArray) events = g_ptr_array_new ();

  for (guint i = 0; i < scope->n_runs; i++)
    {
      const PfoScopeRun *run = &scope->runs[i];
      const char *event = run->event != NULL             ? run->event
                          : run->clock != PFO_CLOCK_NONE ? pfo_clock_describe (run->clock)
                                                         : _ ("not named");

      if (g_ptr_array_find_with_equal_func (events, event, g_str_equal, NULL))
        continue;
      g_string_append_printf (caption, events->len == 0 ? _ ("Event: %s") : ", %s", event);
      g_ptr_array_add (events, (gpointer) event);
    }
}

void
pfo_view_set_basis (PfoViewBuilder *builder, const char *basis)
{
  g_autofree char *filters = pfo_filter_describe (builder->filter);
  GString *caption = g_string_new (NULL);

  append_runs (caption, builder->scope);
  g_string_append (caption, " · ");
  append_events (caption, builder->scope);
  g_string_append (caption, " · ");
  g_string_append_printf (caption, _ ("Basis: %s"), basis);
  if (filters != NULL)
    g_string_append_printf (caption, " · %s", filters);
  g_free (builder->view->caption);
  builder->view->caption = g_string_free (caption, FALSE);
}

void
pfo_view_set_basis_of_changes (PfoViewBuilder *builder, PfoBasis basis, gboolean beside_shares)
{
  const PfoScopeRun *baseline = &builder->scope->runs[builder->scope->baseline];
  /* Translators: a basis, such as "CPU time", then the name of the baseline. */
  g_autofree char *description = g_strdup_printf (beside_shares && basis != PFO_BASIS_SHARE
                                                      ? _ ("shares of each run, with changes in %s against %s")
                                                      : _ ("changes in %s against %s"),
                                                  pfo_basis_describe (basis, baseline->clock), baseline->name);

  pfo_view_set_basis (builder, description);
}

void
pfo_view_extend_caption (PfoView *view, const char *remark)
{
  g_autofree char *old = view->caption;

  view->caption = g_strconcat (old, " · ", remark, NULL);
}

PfoBasis
pfo_view_choose_basis (const PfoViewBuilder *builder)
{
  PfoBasis asked = builder->request->basis, best = PFO_BASIS_AUTO;

  pfo_basis_resolve (builder->scope, &best, NULL);
  return pfo_basis_resolve (builder->scope, &asked, NULL) ? asked : best;
}

guint
pfo_view_get_chosen_run (const PfoViewBuilder *builder, guint fallback)
{
  guint run = pfo_scope_find_run (builder->scope, builder->request->run);

  return run != PFO_NONE ? run : fallback;
}

void
pfo_json_set_figure (JsonObject *object, const char *member, double figure)
{
  if (isfinite (figure))
    json_object_set_double_member (object, member, figure);
  else
    json_object_set_null_member (object, member);
}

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

static void
describe_run (const PfoScope *scope, guint index, PfoTableRun *table_run)
{
  const PfoScopeRun *run = &scope->runs[index];
  const PfoRun *first = pfo_scope_first_repeat (scope, index)->data;
  JsonObject *fields = table_run->fields;
  JsonArray *events = json_array_new ();

  *table_run =
      (PfoTableRun){ run->name,       run->index, run->colour, index == scope->baseline, .threshold = run->threshold,
                     .fields = fields };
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
}

static GPtrArray *
copy_strings (const GPtrArray *strings)
{
  GPtrArray *copy = g_ptr_array_new_full (strings->len, g_free);

  for (guint i = 0; i < strings->len; i++)
    g_ptr_array_add (copy, g_strdup (g_ptr_array_index (strings, i)));
  return copy;
}

static PfoView *
view_new (const PfoStudy *study, const PfoRequest *request, const char *title, PfoMatching *matching)
{
  PfoView *view = g_atomic_rc_box_new0 (PfoView);

  view->request = pfo_request_copy (request);
  view->title = g_strdup (title);
  view->notes = g_ptr_array_new_with_free_func (g_free);
  view->warnings = copy_strings (matching->scope->warnings);
  view->import_warnings = copy_strings (study->warnings);
  view->charts = g_ptr_array_new_with_free_func ((GDestroyNotify) pfo_chart_spec_free);
  view->links = g_ptr_array_new_with_free_func ((GDestroyNotify) pfo_request_free);
  view->table = pfo_table_new (matching->scope->n_runs);
  view->table->time_step = matching->scope->time_step;
  pfo_table_set_matching (view->table, matching);
  for (guint i = 0; i < matching->scope->n_runs; i++)
    describe_run (matching->scope, i, &view->table->runs[i]);
  return view;
}

static gboolean
needs_loops (const ViewKind *kind, const PfoRequest *request)
{
  if (kind->build == pfo_build_details)
    return request->selection != NULL && strstr (request->selection, "\nloop\t") != NULL;
  return kind->build == pfo_build_functions && request->nested;
}

PfoView *
pfo_view_build (PfoContext *context, const PfoStudy *study, const PfoRequest *request, const PfoJob *job,
                GError **error)
{
  const ViewKind *kind = find_kind (request->view);
  g_autoptr (PfoFilter) filter = pfo_filter_from_variant (request->filter);
  g_autoptr (PfoScope) scope = NULL;
  g_autoptr (PfoMatching) matching = NULL;
  g_autoptr (PfoView) view = NULL;
  PfoScopeOptions options = { (const char *const *) request->runs, request->baseline, request->event, filter };
  PfoViewBuilder builder;

  if (kind == NULL)
    {
      g_set_error (error, PFO_ERROR, PFO_ERROR_USAGE, _ ("There is no view called “%s”."),
                   request->view != NULL ? request->view : "");
      return NULL;
    }
  if (request->inlining != PFO_INLINE_DEFAULT)
    pfo_filter_set_inline (filter, request->inlining);
  options.inlined = kind->inlined;
  options.detail = needs_loops (kind, request) ? PFO_SCOPE_FULL : kind->detail;
  options.by_workers = kind->build == pfo_build_scaling;

  if ((scope = pfo_scope_new (context, study, &options, job, error)) == NULL)
    return NULL;
  if ((matching = pfo_matching_new (context, study, scope, request->match, request->fold_addresses, job, error))
      == NULL)
    return NULL;

  view = view_new (study, request, _ (kind->title), matching);
  builder = (PfoViewBuilder){ context, study, view->request, job, filter, scope, matching, view, view->table };
  pfo_view_set_basis (&builder, pfo_basis_describe (PFO_BASIS_SHARE, PFO_CLOCK_NONE));
  if (!kind->build (&builder, error) || !pfo_job_check (job, error))
    return NULL;
  pfo_table_finish (view->table);
  for (guint i = 0; i < view->charts->len; i++)
    ((PfoChartSpec *) g_ptr_array_index (view->charts, i))->time_step = scope->time_step;
  return g_steal_pointer (&view);
}

GArray *
pfo_view_arrange (const PfoView *view, guint top)
{
  const PfoArrangement arrangement = {
    .sort = pfo_table_find_column_by_key (view->table, view->request->sort),
    .ascending = view->request->ascending,
    .search = view->request->search,
    .open_all = TRUE,
  };
  GArray *rows = pfo_table_arrange (view->table, &arrangement, NULL, NULL);

  return top != 0 && rows->len > top ? g_array_set_size (rows, top) : rows;
}

#include "analysis/pfo-scope.h"

#include <glib/gi18n.h>

#include "analysis/filter/pfo-filtered-run.h"
#include "analysis/lines/pfo-line-sources.h"
#include "base/pfo-sort.h"

/* A list names this many runs. Of more it names a few, and counts the rest. */
#define MAX_NAMED_RUNS 8
#define NAMED_OF_MANY 3
/* MAQAO prints hundredths of a second. */
#define PROFILED_STEP 0.01

typedef struct
{
  PfoContext *context;
  guint n_repeats;
  gboolean by_source;

  /* What filters say of runs. Each sentence is given once, for all the runs that it is true of. */
  GPtrArray *sentences;
  GPtrArray *names; /* by sentence, a GPtrArray */
} Preparation;

static void
scope_clear (gpointer data)
{
  PfoScope *scope = data;

  for (guint i = 0; i < scope->n_runs; i++)
    {
      g_free (scope->runs[i].name);
      g_free (scope->runs[i].revision);
    }
  for (guint i = 0; i < scope->n_repeats; i++)
    pfo_run_unref (scope->repeats[i].data);
  g_free (scope->runs);
  g_free (scope->repeats);
  g_ptr_array_unref (scope->warnings);
  pfo_sources_unref (scope->sources);
  pfo_profile_free (scope->no_profile);
}

PfoScope *
pfo_scope_new_with_repeats (const PfoScope *scope, const GPtrArray *repeats)
{
  PfoScope *copy = g_atomic_rc_box_new (PfoScope);

  *copy = *scope;
  copy->runs = g_memdup2 (scope->runs, scope->n_runs * sizeof *scope->runs);
  copy->repeats = g_new (PfoScopeRepeat, scope->n_repeats);
  copy->no_profile = pfo_profile_new (NULL);
  g_ptr_array_ref (copy->warnings);
  pfo_sources_ref (copy->sources);
  for (guint i = 0; i < scope->n_runs; i++)
    {
      copy->runs[i].name = g_strdup (scope->runs[i].name);
      copy->runs[i].revision = g_strdup (scope->runs[i].revision);
    }
  for (guint i = 0; i < scope->n_repeats; i++)
    {
      PfoRun *data = pfo_run_ref (g_ptr_array_index (repeats, i));
      guint event;
      gboolean has_event = g_ptr_array_find (scope->repeats[i].data->profiles, scope->repeats[i].profile, &event);

      copy->repeats[i] =
          (PfoScopeRepeat){ data, has_event ? data->profiles->pdata[event] : copy->no_profile, scope->repeats[i].run };
    }
  return copy;
}

PfoScope *
pfo_scope_ref (const PfoScope *scope)
{
  return g_atomic_rc_box_acquire ((PfoScope *) scope);
}

void
pfo_scope_unref (PfoScope *scope)
{
  g_atomic_rc_box_release_full (scope, scope_clear);
}

guint
pfo_scope_find_run (const PfoScope *scope, const char *name)
{
  for (guint i = 0; name != NULL && i < scope->n_runs; i++)
    if (g_str_equal (scope->runs[i].name, name))
      return i;
  return PFO_NONE;
}

gboolean
pfo_scope_has_elapsed (const PfoScope *scope)
{
  for (guint i = 0; i < scope->n_runs; i++)
    if (!(scope->runs[i].elapsed > 0))
      return FALSE;
  return TRUE;
}

GArray *
pfo_scope_mean_counters (const PfoScope *scope, guint run)
{
  g_autoptr (GHashTable) places = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GArray) repeats = g_array_new (FALSE, TRUE, sizeof (guint));
  GArray *means = g_array_new (FALSE, FALSE, sizeof (PfoCounter));
  const PfoScopeRepeat *first = pfo_scope_first_repeat (scope, run);

  for (guint r = 0; r < scope->runs[run].n_repeats; r++)
    for (guint i = 0; i < first[r].data->counters->len; i++)
      {
        const PfoCounter *counter = &g_array_index (first[r].data->counters, PfoCounter, i);
        guint place = GPOINTER_TO_UINT (g_hash_table_lookup (places, counter->event));
        PfoCounter *mean;

        if (place == 0)
          {
            place = g_array_append_vals (means, counter, 1)->len;
            g_array_set_size (repeats, place);
            g_hash_table_insert (places, (gpointer) counter->event, GUINT_TO_POINTER (place));
          }
        mean = &g_array_index (means, PfoCounter, place - 1);
        mean->count += (counter->count - mean->count) / ++g_array_index (repeats, guint, place - 1);
      }
  return means;
}

char *
pfo_run_names_join (const GPtrArray *names)
{
  guint n_named = names->len > MAX_NAMED_RUNS ? NAMED_OF_MANY : names->len, n_more = names->len - n_named;
  GString *list = g_string_new (NULL);

  for (guint i = 0; i < n_named; i++)
    g_string_append_printf (list, "%s%s", i > 0 ? ", " : "", (const char *) g_ptr_array_index (names, i));
  if (n_more > 0)
    g_string_append_printf (list, ngettext (" and %u more run", " and %u more runs", n_more), n_more);
  return g_string_free (list, FALSE);
}

/* "cpu/cycles/Pu" and "cycles:u" give "cycles"; a tracepoint such as "sched:sched_switch" stays whole. */
static char *
dup_bare_event (const char *event)
{
  const char *slash = strchr (event, '/'), *colon = strrchr (event, ':');
  gsize length = strlen (event);

  if (slash != NULL && strchr (slash + 1, '/') != NULL)
    {
      const char *inner = slash + 1;
      gsize name_length = strcspn (inner, ",/=");

      if (name_length > 0 && inner[name_length] != '=')
        event = inner, length = name_length;
      else if (!g_str_has_prefix (inner, "event=") && !g_str_has_prefix (inner, "config="))
        length = (gsize) (slash - event);
    }
  else if (colon != NULL && colon[1 + strspn (colon + 1, "ukhIGHpPSDWeb")] == '\0')
    length = (gsize) (colon - event);
  return length == 10 && g_str_has_prefix (event, "cpu-cycles") ? g_strdup ("cycles") : g_strndup (event, length);
}

gboolean
pfo_events_are_alike (const char *a, const char *b)
{
  g_autofree char *bare_a = NULL, *bare_b = NULL;

  if (a == NULL || b == NULL)
    return a == b;
  if (pfo_event_is_cpu_time (a) && pfo_event_is_cpu_time (b))
    return TRUE;
  bare_a = dup_bare_event (a);
  bare_b = dup_bare_event (b);
  return g_str_equal (bare_a, bare_b);
}

static gboolean
is_chosen (const PfoStudyRun *run, const char *const *names)
{
  return names != NULL ? g_strv_contains (names, run->name) : !run->hidden;
}

static char *
dup_joined (GPtrArray *words)
{
  g_ptr_array_add (words, NULL);
  return g_strjoinv (", ", (char **) words->pdata);
}

static gboolean
check_event (const PfoStudy *study, const PfoScopeOptions *options, GError **error)
{
  g_autoptr (GPtrArray) events = g_ptr_array_new ();
  g_autofree char *list = NULL;

  for (guint i = 0; i < study->runs->len; i++)
    {
      const PfoStudyRun *run = pfo_study_run (study, i);
      const PfoRun *repeat = pfo_study_run_repeat (run, 0);

      if (!is_chosen (run, options->names))
        continue;
      if (pfo_run_find_profile (repeat, options->event) != NULL)
        return TRUE;
      for (guint j = 0; j < repeat->profiles->len; j++)
        {
          const char *event = ((const PfoProfile *) g_ptr_array_index (repeat->profiles, j))->event;

          if (event != NULL && !g_ptr_array_find_with_equal_func (events, event, g_str_equal, NULL))
            g_ptr_array_add (events, (gpointer) event);
        }
    }
  if (events->len == 0)
    g_set_error (error, PFO_ERROR, PFO_ERROR_USAGE, _ ("No run has the event “%s”; these runs name no events."),
                 options->event);
  else
    g_set_error (error, PFO_ERROR, PFO_ERROR_USAGE, _ ("No run has the event “%s”. The events are: %s."),
                 options->event, list = dup_joined (events));
  return FALSE;
}

static void
warn_once (PfoScope *scope, char *warning)
{
  if (g_ptr_array_find_with_equal_func (scope->warnings, warning, g_str_equal, NULL))
    g_free (warning);
  else
    g_ptr_array_add (scope->warnings, warning);
}

static void
add_remark (Preparation *preparation, const char *name, const char *sentence)
{
  guint index;

  if (!g_ptr_array_find_with_equal_func (preparation->sentences, sentence, g_str_equal, &index))
    {
      index = preparation->sentences->len;
      g_ptr_array_add (preparation->sentences, g_strdup (sentence));
      g_ptr_array_add (preparation->names, g_ptr_array_new ());
    }
  if (!g_ptr_array_find (g_ptr_array_index (preparation->names, index), name, NULL))
    g_ptr_array_add (g_ptr_array_index (preparation->names, index), (gpointer) name);
}

static void
warn_of_remarks (PfoScope *scope, const Preparation *preparation)
{
  for (guint i = 0; i < preparation->sentences->len; i++)
    {
      g_autofree char *names = pfo_run_names_join (g_ptr_array_index (preparation->names, i));

      g_ptr_array_add (scope->warnings, g_strconcat (names, ": ", g_ptr_array_index (preparation->sentences, i), NULL));
    }
}

static PfoRun *
prepare_repeat (Preparation *preparation, const char *name, const PfoRun *run, const PfoScopeOptions *options,
                const PfoJob *job, GError **error)
{
  PfoInline inlined = pfo_filter_get_inline (options->filter);
  gboolean needs_inlining = (inlined != PFO_INLINE_DEFAULT ? inlined : options->inlined) == PFO_INLINE_SHOW;
  gboolean is_filtered = options->filter != NULL && pfo_filter_get_n_steps (options->filter) > 0;
  g_autoptr (PfoRun) detailed = NULL;
  g_autoptr (PfoFilteredRun) filtered = NULL;

  if (options->detail == PFO_SCOPE_STACKS && needs_inlining && !preparation->by_source && !is_filtered)
    detailed = pfo_run_get_detailed (run, PFO_DETAIL_INLINED, job, error);
  else if (options->detail == PFO_SCOPE_FULL || needs_inlining || preparation->by_source)
    detailed = pfo_run_get_detailed (run, PFO_DETAIL_FULL, job, error);
  else if (options->detail != PFO_SCOPE_AS_READ)
    detailed = pfo_run_get_detailed (run, PFO_DETAIL_SOURCE, job, error);
  else
    detailed = pfo_run_ref (run);
  if (detailed == NULL)
    return NULL;

  filtered = pfo_filtered_run_new (preparation->context, detailed, options->filter, options->inlined,
                                   preparation->n_repeats, job, error);
  if (filtered == NULL)
    return NULL;
  for (guint i = 0; i < filtered->notes->len; i++)
    add_remark (preparation, name, g_ptr_array_index (filtered->notes, i));
  return pfo_run_ref (filtered->run);
}

static const PfoProfile *
choose_profile (PfoScope *scope, const char *name, const PfoRun *run, const char *event)
{
  const PfoProfile *profile = pfo_run_find_profile (run, event);

  if (profile == NULL && event != NULL && (profile = pfo_run_find_profile (run, NULL)) != NULL)
    warn_once (scope, g_strdup_printf (_ ("%s has no event “%s”, so its own is shown."), name, event));
  return profile != NULL ? profile : scope->no_profile;
}

static void
summarise_run (PfoScope *scope, PfoScopeRun *run)
{
  const PfoProfile *first = scope->repeats[run->first_repeat].profile;
  gboolean alike = TRUE;

  run->event = first->event;
  run->clock = first->clock;
  run->threshold = NAN;
  for (guint i = 0; i < run->n_repeats; i++)
    {
      const PfoScopeRepeat *repeat = &scope->repeats[run->first_repeat + i];

      run->seconds += repeat->profile->seconds / run->n_repeats;
      run->elapsed += repeat->data->elapsed / run->n_repeats;
      run->event_count += repeat->profile->event_count / run->n_repeats;
      run->n_samples += repeat->profile->n_samples / run->n_repeats;
      run->lost += repeat->profile->lost / run->n_repeats;
      run->listed += repeat->profile->listed / run->n_repeats;
      run->threshold = fmax (run->threshold, repeat->profile->threshold);
      if (repeat->profile->clock != first->clock)
        run->seconds = NAN;
      alike &= repeat->profile->clock == first->clock && pfo_events_are_alike (repeat->profile->event, first->event);
    }
  if (!alike)
    {
      run->event_count = NAN;
      warn_once (scope, g_strdup_printf (_ ("The repeats of %s measure different events."), run->name));
    }
}

static gboolean
add_run (PfoScope *scope, Preparation *preparation, const PfoStudy *study, guint index, const PfoScopeOptions *options,
         const PfoJob *job, GError **error)
{
  const PfoStudyRun *source = pfo_study_run (study, index);
  const char *event = options->event != NULL ? options->event : study->event;
  PfoScopeRun *run = &scope->runs[scope->n_runs++];

  *run = (PfoScopeRun){
    .name = g_strdup (source->name),
    .revision = g_strdup (source->revision),
    .index = index,
    .colour = source->colour,
    .workers = pfo_study_run_get_workers (source),
    .first_repeat = scope->n_repeats,
    .n_repeats = source->repeats->len,
  };
  for (guint i = 0; i < source->repeats->len; i++)
    {
      PfoRun *repeat =
          prepare_repeat (preparation, source->name, pfo_study_run_repeat (source, i), options, job, error);

      if (repeat == NULL)
        return FALSE;
      scope->repeats[scope->n_repeats++] =
          (PfoScopeRepeat){ repeat, choose_profile (scope, source->name, repeat, event), scope->n_runs - 1 };
    }
  summarise_run (scope, run);
  return TRUE;
}

/* One sample, shared among the repeats; where a report prints only shares, their last digit. */
static double
get_time_step (const PfoScope *scope, guint run)
{
  const PfoScopeRun *e = &scope->runs[run];
  PfoColumn *const *columns = pfo_scope_first_repeat (scope, run)->profile->functions.by_role;
  gboolean is_counted = columns[PFO_ROLE_COUNT] != NULL || columns[PFO_ROLE_SAMPLES] != NULL;

  if (e->clock == PFO_CLOCK_PROFILED)
    return PROFILED_STEP;
  return e->n_samples > 0 ? e->seconds * fmax (1 / e->n_samples, is_counted ? 0 : PFO_PRINTED_STEP) / e->n_repeats : 0;
}

static double
find_time_step (const PfoScope *scope)
{
  double finest = NAN;

  for (guint run = 0; run < scope->n_runs; run++)
    if (scope->runs[run].seconds > 0)
      finest = fmin (finest, get_time_step (scope, run));
  return fmax (finest, 0);
}

static gboolean
choose_baseline (PfoScope *scope, const PfoStudy *study, const char *name, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autofree char *list = NULL;

  for (guint i = 0; i < scope->n_runs; i++)
    {
      if (name != NULL ? g_str_equal (name, scope->runs[i].name) : scope->runs[i].index == study->baseline)
        {
          scope->baseline = i;
          return TRUE;
        }
      g_ptr_array_add (names, scope->runs[i].name);
    }
  if (name == NULL)
    return TRUE;
  g_set_error (error, PFO_ERROR, PFO_ERROR_USAGE, _ ("No run is called “%s”. The baseline must be one of: %s."), name,
               list = dup_joined (names));
  return FALSE;
}

PfoScope *
pfo_scope_new (PfoContext *context, const PfoStudy *study, const PfoScopeOptions *options, const PfoJob *job,
               GError **error)
{
  g_autoptr (PfoScope) scope = g_atomic_rc_box_new0 (PfoScope);
  g_autofree PfoSortItem *chosen = g_new (PfoSortItem, study->runs->len);
  g_autoptr (GPtrArray) sentences = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  Preparation preparation = { context, 0, FALSE, sentences, names };
  guint n_chosen = 0;

  for (guint i = 0; i < study->runs->len; i++)
    {
      const PfoStudyRun *run = pfo_study_run (study, i);

      if (!is_chosen (run, options->names))
        continue;
      chosen[n_chosen++] = (PfoSortItem){ options->by_workers ? pfo_study_run_get_workers (run) : 0, i };
      preparation.n_repeats += run->repeats->len;
    }
  preparation.by_source = options->by_source && n_chosen > 1;
  scope->by_source = preparation.by_source && options->inlined == PFO_INLINE_DEFAULT
                     && pfo_filter_get_inline (options->filter) == PFO_INLINE_DEFAULT;
  scope->runs = g_new0 (PfoScopeRun, n_chosen);
  scope->repeats = g_new0 (PfoScopeRepeat, preparation.n_repeats);
  scope->warnings = g_ptr_array_new_with_free_func (g_free);
  scope->sources = pfo_context_get_sources (context, study);
  scope->no_profile = pfo_profile_new (NULL);

  if (n_chosen == 0)
    {
      g_set_error_literal (error, PFO_ERROR, PFO_ERROR_NO_DATA,
                           study->runs->len == 0    ? _ ("No run is open. Open a report, or record a program.")
                           : options->names == NULL ? _ ("Every run is hidden. Show one in the list of runs.")
                                                    : _ ("The runs of this view were removed or renamed."));
      return NULL;
    }
  if (options->event != NULL && !check_event (study, options, error))
    return NULL;
  pfo_sort_items (chosen, n_chosen);
  for (guint i = 0; i < n_chosen; i++)
    if (!add_run (scope, &preparation, study, chosen[i].index, options, job, error))
      return NULL;
  warn_of_remarks (scope, &preparation);
  scope->time_step = find_time_step (scope);
  return options->by_workers || choose_baseline (scope, study, options->baseline, error) ? g_steal_pointer (&scope)
                                                                                         : NULL;
}

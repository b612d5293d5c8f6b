#include "present/pfo-view-builder.h"

#include <glib/gi18n.h>

#include "analysis/compare/pfo-compare.h"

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
         : clock == PFO_CLOCK_OFF_CPU  ? _ ("off-CPU time")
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
  if (basis != NULL)
    g_string_append_printf (g_string_append (caption, " · "), _ ("Basis: %s"), basis);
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

void
pfo_view_refuse_subject (const PfoViewBuilder *builder, const char *prompt, GError **error)
{
  if (builder->request->function != NULL)
    g_set_error (error, PFO_ERROR, PFO_ERROR_USAGE, _ ("No run has a function named “%s”"), builder->request->function);
  else
    g_set_error_literal (error, PFO_ERROR, PFO_ERROR_NO_DATA, prompt);
}

guint8 *
pfo_view_mark_subject (const PfoViewBuilder *builder, guint32 *first, GError **error)
{
  const PfoRequest *request = builder->request;
  const PfoMatching *matching = builder->matching;
  guint8 *marks;

  *first = request->function != NULL    ? pfo_matching_find_name (matching, request->function)
           : request->selection != NULL ? pfo_matching_find_key (matching, request->selection)
                                        : PFO_NONE;
  if (*first == PFO_NONE)
    {
      pfo_view_refuse_subject (builder, _ ("Select a function."), error);
      return NULL;
    }
  marks = g_new0 (guint8, matching->n_groups);
  marks[*first] = TRUE;
  for (guint32 group = 0; request->function != NULL && group < matching->n_groups; group++)
    marks[group] |= g_str_equal (matching->groups[group].name, request->function);
  return marks;
}

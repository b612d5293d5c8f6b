#include "present/pfo-view.h"

#include <glib/gi18n.h>

#include "present/table/pfo-arrange.h"
#include "present/charts/pfo-chart-spec.h"
#include "present/pfo-view-builder.h"

static void
view_free (PfoView *view)
{
  pfo_request_free (view->request);
  g_free (view->title);
  g_free (view->headline);
  g_free (view->explanation);
  g_free (view->gate);
  g_free (view->caption);
  g_ptr_array_unref (view->notes);
  g_ptr_array_unref (view->warnings);
  g_ptr_array_unref (view->import_warnings);
  g_ptr_array_unref (view->charts);
  g_ptr_array_unref (view->links);
  pfo_table_free (view->table);
  g_free (view);
}

PfoView *
pfo_view_ref (PfoView *view)
{
  g_atomic_int_inc (&view->ref_count);
  return view;
}

void
pfo_view_unref (PfoView *view)
{
  if (g_atomic_int_dec_and_test (&view->ref_count))
    view_free (view);
}

gboolean
pfo_view_unref_unless_last (PfoView *view)
{
  for (gint count; (count = g_atomic_int_get (&view->ref_count)) > 1;)
    if (g_atomic_int_compare_and_exchange (&view->ref_count, count, count - 1))
      return TRUE;
  return FALSE;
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
view_new (const PfoStudy *study, const PfoRequest *request, const PfoViewType *type, PfoMatching *matching)
{
  PfoView *view = g_new0 (PfoView, 1);

  view->ref_count = 1;
  view->request = pfo_request_copy (request);
  view->type = type;
  view->title = g_strdup (_ (type->title));
  view->notes = g_ptr_array_new_with_free_func (g_free);
  view->warnings = copy_strings (matching->scope->warnings);
  view->import_warnings = copy_strings (study->warnings);
  view->charts = g_ptr_array_new_with_free_func ((GDestroyNotify) pfo_chart_spec_free);
  view->links = g_ptr_array_new_with_free_func ((GDestroyNotify) pfo_request_free);
  view->table = pfo_table_new (matching->scope->n_runs);
  view->table->time_step = matching->scope->time_step;
  pfo_table_set_matching (view->table, matching);
  for (guint i = 0; i < matching->scope->n_runs; i++)
    {
      const PfoScopeRun *run = &matching->scope->runs[i];
      PfoTableRun *shown = &view->table->runs[i];

      *shown = (PfoTableRun){ run->name,
                              run->index,
                              run->colour,
                              i == matching->scope->baseline,
                              .threshold = run->threshold,
                              .figures = run,
                              .fields = shown->fields };
    }
  return view;
}

PfoView *
pfo_view_build (PfoContext *context, const PfoStudy *study, const PfoRequest *request, const PfoJob *job,
                GError **error)
{
  const PfoViewType *type = pfo_view_type_find (request->view);
  g_autoptr (PfoFilter) filter = pfo_filter_from_variant (request->filter);
  g_autoptr (PfoScope) scope = NULL;
  g_autoptr (PfoMatching) matching = NULL;
  g_autoptr (PfoView) view = NULL;
  PfoScopeOptions options = { (const char *const *) request->runs, request->baseline, request->event, filter };
  PfoViewBuilder builder;

  if (type == NULL)
    {
      g_set_error (error, PFO_ERROR, PFO_ERROR_USAGE, _ ("There is no view called “%s”."),
                   request->view != NULL ? request->view : "");
      return NULL;
    }
  if (request->inlining != PFO_INLINE_DEFAULT)
    pfo_filter_set_inline (filter, request->inlining);
  options.inlined = type->inlined;
  options.detail = type->needs_all != NULL && type->needs_all (request) ? PFO_SCOPE_FULL : type->detail;
  options.by_workers = (type->flags & PFO_VIEW_BY_WORKERS) != 0;
  options.by_source = request->match == PFO_MATCH_SMART && options.detail != PFO_SCOPE_AS_READ && !options.by_workers;

  if ((scope = pfo_scope_new (context, study, &options, job, error)) == NULL)
    return NULL;
  if ((matching = pfo_matching_new (context, study, scope, request->match, request->fold_addresses, job, error))
      == NULL)
    return NULL;

  view = view_new (study, request, type, matching);
  builder =
      (PfoViewBuilder){ context, study, view->request, job, filter, matching->scope, matching, view, view->table };
  pfo_view_set_basis (&builder, pfo_basis_describe (PFO_BASIS_SHARE, PFO_CLOCK_NONE));
  if (!type->build (&builder, error) || !pfo_job_check (job, error))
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

#include "export/pfo-export.h"

#include <glib/gi18n.h>

#include "chart/pfo-typesetter.h"
#include "export/pfo-folded.h"
#include "export/pfo-html.h"
#include "export/pfo-picture.h"
#include "export/pfo-table-writer.h"
#include "present/deck/pfo-story.h"
#include "study/pfo-output.h"
#include "study/pfo-study-anonymise.h"
#include "study/pfo-study-file.h"
#include "present/views/pfo-views.h"

static const char *const extensions[PFO_EXPORT_N_FORMATS] = {
  [PFO_EXPORT_STUDY] = ".perfolio", [PFO_EXPORT_PDF] = ".pdf", [PFO_EXPORT_HTML] = ".html",
  [PFO_EXPORT_SVG] = ".svg",        [PFO_EXPORT_PNG] = ".png", [PFO_EXPORT_MARKDOWN] = ".md",
  [PFO_EXPORT_CSV] = ".csv",        [PFO_EXPORT_TSV] = ".tsv", [PFO_EXPORT_FOLDED] = ".folded",
};

typedef struct
{
  const PfoStudy *study;
  PfoExportFormat format;
  const PfoExportOptions *options;
  const PfoJob *job;
  PfoContext *context;
} Export;

const char *
pfo_export_format_get_extension (PfoExportFormat format)
{
  return extensions[format];
}

gboolean
pfo_export_format_from_path (const char *path, PfoExportFormat *format, GError **error)
{
  const char *extension = strrchr (path, '.');
  g_autofree char *shown = g_filename_display_name (path);
  g_autoptr (GString) known = g_string_new (NULL);

  for (guint i = 0; i < PFO_EXPORT_N_FORMATS; i++)
    {
      if (extension != NULL && g_ascii_strcasecmp (extension, extensions[i]) == 0)
        {
          *format = i;
          return TRUE;
        }
      g_string_append_printf (known, "%s%s", i > 0 ? ", " : "", extensions[i]);
    }
  g_set_error (error, PFO_ERROR, PFO_ERROR_USAGE, _ ("%s: The name must end in one of: %s"), shown, known->str);
  return FALSE;
}

static gboolean
is_picture (PfoExportFormat format)
{
  return format == PFO_EXPORT_SVG || format == PFO_EXPORT_PNG;
}

static gboolean
names_view (const Export *task)
{
  return task->options->request != NULL && task->options->request->view != NULL;
}

static PfoRequest *
dup_request (const Export *task)
{
  const PfoRequest *given = task->options->request;
  PfoRequest *request = given != NULL ? pfo_request_copy (given) : pfo_request_new (NULL);

  if (request->view == NULL)
    pfo_request_set_view (request, &pfo_functions_view);
  return request;
}

static PfoView *
build_view (const Export *task, GError **error)
{
  g_autoptr (PfoRequest) request = dup_request (task);

  request->charts_only = is_picture (task->format);
  return pfo_view_build (task->context, task->study, request, task->job, error);
}

static GBytes *
write_pdf (const Export *task, GError **error)
{
  g_autofree char *title = pfo_deck_dup_title (task->study);
  g_autoptr (GPtrArray) deck = NULL;

  if (names_view (task))
    {
      g_autoptr (PfoView) view = build_view (task, error);

      if (view == NULL)
        return NULL;
      deck = pfo_deck_new ();
      pfo_deck_add_view (deck, view);
    }
  else
    deck = pfo_deck_build (task->context, task->study, task->options->request, task->job, error);
  return deck != NULL ? pfo_deck_to_pdf (deck, title, task->job, error) : NULL;
}

static GPtrArray *
build_page_views (const Export *task, GError **error)
{
  if (!names_view (task))
    return pfo_story_list_views (task->context, task->study, task->options->request, task->job, error);

  PfoView *view = build_view (task, error);

  if (view == NULL)
    return NULL;

  GPtrArray *views = g_ptr_array_new_with_free_func ((GDestroyNotify) pfo_view_unref);

  g_ptr_array_add (views, view);
  return views;
}

static GBytes *
write_html (const Export *task, GError **error)
{
  g_autofree char *title = pfo_deck_dup_title (task->study);
  g_autoptr (GPtrArray) views = build_page_views (task, error);
  g_autoptr (GPtrArray) pinned = NULL;

  if (views == NULL)
    return NULL;
  if (!names_view (task) && task->study->slides->len > 0)
    {
      pinned = pfo_deck_build (task->context, task->study, task->options->request, task->job, error);
      if (pinned == NULL)
        return NULL;
    }
  return pfo_html_write (&(PfoHtmlReport){ title, views, pinned, task->study->notes, task->options->top }, task->job,
                         error);
}

static GBytes *
write_picture (const Export *task, const PfoView *view, GError **error)
{
  guint n_charts = view->charts->len;

  if (n_charts == 0)
    g_set_error (error, PFO_ERROR, PFO_ERROR_NO_DATA, _ ("“%s” has no chart; export it as a table"), view->title);
  else if (task->options->chart >= n_charts)
    g_set_error (error, PFO_ERROR, PFO_ERROR_USAGE,
                 ngettext ("“%s” has only %u chart", "“%s” has only %u charts", n_charts), view->title, n_charts);
  else
    {
      const PfoChartSpec *chart = g_ptr_array_index (view->charts, task->options->chart);

      return task->format == PFO_EXPORT_SVG ? pfo_chart_to_svg (view, chart) : pfo_chart_to_png (view, chart, error);
    }
  return NULL;
}

static GBytes *
take_bytes (GOutputStream *stream, GError **error)
{
  if (!g_output_stream_close (stream, NULL, error))
    return NULL;
  return g_memory_output_stream_steal_as_bytes (G_MEMORY_OUTPUT_STREAM (stream));
}

static GBytes *
write_table (const Export *task, const PfoView *view, GError **error)
{
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();
  PfoTableOutput table = { .format = PFO_TABLE_MARKDOWN, .top = task->options->top };

  if (task->format != PFO_EXPORT_MARKDOWN)
    table.format = task->format == PFO_EXPORT_CSV ? PFO_TABLE_CSV : PFO_TABLE_TSV;
  return pfo_table_write (view, &table, stream, task->job, error) ? take_bytes (stream, error) : NULL;
}

static GBytes *
write_folded (const Export *task, GError **error)
{
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();
  g_autoptr (PfoRequest) request = dup_request (task);

  return pfo_folded_write (task->study, request, stream, task->job, error) ? take_bytes (stream, error) : NULL;
}

static PfoSaveFlags
get_save_flags (const PfoExportOptions *options)
{
  return options->without_sources ? PFO_SAVE_WITHOUT_SOURCES : PFO_SAVE_DEFAULT;
}

static GBytes *
write_export (const Export *task, GError **error)
{
  if (task->format == PFO_EXPORT_STUDY)
    return pfo_study_to_bytes (task->study, get_save_flags (task->options), task->job, error);
  if (task->format == PFO_EXPORT_PDF || is_picture (task->format))
    pfo_typesetter_prepare ();
  if (task->format == PFO_EXPORT_PDF)
    return write_pdf (task, error);
  if (task->format == PFO_EXPORT_HTML)
    return write_html (task, error);
  if (task->format == PFO_EXPORT_FOLDED)
    return write_folded (task, error);

  g_autoptr (PfoView) view = build_view (task, error);

  if (view == NULL)
    return NULL;
  if (is_picture (task->format))
    return write_picture (task, view, error);
  return write_table (task, view, error);
}

static GBytes *
write_stripped (const Export *task, GError **error)
{
  g_autoptr (PfoStudy) copy = pfo_study_copy (task->study);
  g_autoptr (PfoRequest) request = NULL;
  PfoExportOptions options = *task->options;

  /* Stripping can rename runs. The request goes through it as a slide, since slides follow a renamed run. */
  if (options.request != NULL)
    pfo_study_add_slide (copy, "", "", pfo_request_to_variant (options.request));

  g_autoptr (PfoStudy) stripped = pfo_study_anonymise (copy, task->options->keeps_subjects, task->job, error);

  if (stripped == NULL)
    return NULL;
  if (options.request != NULL)
    {
      const PfoSlide *last = g_ptr_array_index (stripped->slides, stripped->slides->len - 1);

      options.request = request = pfo_request_new_from_variant (last->request);
      g_ptr_array_remove_index (stripped->slides, stripped->slides->len - 1);
    }
  return write_export (&(Export){ stripped, task->format, &options, task->job }, error);
}

GBytes *
pfo_export_to_bytes (const PfoStudy *study, PfoExportFormat format, const PfoExportOptions *options, const PfoJob *job,
                     GError **error)
{
  static const PfoExportOptions defaults = { 0 };
  g_autoptr (PfoContext) context = pfo_context_new ();
  Export task = { study, format, options != NULL ? options : &defaults, job, context };

  return task.options->anonymise ? write_stripped (&task, error) : write_export (&task, error);
}

gboolean
pfo_export (const PfoStudy *study, const char *path, const PfoExportOptions *options, const PfoJob *job, GError **error)
{
  PfoExportFormat format;

  if (!pfo_export_format_from_path (path, &format, error))
    return FALSE;
  /* A study can be large, and goes to the disk as it is made. */
  if (format == PFO_EXPORT_STUDY && options != NULL && !options->anonymise)
    return pfo_study_save (study, path, get_save_flags (options), job, error);
  if (!pfo_output_check_for_study (path, study, format == PFO_EXPORT_STUDY, error))
    return FALSE;

  g_autoptr (GBytes) content = pfo_export_to_bytes (study, format, options, job, error);

  return content != NULL && pfo_output_write (path, content, job, error);
}

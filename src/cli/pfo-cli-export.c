#include "cli/pfo-cli.h"

#include <glib/gi18n.h>

#include "cli/pfo-cli-query.h"
#include "export/pfo-export.h"
#include "present/views/pfo-views.h"

/* A saved study keeps the choices that the command line made. */
static gboolean
keep_choices (PfoStudy *study, const PfoRequest *request, const char *title, GError **error)
{
  if (title != NULL)
    {
      g_free (study->title);
      study->title = g_utf8_make_valid (title, -1);
    }
  pfo_request_set (&study->event, request->event);
  if (request->baseline != NULL)
    study->baseline = pfo_cli_choose_run (study, "--baseline", request->baseline, error);
  return study->baseline != PFO_NONE;
}

PfoExit
pfo_cli_export (GStrv *arguments, const char *summary, GError **error)
{
  g_autofree char *path = NULL;
  g_autofree char *view = NULL;
  g_autofree char *title = NULL;
  g_auto (PfoQuery) query = { 0 };
  PfoExportOptions options = { 0 };
  PfoExportFormat format;
  int chart = 1;
  const GOptionEntry own[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &path,
      N_ ("The file to write: .perfolio, .pdf, .html, .svg, .png, .md, .csv, .tsv or .folded"), N_ ("FILE") },
    { "view", 0, 0, G_OPTION_ARG_STRING, &view, N_ ("Export one table or chart"), N_ ("COMMAND") },
    { "chart", 0, 0, G_OPTION_ARG_INT, &chart, N_ ("Which of the view's charts a picture shows, from 1"), "N" },
    { "title", 0, 0, G_OPTION_ARG_FILENAME, &title, N_ ("The title of the study"), N_ ("TEXT") },
    { "anonymise", 0, 0, G_OPTION_ARG_NONE, &options.anonymise, N_ ("Strip directories and host names"), NULL },
    { "keep-subjects", 0, 0, G_OPTION_ARG_NONE, &options.keeps_subjects,
      N_ ("With --anonymise, keep the subjects of commits"), NULL },
    { "no-sources", 0, 0, G_OPTION_ARG_NONE, &options.without_sources, N_ ("Keep source text out of a study"), NULL },
    G_OPTION_ENTRY_NULL,
  };

  if (!pfo_query_parse (&query, arguments, NULL, summary, own, error))
    return PFO_EXIT_REFUSED;
  if (path == NULL || chart < 1)
    {
      g_set_error_literal (error, PFO_ERROR, PFO_ERROR_USAGE,
                           path == NULL ? _ ("Name the file to write with -o FILE") : _ ("Charts are counted from 1"));
      return PFO_EXIT_REFUSED;
    }
  if (!pfo_export_format_from_path (path, &format, error))
    return PFO_EXIT_REFUSED;
  if (view == NULL && (format == PFO_EXPORT_CSV || format == PFO_EXPORT_TSV || format == PFO_EXPORT_MARKDOWN))
    view = g_strdup (pfo_functions_view.name);
  if (!pfo_query_set_view (&query, view, error) || !pfo_query_open (&query, error)
      || !keep_choices (query.study, query.request, title, error))
    return PFO_EXIT_REFUSED;

  options.request = query.request;
  options.chart = (guint) chart - 1;
  options.top = (guint) MAX (query.top, 0);
  if (!pfo_export (query.study, path, &options, NULL, error))
    return PFO_EXIT_REFUSED;
  for (guint i = 0; i < query.study->warnings->len; i++)
    pfo_cli_warn (g_ptr_array_index (query.study->warnings, i));
  return PFO_EXIT_DONE;
}

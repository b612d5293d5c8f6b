#include "cli/pfo-cli.h"

#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <locale.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/pfo-cli-query.h"
#include "export/pfo-table-writer.h"
#include "present/views/pfo-views.h"
#include "present/source/pfo-source-listing.h"

#define SCREENFUL 25

static guint
terminal_width (void)
{
  struct winsize size;

  return ioctl (STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

static gboolean
print_view (const PfoView *view, PfoTableFormat format, int top, GError **error)
{
  g_autoptr (GOutputStream) raw = g_unix_output_stream_new (STDOUT_FILENO, FALSE);
  g_autoptr (GOutputStream) stream = g_buffered_output_stream_new_sized (raw, 1 << 16);
  const GPtrArray *warnings[] = { view->import_warnings, view->warnings };
  PfoTableOutput output = { .format = format, .top = (guint) MAX (top, 0), .width = terminal_width () };

  /* Sentences and the summary are short, and their last rows matter as much as their first. */
  if (top < 0 && format == PFO_TABLE_TEXT && (view->type->flags & PFO_VIEW_SENTENCES) == 0
      && view->type != &pfo_summary_view)
    output.top = pfo_view_get_listing (view) != NULL ? 3 * SCREENFUL : SCREENFUL;

  /* JSON carries its warnings itself. */
  for (gsize list = 0; format != PFO_TABLE_JSON && list < G_N_ELEMENTS (warnings); list++)
    for (guint i = 0; i < warnings[list]->len; i++)
      pfo_cli_warn (g_ptr_array_index (warnings[list], i));
  return pfo_table_write (view, &output, stream, NULL, error) && g_output_stream_flush (stream, NULL, error);
}

PfoExit
pfo_cli_table (GStrv *arguments, const char *summary, GError **error)
{
  static const PfoTableFormat formats[] = { PFO_TABLE_TEXT, PFO_TABLE_JSON, PFO_TABLE_CSV, PFO_TABLE_TSV,
                                            PFO_TABLE_MARKDOWN };
  static const char format_names[] = "text|json|csv|tsv|markdown";
  const PfoViewType *type = pfo_view_type_find ((*arguments)[0]);
  g_autofree char *format_name = NULL;
  gboolean is_strict = FALSE;
  g_auto (PfoQuery) query = { 0 };
  const GOptionEntry own[] = {
    { "format", 0, 0, G_OPTION_ARG_STRING, &format_name, N_ ("The form of the output"), format_names },
    { type->flags & PFO_VIEW_CHANGES ? "strict" : NULL, 0, 0, G_OPTION_ARG_NONE, &is_strict,
      N_ ("With --fail-on, exit with status 3 if the runs are too noisy to tell"), NULL },
    G_OPTION_ENTRY_NULL,
  };

  if (!pfo_query_parse (&query, arguments, type, summary, own, error)
      || !pfo_query_set_view (&query, type->name, error))
    return PFO_EXIT_REFUSED;

  if (is_strict && query.request->fail_on == NULL)
    {
      g_set_error_literal (error, PFO_ERROR, PFO_ERROR_USAGE, _ ("--strict needs a limit, such as --fail-on 3"));
      return PFO_EXIT_REFUSED;
    }

  int format = pfo_cli_choose ("--format", format_name != NULL ? format_name : "text", format_names, error);

  if (format >= 0 && formats[format] != PFO_TABLE_TEXT && formats[format] != PFO_TABLE_MARKDOWN)
    setlocale (LC_MESSAGES, "C"); /* Scripts match headings and names, in whatever language their user works. */
  if (format < 0 || !pfo_query_open (&query, error))
    return PFO_EXIT_REFUSED;

  g_autoptr (PfoView) view = pfo_view_build (NULL, query.study, query.request, NULL, error);

  if (view == NULL || !print_view (view, formats[format], query.top, error))
    return PFO_EXIT_REFUSED;
  if (query.request->fail_on == NULL || view->gate->result == PFO_GATE_PASS)
    return PFO_EXIT_DONE;
  return view->gate->result == PFO_GATE_FAIL ? PFO_EXIT_GATE_MET : is_strict ? PFO_EXIT_UNDECIDED : PFO_EXIT_DONE;
}

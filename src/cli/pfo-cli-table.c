#include "cli/pfo-cli.h"

#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <locale.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/pfo-cli-query.h"
#include "export/pfo-table-writer.h"

#define SCREENFUL 25

static gboolean
parse_percent (const char *text, double *percent, GError **error)
{
  char *end;

  *percent = g_ascii_strtod (text, &end);
  if (end != text && (*end == '\0' || g_str_equal (end, "%")) && *percent >= 0 && isfinite (*percent))
    return TRUE;
  g_set_error (error, PFO_ERROR, PFO_ERROR_USAGE, _ ("%s cannot be “%s”; give a value such as %s"), "--fail-on", text,
               "2.5");
  return FALSE;
}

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

  if (top < 0 && format == PFO_TABLE_TEXT)
    output.top = SCREENFUL;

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
  g_autofree char *fail_on = NULL;
  g_auto (PfoQuery) query = { 0 };
  const GOptionEntry own[] = {
    { "format", 0, 0, G_OPTION_ARG_STRING, &format_name, N_ ("The form of the output"), format_names },
    { type->flags & PFO_VIEW_CHANGES ? "fail-on" : NULL, 0, 0, G_OPTION_ARG_STRING, &fail_on,
      N_ ("Exit with status 1 if a run is slower by more than this"), N_ ("PERCENT") },
    G_OPTION_ENTRY_NULL,
  };
  double percent = 0;
  gboolean met = FALSE;

  if (!pfo_query_parse (&query, arguments, type, summary, own, error)
      || !pfo_query_set_view (&query, type->name, error))
    return PFO_EXIT_REFUSED;

  int format = pfo_cli_choose ("--format", format_name != NULL ? format_name : "text", format_names, error);

  if (format >= 0 && formats[format] != PFO_TABLE_TEXT && formats[format] != PFO_TABLE_MARKDOWN)
    setlocale (LC_MESSAGES, "C"); /* Scripts match headings and names, in whatever language their user works. */
  if (format < 0 || (fail_on != NULL && !parse_percent (fail_on, &percent, error)) || !pfo_query_open (&query, error))
    return PFO_EXIT_REFUSED;

  g_autoptr (PfoView) view = pfo_view_build (NULL, query.study, query.request, NULL, error);

  if (view == NULL || (fail_on != NULL && !pfo_view_check_gate (view, percent, &met, error))
      || !print_view (view, formats[format], query.top, error))
    return PFO_EXIT_REFUSED;
  return met ? PFO_EXIT_GATE_MET : PFO_EXIT_DONE;
}

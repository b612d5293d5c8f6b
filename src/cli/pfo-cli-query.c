#include "config.h"

#include "cli/pfo-cli-query.h"

#include <glib/gi18n.h>
#include <string.h>

#include "analysis/compare/pfo-outlier.h"
#include "analysis/match/pfo-matching.h"
#include "cli/pfo-cli-options.h"
#include "cli/pfo-cli.h"
#include "study/pfo-study-open.h"
#include "study/pfo-study-ranks.h"
#include "study/pfo-study-sources.h"
#include "symbols/pfo-category.h"

#define MAX_WORKERS 100000000

int
pfo_cli_choose (const char *option, const char *word, const char *choices, GError **error)
{
  g_auto (GStrv) words = g_strsplit (choices, "|", -1);
  g_autofree char *listed = g_strjoinv (", ", words);

  for (int i = 0; words[i] != NULL; i++)
    if (g_str_equal (words[i], word))
      return i;
  g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, _ ("%s cannot be “%s”; the choices are: %s"), option,
               word, listed);
  return -1;
}

guint
pfo_cli_choose_run (const PfoStudy *study, const char *option, const char *name, GError **error)
{
  g_autoptr (GString) names = g_string_new (NULL);
  guint index = pfo_study_find_run (study, name);

  if (index != PFO_NONE)
    return index;
  for (guint i = 0; i < study->runs->len; i++)
    g_string_append_printf (names, "%s%s", i > 0 ? ", " : "", pfo_study_run (study, i)->name);
  g_set_error (error, PFO_ERROR, PFO_ERROR_USAGE, _ ("%s cannot be “%s”; the choices are: %s"), option, name,
               names->str);
  return PFO_NONE;
}

static gboolean
bad_value (const char *option, const char *value, const char *example, GError **error)
{
  g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, _ ("%s cannot be “%s”; give a value such as %s"),
               option, value, example);
  return FALSE;
}

static gboolean
take_choice (const char *option, const char *value, gpointer data, GError **error)
{
  PfoQuery *query = data;
  PfoRequest *request = query->request;
  int place;

  if (g_str_equal (option, "--match"))
    {
      place = pfo_cli_choose (option, value, "smart|exact", error);
      request->match = PFO_MATCH_SMART + place;
      query->match_given = TRUE;
    }
  else
    {
      place = pfo_cli_choose (option, value, "hide|show", error);
      request->inlining = PFO_INLINE_HIDE + place;
    }
  return place >= 0;
}

static gboolean
take_top (const char *option, const char *value, gpointer data, GError **error)
{
  PfoQuery *query = data;
  guint64 top;

  if (!g_ascii_string_to_unsigned (value, 10, 0, G_MAXINT, &top, NULL))
    return bad_value (option, value, "20", error);
  query->top = (int) top;
  return TRUE;
}

static gboolean
parse_time_range (const char *value, PfoFilterStep *step)
{
  char *end;

  step->start = g_ascii_strtod (value, &end);
  if (*end != ',' || end[1] == '\0')
    return FALSE;
  step->end = g_ascii_strtod (end + 1, &end);
  return *end == '\0' && step->start >= 0 && step->start < step->end && isfinite (step->end);
}

static gboolean
take_filter (const char *option, const char *value, gpointer data, GError **error)
{
  static const char *const options[] = {
    [PFO_FILTER_THREAD] = "--thread",
    [PFO_FILTER_PROCESS] = "--process",
    [PFO_FILTER_TIME] = "--between",
    [PFO_FILTER_FOCUS] = "--focus",
    [PFO_FILTER_EXCLUDE] = "--exclude",
    [PFO_FILTER_MERGE] = "--merge",
    [PFO_FILTER_COLLAPSE_MODULE] = "--collapse",
    [PFO_FILTER_FOLD_RECURSION] = "--fold-recursion",
  };
  PfoQuery *query = data;
  g_autofree char *text = value != NULL ? g_utf8_make_valid (value, -1) : NULL;
  PfoFilterStep step = { .id = -1 };

  while (!g_str_equal (options[step.kind], option))
    step.kind++;
  if (step.kind == PFO_FILTER_TIME)
    {
      if (!parse_time_range (value, &step))
        return bad_value (option, text, "0.5,2", error);
    }
  else if (step.kind == PFO_FILTER_COLLAPSE_MODULE)
    step.module = text;
  else if (step.kind > PFO_FILTER_PROCESS || !g_ascii_string_to_signed (value, 10, 0, G_MAXINT32, &step.id, NULL))
    step.name = text;
  pfo_filter_add (query->filter, &step);
  return TRUE;
}

/* Text options are taken as bytes: GLib would refuse UTF-8 in the C locale, which is that of most CI jobs. */
static gboolean
take_text (const char *option, const char *value, gpointer data, GError **error)
{
  PfoQuery *query = data;
  const struct
  {
    const char *option;
    char **member;
  } members[] = {
    { "--event", &query->request->event },
    { "--filter", &query->request->search },
    { "--baseline", &query->request->baseline },
    { "--workers", &query->workers },
  };
  g_autofree char *text = g_utf8_make_valid (value, -1);

  if (g_str_equal (option, "--category") && !pfo_category_rule_is_valid (text))
    {
      g_autofree char *warning =
          g_strdup_printf (_ ("The category rule “%s” is ignored. Write it like “Parser=parse_*”."), text);

      pfo_cli_warn (warning);
    }
  else if (g_str_equal (option, "--category"))
    g_ptr_array_add (query->study->category_rules, g_steal_pointer (&text));
  else if (g_str_equal (option, "--join"))
    g_ptr_array_add (query->joins, g_steal_pointer (&text));
  else if (g_str_equal (option, "--source-folder"))
    g_ptr_array_add (query->study->source_folders, g_canonicalize_filename (value, NULL));
  for (gsize i = 0; i < G_N_ELEMENTS (members); i++)
    if (g_str_equal (option, members[i].option))
      pfo_request_set (members[i].member, text);
  return TRUE;
}

/* What an option means can depend on the view, which an export names among its options. */
static gboolean
take_view_option (const char *option, const char *value, gpointer data, GError **error)
{
  PfoQuery *query = data;

  g_ptr_array_add (query->view_options, g_strdup (option));
  g_ptr_array_add (query->view_options, g_strdup (value));
  return TRUE;
}

/* clang-format off */
#define VALUE(name, func, text, value) \
  { name, 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, (gpointer) (func), text, value }
#define SWITCH(name, member, text) { name, 0, 0, G_OPTION_ARG_NONE, member, text, NULL }
/* clang-format on */

static void
add_options (GOptionGroup *group, PfoQuery *query)
{
  const GOptionEntry options[] = {
    VALUE ("event", take_text, N_ ("The event to show, or the column of a plain table"), N_ ("NAME")),
    VALUE ("top", take_top, N_ ("Show only the first N rows; 0 shows all. Text shows 25 by default"), "N"),
    VALUE ("match", take_choice, N_ ("How rows line up across runs"), "smart|exact"),
    VALUE ("join", take_text, N_ ("Treat two functions as one that was renamed"), N_ ("OLD=NEW")),
    VALUE ("inline", take_choice, N_ ("Whether inlined functions have rows of their own"), "hide|show"),
    VALUE ("filter", take_text, N_ ("Show only rows that contain this text"), N_ ("TEXT")),
    VALUE ("baseline", take_text, N_ ("The run that the others are compared with"), N_ ("NAME")),
    VALUE ("workers", take_text, N_ ("The worker count of each run, in order"), "1,2,4"),
    { "leave-out", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &query->left_out, N_ ("Leave out a repeat, or those that failed"),
      "RUN:N|failed" },
    VALUE ("thread", take_filter, N_ ("Keep one thread, by id or name"), N_ ("THREAD")),
    VALUE ("process", take_filter, N_ ("Keep one process or rank, by id or name"), N_ ("PROCESS")),
    VALUE ("between", take_filter, N_ ("Keep a range of seconds of a recording"), "0.5,2"),
    VALUE ("focus", take_filter, N_ ("Keep the stacks through a function"), N_ ("NAME")),
    VALUE ("exclude", take_filter, N_ ("Drop the stacks through a function"), N_ ("NAME")),
    VALUE ("merge", take_filter, N_ ("Merge a function into its callers"), N_ ("NAME")),
    VALUE ("collapse", take_filter, N_ ("Collapse the calls within a module"), N_ ("MODULE")),
    { "fold-recursion", 0, G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK, (gpointer) take_filter,
      N_ ("Show a function once on each stack"), NULL },
    VALUE ("category", take_text, N_ ("Put the functions that match, or module:PATTERN, in a category"),
           N_ ("NAME=PATTERN")),
    VALUE ("source-folder", take_text, N_ ("Look for source files here"), N_ ("FOLDER")),
    { "revision", 0, 0, G_OPTION_ARG_STRING_ARRAY, &query->revisions, N_ ("The git revision that a run was built from"),
      N_ ("RUN=REVISION") },
    { "sysroot", 0, 0, G_OPTION_ARG_FILENAME, &query->study->sysroot, N_ ("Where the recorded machine's files are"),
      N_ ("FOLDER") },
    { "symbols", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &query->study->symbol_folders,
      N_ ("Look for binaries and debug files here"), N_ ("FOLDER") },
    SWITCH ("debuginfod", &query->study->allow_network, N_ ("Fetch debug files from DEBUGINFOD_URLS")),
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &query->inputs, NULL, N_ ("INPUT…") },
    G_OPTION_ENTRY_NULL,
  };

  g_option_group_add_entries (group, options);
}

gboolean
pfo_query_parse (PfoQuery *query, GStrv *arguments, const PfoViewType *view, const char *summary,
                 const GOptionEntry *own, GError **error)
{
  g_autoptr (GStringChunk) strings = g_string_chunk_new (256);
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  GOptionGroup *group = g_option_group_new (NULL, NULL, NULL, query, NULL);

  *query = (PfoQuery){
    .study = pfo_study_new (),
    .request = pfo_request_new (NULL),
    .filter = pfo_filter_new (),
    .top = -1,
    .joins = g_ptr_array_new_with_free_func (g_free),
    .view_options = g_ptr_array_new_with_free_func (g_free),
    .takes_any_view = view == NULL,
  };
  g_option_group_set_translation_domain (group, GETTEXT_PACKAGE);
  g_option_group_add_entries (group, own);
  pfo_cli_add_view_options (group, view, take_view_option, strings);
  add_options (group, query);
  g_option_context_set_main_group (context, group);
  g_option_context_set_summary (context, summary);
  if (!g_option_context_parse_strv (context, arguments, error))
    return FALSE;
  if (query->inputs == NULL)
    {
      g_set_error_literal (error, PFO_ERROR, PFO_ERROR_USAGE,
                           _ ("Give at least one input: a file, a folder, - for standard input, or NAME=FILE"));
      return FALSE;
    }
  if (pfo_filter_get_n_steps (query->filter) > 0)
    query->request->filter = g_variant_ref_sink (pfo_filter_to_variant (query->filter));
  return TRUE;
}

gboolean
pfo_query_set_view (PfoQuery *query, const char *name, GError **error)
{
  const PfoViewType *type = pfo_view_type_find (name);
  char **given = (char **) query->view_options->pdata;

  pfo_request_set (&query->request->view, name);
  for (guint i = 0; i < query->view_options->len; i += 2)
    if (!pfo_cli_apply_view_option (query->request, type, query->takes_any_view, given[i], given[i + 1], error))
      return FALSE;
  if (type != NULL && (type->flags & PFO_VIEW_EXACT_IN_COMMAND) && !query->match_given)
    query->request->match = PFO_MATCH_EXACT;
  if (type == NULL || !(type->flags & PFO_VIEW_OF_SELECTION) || query->request->function != NULL)
    return TRUE;
  g_set_error_literal (error, PFO_ERROR, PFO_ERROR_USAGE, _ ("Name a function with --function NAME"));
  return FALSE;
}

static gboolean
assign_workers (PfoStudy *study, const char *list, GError **error)
{
  g_auto (GStrv) counts = g_strsplit (list, ",", -1);
  g_autoptr (GPtrArray) shown = g_ptr_array_new ();

  for (guint i = 0; i < study->runs->len; i++)
    if (!pfo_study_run (study, i)->hidden)
      g_ptr_array_add (shown, pfo_study_run (study, i));
  if (g_strv_length (counts) != shown->len)
    {
      g_set_error (error, PFO_ERROR, PFO_ERROR_USAGE,
                   _ ("--workers needs one count for each run (counts: %u, runs: %u)"), g_strv_length (counts),
                   shown->len);
      return FALSE;
    }
  for (guint i = 0; i < shown->len; i++)
    {
      guint64 count;

      if (!g_ascii_string_to_unsigned (g_strstrip (counts[i]), 10, 1, MAX_WORKERS, &count, NULL))
        return bad_value ("--workers", list, "1,2,4", error);
      ((PfoStudyRun *) g_ptr_array_index (shown, i))->workers = (guint) count;
    }
  return TRUE;
}

/* A folder's files are in no order that the user chose, least of all where hashes name them. */
static gboolean
is_folder_of_commits (const PfoQuery *query)
{
  for (guint i = 0; i < query->study->runs->len; i++)
    {
      const PfoStudyRun *run = pfo_study_run (query->study, i);

      if (!run->hidden && pfo_study_run_repeat (run, 0)->execution.commit_time == 0)
        return FALSE;
    }
  return query->inputs[1] == NULL && g_file_test (query->inputs[0], G_FILE_TEST_IS_DIR);
}

gboolean
pfo_query_open (PfoQuery *query, GError **error)
{
  for (char **input = query->inputs; *input != NULL; input++)
    if (!pfo_study_open (query->study, *input, NULL, error))
      return FALSE;
  if (!pfo_study_merge_ranks (query->study, NULL, error)
      || !pfo_study_leave_out (query->study, (const char *const *) query->left_out, error))
    return FALSE;
  for (char **setting = query->revisions; setting != NULL && *setting != NULL; setting++)
    if (!pfo_study_set_revision (query->study, *setting, error))
      return FALSE;
  if (query->request->run != NULL && pfo_cli_choose_run (query->study, "--run", query->request->run, error) == PFO_NONE)
    return FALSE;
  query->request->by_commit |= is_folder_of_commits (query);
  if (query->request->event == NULL)
    pfo_request_set (&query->request->event, query->study->event);
  if (!pfo_study_join_functions (query->study, query->joins, error))
    return FALSE;
  return query->workers == NULL || assign_workers (query->study, query->workers, error);
}

void
pfo_query_clear (PfoQuery *query)
{
  /* The process is about to end, which frees a large study much sooner. A leak checker still finds it here. */
  G_GNUC_UNUSED static PfoStudy *volatile finished;

  finished = g_steal_pointer (&query->study);
  g_clear_pointer (&query->request, pfo_request_free);
  g_clear_pointer (&query->filter, pfo_filter_free);
  g_clear_pointer (&query->inputs, g_strfreev);
  g_clear_pointer (&query->revisions, g_strfreev);
  g_clear_pointer (&query->left_out, g_strfreev);
  g_clear_pointer (&query->workers, g_free);
  g_clear_pointer (&query->joins, g_ptr_array_unref);
  g_clear_pointer (&query->view_options, g_ptr_array_unref);
}

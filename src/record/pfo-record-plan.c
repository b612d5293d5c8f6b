#include "record/pfo-perf-process.h"
#include "record/pfo-record-schedule.h"
#include "record/pfo-record.h"

#include "model/pfo-limits.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <string.h>

#define MAX_THREADS 65536

static void
free_program (gpointer data)
{
  PfoRecordProgram *program = data;

  g_free (program->name);
  g_strfreev (program->arguments);
  g_free (program);
}

PfoRecordPlan *
pfo_record_plan_new (void)
{
  PfoRecordPlan *plan = g_new0 (PfoRecordPlan, 1);

  plan->programs = g_ptr_array_new_with_free_func (free_program);
  plan->thread_counts = g_array_new (FALSE, FALSE, sizeof (guint));
  plan->frequency = PFO_RECORD_DEFAULT_FREQUENCY;
  plan->repeats = 1;
  plan->max_rounds = PFO_RECORD_DEFAULT_MAX_ROUNDS;
  plan->warm_up = TRUE;
  return plan;
}

void
pfo_record_plan_free (PfoRecordPlan *plan)
{
  g_ptr_array_unref (plan->programs);
  g_array_unref (plan->thread_counts);
  g_strfreev (plan->environment);
  g_free (plan->folder);
  g_free (plan->event);
  g_clear_pointer (&plan->earlier, pfo_study_free);
  g_free (plan->sysroot);
  g_strfreev (plan->symbol_folders);
  g_free (plan);
}

void
pfo_record_plan_add_program (PfoRecordPlan *plan, const char *name, const char *const *arguments)
{
  PfoRecordProgram *program = g_new0 (PfoRecordProgram, 1);

  program->name = name != NULL && *name != '\0' ? g_utf8_make_valid (name, -1) : NULL;
  program->arguments = g_strdupv ((GStrv) arguments);
  g_ptr_array_add (plan->programs, program);
}

G_GNUC_PRINTF (2, 3)
static gboolean
refuse (GError **error, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (PFO_ERROR, PFO_ERROR_USAGE, format, arguments));
  va_end (arguments);
  return FALSE;
}

gboolean
pfo_record_plan_set_threads (PfoRecordPlan *plan, const char *text, GError **error)
{
  g_auto (GStrv) words = g_strsplit_set (text, ", ", -1);

  g_array_set_size (plan->thread_counts, 0);
  for (char **word = words; *word != NULL; word++)
    {
      guint64 number;

      if (**word == '\0')
        continue;
      if (!g_ascii_string_to_unsigned (*word, 10, 1, MAX_THREADS, &number, NULL))
        return refuse (error, _ ("“%s” is not a thread count. Give a list such as 1,2,4"), *word);

      guint count = (guint) number;

      for (guint i = 0; i < plan->thread_counts->len; i++)
        if (g_array_index (plan->thread_counts, guint, i) == count)
          return refuse (error, _ ("The thread count %u is given twice"), count);
      g_array_append_val (plan->thread_counts, count);
    }
  return TRUE;
}

gboolean
pfo_record_plan_set_stacks (PfoRecordPlan *plan, const char *text, GError **error)
{
  guint64 bytes = 0;

  if (g_str_equal (text, "fp") || g_str_equal (text, "none"))
    plan->stacks = g_str_equal (text, "fp") ? PFO_STACKS_FRAME_POINTERS : PFO_STACKS_NONE;
  else if (g_str_equal (text, "dwarf")
           || (g_str_has_prefix (text, "dwarf,")
               && g_ascii_string_to_unsigned (text + strlen ("dwarf,"), 10, 8, PFO_RECORD_MAX_STACK_BYTES, &bytes,
                                              NULL)))
    plan->stacks = PFO_STACKS_DWARF;
  else
    return refuse (error, _ ("Stacks cannot be “%1$s”; the choices are: fp, dwarf, dwarf,BYTES (up to %2$d), none"),
                   text, PFO_RECORD_MAX_STACK_BYTES);
  plan->stack_bytes = (guint) bytes;
  return TRUE;
}

const char *
pfo_record_plan_get_event (const PfoRecordPlan *plan)
{
  return plan->event != NULL && *plan->event != '\0' ? plan->event : PFO_RECORD_DEFAULT_EVENT;
}

static gboolean
can_run (const PfoRecordPlan *plan, const char *command)
{
  const char *path = plan->environment != NULL ? g_environ_getenv (plan->environment, "PATH") : NULL;

  if (strchr (command, '/') != NULL)
    {
      g_autofree char *file = plan->folder != NULL && !g_path_is_absolute (command)
                                  ? g_build_filename (plan->folder, command, NULL)
                                  : g_strdup (command);

      return g_file_test (file, G_FILE_TEST_IS_EXECUTABLE) && !g_file_test (file, G_FILE_TEST_IS_DIR);
    }

  g_autofree char *found = g_find_program_in_path (command);

  /* With a search path of its own, only trying tells. */
  return found != NULL || path != NULL;
}

static gboolean
check_program (const PfoRecordPlan *plan, const PfoRecordProgram *program, GError **error)
{
  const char *command = program->arguments != NULL ? program->arguments[0] : NULL;

  if (command == NULL || *command == '\0')
    return refuse (error, _ ("Name the program to record"));
  for (char **argument = program->arguments; *argument != NULL && plan->thread_counts->len == 0; argument++)
    if (strstr (*argument, PFO_RECORD_THREADS_MARK) != NULL)
      return refuse (error, _ ("The command has {threads} in it, so it needs a list of thread counts"));
  if (pfo_perf_runs_on_host () || strstr (command, PFO_RECORD_THREADS_MARK) != NULL || can_run (plan, command))
    return TRUE;

  g_autofree char *shown = g_filename_display_name (command);
  g_autofree char *local = g_build_filename (".", command, NULL);

  if (strchr (command, '/') == NULL && can_run (plan, local))
    return refuse (error, _ ("“%1$s” is not on the search path. For the one in this folder, write ./%1$s"), shown);
  return refuse (error, _ ("“%s” was not found, or is not executable"), shown);
}

static gboolean
check_process (const PfoRecordPlan *plan, GError **error)
{
  if (plan->programs->len > 0 || plan->thread_counts->len > 0)
    return refuse (error, _ ("A running process is recorded alone, without programs or thread counts"));
  if (plan->repeats > 1 && !(plan->duration > 0))
    return refuse (error, _ ("Repeats of a running process need a duration"));
  if (plan->pid < 0 || (!pfo_perf_runs_on_host () && kill (plan->pid, 0) != 0 && errno == ESRCH))
    return refuse (error, _ ("No process has the id %d"), plan->pid);
  return TRUE;
}

static gboolean
check_until (const PfoRecordPlan *plan, GError **error)
{
  if (plan->programs->len < 2)
    return refuse (error, _ ("Recording until a change is clear needs two programs to compare, such as “-- ./old ::: "
                             "./new”. For one program, give a number of repeats"));
  if (plan->thread_counts->len > 1)
    return refuse (error, _ ("Recording until a change is clear compares programs at one thread count. Give only one"));
  if (plan->duration > 0)
    return refuse (error,
                   _ ("Runs that are ended after a fixed time all take that time, so no change can show. Let them "
                      "run to their end"));
  return TRUE;
}

gboolean
pfo_record_plan_check (const PfoRecordPlan *plan, GError **error)
{
  guint64 n_runs = (guint64) pfo_record_plan_count_variants (plan) * pfo_record_plan_count_rounds (plan);

  if (plan->pid == 0 && plan->programs->len == 0)
    return refuse (error, _ ("Name the program to record"));
  if (plan->until > 0 && !check_until (plan, error))
    return FALSE;
  if (n_runs == 0 || plan->frequency == 0 || !(plan->duration >= 0))
    return refuse (error, _ ("Repeats, frequency and duration must be positive"));
  if (n_runs > PFO_LIMIT_RUNS)
    return refuse (error, _ ("That is more than the limit of %d runs"), PFO_LIMIT_RUNS);
  if (plan->folder != NULL && !pfo_perf_runs_on_host () && !g_file_test (plan->folder, G_FILE_TEST_IS_DIR))
    return refuse (error, _ ("“%s” is not a folder"), plan->folder);
  for (char **setting = plan->environment; setting != NULL && *setting != NULL; setting++)
    if (**setting == '=' || strchr (*setting, '=') == NULL)
      return refuse (error, _ ("“%s” is not of the form NAME=VALUE"), *setting);
  if (!pfo_perf_check_installed (error) || (plan->pid != 0 && !check_process (plan, error)))
    return FALSE;
  for (guint i = 0; i < plan->programs->len; i++)
    if (!check_program (plan, plan->programs->pdata[i], error))
      return FALSE;
  return TRUE;
}

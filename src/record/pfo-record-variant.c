#include "record/pfo-record-variant.h"

#include <glib/gi18n.h>
#include <string.h>

#include "record/pfo-perf-process.h"
#include "record/pfo-record-schedule.h"

static void
variant_clear (gpointer data)
{
  PfoVariant *variant = data;

  g_free (variant->name);
  g_strfreev (variant->arguments);
  g_strfreev (variant->settings);
  g_free (variant->folder);
  pfo_commit_clear (&variant->commit);
  g_ptr_array_unref (variant->repeats);
}

static char *
short_name (const PfoRecordProgram *program)
{
  return program->name != NULL ? g_strdup (program->name) : g_filename_display_basename (program->arguments[0]);
}

/* old/solver and new/solver, or one program with different arguments, need their whole commands. */
static char *
program_name (const PfoRecordPlan *plan, const PfoRecordProgram *program)
{
  g_autofree char *name = short_name (program);

  for (guint i = 0; program->name == NULL && i < plan->programs->len; i++)
    {
      g_autofree char *other = short_name (plan->programs->pdata[i]);
      g_autofree char *command = g_strjoinv (" ", program->arguments);

      if (plan->programs->pdata[i] != program && g_str_equal (name, other))
        return g_filename_display_name (g_str_has_prefix (command, "./") ? command + 2 : command);
    }
  return g_steal_pointer (&name);
}

static void
set_program (PfoVariant *variant, const PfoRecordPlan *plan, const PfoRecordProgram *program)
{
  g_autofree char *name = program_name (plan, program);
  g_autofree char *count = g_strdup_printf ("%u", variant->threads);

  variant->name = variant->threads > 0 ? g_strdup_printf ("%s ×%s", name, count) : g_strdup (name);
  variant->arguments = g_strdupv (program->arguments);
  for (char **argument = variant->arguments; *argument != NULL; argument++)
    {
      GString *text = g_string_new (*argument);

      g_string_replace (text, PFO_RECORD_THREADS_MARK, count, 0);
      g_free (*argument);
      *argument = g_string_free (text, FALSE);
    }
}

static char *
process_name (int pid)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/comm", pid);
  g_autofree char *name = NULL;

  if (!pfo_perf_runs_on_host () && g_file_get_contents (path, &name, NULL, NULL) && *g_strstrip (name) != '\0')
    return g_utf8_make_valid (name, -1);
  return g_strdup_printf ("%d", pid);
}

static GStrv
make_settings (const PfoRecordPlan *plan, guint threads)
{
  GStrv settings = plan->environment != NULL ? g_strdupv (plan->environment) : g_new0 (char *, 1);
  g_autofree char *count = g_strdup_printf ("%u", threads);

  return threads > 0 ? g_environ_setenv (settings, "OMP_NUM_THREADS", count, TRUE) : settings;
}

/* Only Perfolio's own recordings keep the command as it was given, and anonymising them takes the folder too. */
static gboolean
check_command (const PfoVariant *variant, GError **error)
{
  const PfoRun *last = pfo_study_run_repeat (variant->earlier, variant->earlier->repeats->len - 1);
  const char *then = pfo_run_get_fact (last, PFO_FACT_COMMAND);

  if (variant->arguments == NULL || then == NULL || last->execution.session == 0
      || pfo_run_get_fact (last, PFO_FACT_DIRECTORY) == NULL)
    return TRUE;

  g_autofree char *words = pfo_record_quote_words ((const char *const *) variant->arguments);
  g_autofree char *now = g_utf8_make_valid (words, -1);

  if (g_str_equal (then, now))
    return TRUE;
  g_set_error (error, PFO_ERROR, PFO_ERROR_USAGE,
               _ ("%1$s was recorded with the command “%2$s”, so rounds of “%3$s” cannot be added to it. Give the same "
                  "command, or record a new study."),
               variant->name, then, now);
  return FALSE;
}

static gboolean
find_earlier (PfoVariant *variant, const PfoStudy *study, GError **error)
{
  guint index = pfo_study_find_run (study, variant->name);

  if (index == PFO_NONE)
    {
      g_set_error (error, PFO_ERROR, PFO_ERROR_USAGE,
                   _ ("The study has no run called “%s” to add rounds to. Give each program the name of its run."),
                   variant->name);
      return FALSE;
    }
  variant->earlier = pfo_study_run (study, index);
  return check_command (variant, error);
}

static gboolean
is_taken (const GArray *variants, const char *name)
{
  for (guint i = 0; i < variants->len; i++)
    if (g_str_equal (g_array_index (variants, PfoVariant, i).name, name))
      return TRUE;
  return FALSE;
}

/* One program may be recorded against itself, to see the noise. */
static void
make_name_unique (PfoVariant *variant, const GArray *variants)
{
  g_autofree char *name = g_strdup (variant->name);

  for (guint number = 2; is_taken (variants, variant->name); number++)
    {
      g_free (variant->name);
      variant->name = g_strdup_printf ("%s (%u)", name, number);
    }
}

GArray *
pfo_variants_new (const PfoRecordPlan *plan, GError **error)
{
  g_autoptr (GArray) variants = g_array_new (FALSE, FALSE, sizeof (PfoVariant));
  guint n_counts = plan->thread_counts->len;

  g_array_set_clear_func (variants, variant_clear);
  for (guint i = 0; i < pfo_record_plan_count_variants (plan); i++)
    {
      PfoVariant variant = { .threads = n_counts > 0 ? g_array_index (plan->thread_counts, guint, i % n_counts) : 0,
                             .repeats = g_ptr_array_new_with_free_func ((GDestroyNotify) pfo_run_unref) };

      variant.settings = make_settings (plan, variant.threads);
      if (plan->pid != 0)
        variant.name = process_name (plan->pid);
      else
        {
          set_program (&variant, plan, plan->programs->pdata[i / MAX (n_counts, 1)]);
          variant.folder = g_canonicalize_filename (plan->folder != NULL ? plan->folder : ".", NULL);
          variant.commit = pfo_commit_find (variant.arguments[0], variant.folder);
        }
      make_name_unique (&variant, variants);
      g_array_append_val (variants, variant);
      if (plan->earlier != NULL && !find_earlier (&g_array_index (variants, PfoVariant, i), plan->earlier, error))
        return NULL;
    }
  return g_steal_pointer (&variants);
}

char *
pfo_record_quote_words (const char *const *words)
{
  GString *command = g_string_new (NULL);

  for (; *words != NULL; words++)
    {
      gboolean is_plain = **words != '\0' && strpbrk (*words, " \t\n'\"\\$`;&|<>()*?#~") == NULL;
      g_autofree char *word = is_plain ? g_strdup (*words) : g_shell_quote (*words);

      g_string_append_printf (command, "%s%s", command->len > 0 ? " " : "", word);
    }
  return g_string_free (command, FALSE);
}

void
pfo_variant_describe (const PfoVariant *variant, PfoRun *run)
{
  g_autofree char *settings = pfo_record_quote_words ((const char *const *) variant->settings);

  if (variant->arguments != NULL)
    {
      g_autofree char *command = pfo_record_quote_words ((const char *const *) variant->arguments);

      pfo_run_set_fact (run, PFO_FACT_COMMAND, command);
    }
  pfo_run_set_fact (run, PFO_FACT_DIRECTORY, variant->folder);
  pfo_run_set_fact (run, PFO_FACT_COMMIT, variant->commit.id);
  pfo_run_set_fact (run, PFO_FACT_SUBJECT, variant->commit.subject);
  run->execution.commit_time = variant->commit.time;
  run->execution.environment = *settings != '\0' ? pfo_run_intern (run, settings, -1) : NULL;
  if (variant->threads > 0)
    run->workers = variant->threads;
}

gboolean
pfo_variant_check_build (const PfoVariant *variant, const PfoRun *run, GError **error)
{
  const PfoRun *first = variant->earlier != NULL ? pfo_study_run_repeat (variant->earlier, 0) : NULL;

  for (PfoId i = 0; first != NULL && i < first->modules->len; i++)
    for (PfoId k = 0; k < run->modules->len; k++)
      {
        const PfoModule *then = pfo_run_module (first, i), *now = pfo_run_module (run, k);

        if (then->build_id == NULL || now->build_id == NULL || then->path == NULL
            || g_strcmp0 (then->path, now->path) != 0 || g_str_equal (then->build_id, now->build_id))
          continue;
        g_set_error (error, PFO_ERROR, PFO_ERROR_USAGE,
                     _ ("%1$s has been rebuilt since %2$s was recorded, so new rounds would measure another program. "
                        "Record a new study."),
                     now->path, variant->name);
        return FALSE;
      }
  return TRUE;
}

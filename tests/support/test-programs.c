#include "support/test-programs.h"

#include <string.h>

#include "support/test-files.h"

char *
test_try_command (const char *format, ...)
{
  g_autofree char *command = NULL;
  g_autofree char *output = NULL;
  g_autofree char *complaints = NULL;
  va_list arguments;
  int status;

  va_start (arguments, format);
  command = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  if (g_spawn_command_line_sync (command, &output, &complaints, &status, NULL) && status == 0)
    return g_steal_pointer (&output);
  g_test_message ("%s: %s", command, complaints != NULL ? complaints : "not found");
  return NULL;
}

static char *
get_source_path (const char *source)
{
  g_autofree char *name = g_build_filename ("programs", source, NULL);

  return test_fixture_path (name);
}

char *
test_build_program (const char *compiler, const char *source, const char *name)
{
  g_autofree char *path = get_source_path (source);
  g_autofree char *program = test_scratch_path (name);
  g_autofree char *folder = g_path_get_dirname (program);
  g_autofree char *tool = g_strndup (compiler, strcspn (compiler, " "));
  g_autofree char *installed = g_find_program_in_path (tool);
  g_autofree char *output = NULL;

  if (installed == NULL)
    {
      g_test_skip_printf ("%s is not installed", tool);
      return NULL;
    }
  /* Fortran writes its module files to the current folder. */
  output = test_try_command ("env -C \"%s\" %s \"%s\" -o \"%s\"", folder, compiler, path, program);
  g_assert_nonnull (output);
  return g_steal_pointer (&program);
}

char *
test_record_program (const char *program, const char *options)
{
  static guint count;
  g_autofree char *name = g_strdup_printf ("recording-%u", count++);
  g_autofree char *path = test_scratch_path (name);
  g_autofree char *output = NULL;

  if (program == NULL)
    return NULL;
  output = test_try_command ("perf record -q -N -e cpu-clock %s -o \"%s\" \"%s\"", options, path, program);
  if (output != NULL)
    return g_steal_pointer (&path);
  g_test_skip ("perf cannot record this here");
  return NULL;
}

guint
test_find_line (const char *source, const char *mark)
{
  g_autofree char *path = get_source_path (source);
  g_autofree char *text = NULL;
  const char *found;
  guint line = 1;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  found = strstr (text, mark);
  g_assert_nonnull (found);
  for (const char *at = text; at < found; at++)
    line += *at == '\n';
  return line;
}

#include "config.h"

#include <glib/gi18n.h>
#include <stdio.h>

#include "base/pfo-memory.h"
#include "cli/pfo-cli-memory.h"
#include "cli/pfo-cli.h"
#include "present/wording/pfo-locale.h"
#include "present/pfo-view-type.h"

typedef struct
{
  const char *name;
  PfoCommandFunc run;
  const char *summary;
} Command;

/* Every other command is a view. */
static const Command own_commands[] = {
  { "export", pfo_cli_export, N_ ("Write a study, slides, a page, a chart or a table") },
  { "record", pfo_cli_record, N_ ("Record programs with perf, and write a study") },
};

static GArray *
list_commands (void)
{
  GArray *commands = g_array_new (FALSE, FALSE, sizeof (Command));

  for (const PfoViewType *const *type = pfo_view_types; *type != NULL; type++)
    if ((*type)->summary != NULL)
      g_array_append_vals (commands, &(Command){ (*type)->name, pfo_cli_table, (*type)->summary }, 1);
  return g_array_append_vals (commands, own_commands, G_N_ELEMENTS (own_commands));
}

static void
print_usage (const GArray *list, FILE *stream)
{
  fprintf (stream, "%s\n\n", _ ("Usage: perfolio-cli COMMAND [OPTION…] INPUT…"));
  for (guint i = 0; i < list->len; i++)
    fprintf (stream, "  %-13s%s\n", g_array_index (list, Command, i).name,
             _ (g_array_index (list, Command, i).summary));
  fprintf (stream, "\n%s\n%s\n%s\n",
           _ ("An input is a file, a folder, - for standard input, or NAME=FILE. Files of one NAME are repeats."),
           _ ("Exit status: 0 done, 1 --fail-on met, 2 bad usage or input, 3 undecided under --strict."),
           _ ("“perfolio-cli COMMAND --help” lists a command's options."));
}

int
main (int argc, char **argv)
{
  g_autoptr (GArray) list = list_commands ();

  pfo_locale_init ();
  pfo_cli_refuse_when_out_of_memory ();
  pfo_memory_tune_heap ();

  if (argc < 2)
    {
      print_usage (list, stderr);
      return PFO_EXIT_REFUSED;
    }
  if (g_strv_contains ((const char *const[]){ "--help", "-h", "help", NULL }, argv[1]))
    {
      print_usage (list, stdout);
      return PFO_EXIT_DONE;
    }
  if (g_str_equal (argv[1], "--version"))
    {
      puts ("perfolio-cli " PFO_VERSION);
      return PFO_EXIT_DONE;
    }

  for (guint i = 0; i < list->len; i++)
    if (g_str_equal (argv[1], g_array_index (list, Command, i).name))
      {
        g_autofree char *program = g_strconcat ("perfolio-cli ", argv[1], NULL);
        g_auto (GStrv) arguments = g_strdupv (argv + 1);
        g_autoptr (GError) error = NULL;

        g_set_prgname (program);

        PfoExit status =
            g_array_index (list, Command, i).run (&arguments, _ (g_array_index (list, Command, i).summary), &error);

        if (error != NULL)
          pfo_cli_tell (error->message);
        return (int) status;
      }

  g_autofree char *message = g_strdup_printf (_ ("“%s” is not a command; “perfolio-cli --help” lists them"), argv[1]);

  pfo_cli_tell (message);
  return PFO_EXIT_REFUSED;
}

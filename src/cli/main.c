#include "config.h"

#include <glib/gi18n.h>
#include <malloc.h>
#include <stdio.h>

#include "cli/pfo-cli-memory.h"
#include "cli/pfo-cli.h"
#include "present/wording/pfo-locale.h"

static const struct
{
  const char *name;
  PfoCommandFunc run;
  const char *summary;
} commands[] = {
  { "functions", pfo_cli_table, N_ ("List functions, by their highest share in any run") },
  { "loops", pfo_cli_table, N_ ("List loops, depth first") },
  { "export", pfo_cli_export, N_ ("Write a study, slides, a page, a chart or a table") },
  { "record", pfo_cli_record, N_ ("Record programs with perf, and write a study") },
  { "modules", pfo_cli_table, N_ ("List executables and libraries") },
  { "categories", pfo_cli_table, N_ ("Sum the cost by kind of code") },
  { "threads", pfo_cli_table, N_ ("List threads") },
  { "calls", pfo_cli_table, N_ ("Show one call tree for all runs") },
  { "lines", pfo_cli_table, N_ ("List source lines") },
  { "runs", pfo_cli_table, N_ ("Show what is known about each run") },
  { "compare", pfo_cli_table, N_ ("Say what changed against a baseline, and whether it is real") },
  { "scaling", pfo_cli_table, N_ ("Show speed-up and efficiency over worker counts") },
  { "findings", pfo_cli_table, N_ ("Say what matters, the weightiest first") },
};

static void
print_usage (FILE *stream)
{
  fprintf (stream, "%s\n\n", _ ("Usage: perfolio-cli COMMAND [OPTION…] INPUT…"));
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    fprintf (stream, "  %-12s%s\n", commands[i].name, _ (commands[i].summary));
  fprintf (stream, "\n%s\n%s\n",
           _ ("An input is a file, a folder, - for standard input, or NAME=FILE. Files of one NAME are repeats."),
           _ ("“perfolio-cli COMMAND --help” lists a command's options."));
}

int
main (int argc, char **argv)
{
  pfo_locale_init ();
  pfo_cli_refuse_when_out_of_memory ();
#ifdef M_MMAP_THRESHOLD
  /* By default glibc learns to keep freed arrays of up to 32 MB, which adds a tenth to the peak of a large table. */
  mallopt (M_MMAP_THRESHOLD, 2 << 20);
#endif

  if (argc < 2)
    {
      print_usage (stderr);
      return PFO_EXIT_REFUSED;
    }
  if (g_strv_contains ((const char *const[]){ "--help", "-h", "help", NULL }, argv[1]))
    {
      print_usage (stdout);
      return PFO_EXIT_DONE;
    }
  if (g_str_equal (argv[1], "--version"))
    {
      puts ("perfolio-cli " PFO_VERSION);
      return PFO_EXIT_DONE;
    }

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    if (g_str_equal (argv[1], commands[i].name))
      {
        g_autofree char *program = g_strconcat ("perfolio-cli ", argv[1], NULL);
        g_auto (GStrv) arguments = g_strdupv (argv + 1);
        g_autoptr (GError) error = NULL;

        g_set_prgname (program);

        PfoExit status = commands[i].run (&arguments, _ (commands[i].summary), &error);

        if (error != NULL)
          pfo_cli_tell (error->message);
        return (int) status;
      }

  g_autofree char *message = g_strdup_printf (_ ("“%s” is not a command; “perfolio-cli --help” lists them"), argv[1]);

  pfo_cli_tell (message);
  return PFO_EXIT_REFUSED;
}

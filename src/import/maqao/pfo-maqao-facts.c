#include "import/maqao/pfo-maqao-facts.h"

#include "import/pfo-scan.h"

static const char *const fact_keys[][2] = {
  { "Run Command", PFO_FACT_COMMAND },
  { "run_command", PFO_FACT_COMMAND },
  { "Run Directory", PFO_FACT_DIRECTORY },
  { "run_directory", PFO_FACT_DIRECTORY },
  { "Machine", PFO_FACT_HOST },
  { "hostname", PFO_FACT_HOST },
  { "Model Name", PFO_FACT_PROCESSOR },
  { "cpui_model_name", PFO_FACT_PROCESSOR },
  { "OS Version", PFO_FACT_SYSTEM },
  { "os_version", PFO_FACT_SYSTEM },
  { "Timestamp", PFO_FACT_DATE },
  { "timestamp", PFO_FACT_DATE },
  { "MPI Command", "MPI Command" },
  { "mpi_command", "MPI Command" },
  { "Number nodes", "Number nodes" },
  { "Dataset", "Dataset" },
  { "Application", "Application" },
  { "executable", "Application" },
};

static gboolean
is_one_of (const char *key, const char *first, const char *second, const char *third)
{
  return g_str_equal (key, first) || g_str_equal (key, second) || g_strcmp0 (key, third) == 0;
}

static void
note_number (PfoMaqaoRun *run, const char *key, double value)
{
  if (is_one_of (key, "Total Time (s)", "Total Time", "time") || g_str_equal (key, "application_time"))
    run->elapsed = value;
  else if (is_one_of (key, "Profiled Time (s)", "Max (Thread Active Time) (s)", "profiled_time"))
    run->profiled = value;
  else if (is_one_of (key, "Number processes", "Number of processes observed", "number_processes"))
    run->processes = (guint) value;
  else if (g_str_equal (key, "OMP_NUM_THREADS"))
    run->threads = (guint) value;
  else if (is_one_of (key, "Number of threads observed", "nb_threads", NULL))
    run->observed_threads = (guint) value;
}

void
pfo_maqao_note (PfoMaqaoSheet *sheet, guint run, const char *key, const char *value)
{
  const char *digits = value;
  double number;

  if (pfo_scan_double (&digits, &number) && number > 0 && number < G_MAXINT)
    note_number (pfo_maqao_run (sheet, run), key, number);
  if (is_one_of (key, "MAQAO version", "maqao_version", NULL))
    {
      g_autofree char *tool = g_strconcat ("MAQAO ", value, NULL);

      pfo_maqao_sheet_add_fact (sheet, run, PFO_FACT_TOOL, tool);
    }
  for (guint i = 0; i < G_N_ELEMENTS (fact_keys); i++)
    if (g_str_equal (key, fact_keys[i][0]))
      pfo_maqao_sheet_add_fact (sheet, run, fact_keys[i][1], value);
}

void
pfo_maqao_read_description (PfoMaqaoSheet *sheet, const char *run_name, const char *text)
{
  g_autoptr (GRegex) keys = g_regex_new ("(Number processes per node|Number processes|Number nodes|Run Command|"
                                         "MPI Command|Dataset|Run Directory|(?:G?OMP|KMP|I_MPI|MKL|OPENBLAS)_\\w+):",
                                         G_REGEX_RAW, 0, NULL);
  g_auto (GStrv) parts = g_regex_split (keys, text, 0);
  guint run = 0;

  while (run < sheet->runs->len && g_strcmp0 (pfo_maqao_run (sheet, run)->name, run_name) != 0)
    run++;
  if (run == sheet->runs->len || parts[0] == NULL)
    return;
  if (run > 0 && pfo_maqao_run (sheet, run)->facts->len == 0)
    {
      const PfoMaqaoRun *first = pfo_maqao_run (sheet, 0);

      pfo_maqao_run (sheet, run)->processes = first->processes;
      pfo_maqao_run (sheet, run)->threads = first->threads;
      g_array_append_vals (pfo_maqao_run (sheet, run)->facts, first->facts->data,
                           MIN (first->facts->len, PFO_LIMIT_COLUMNS));
    }
  for (char **part = parts + 1; part[0] != NULL && part[1] != NULL; part += 2)
    {
      pfo_maqao_note (sheet, run, part[0], g_strstrip (part[1]));
      /* An environment variable. */
      if (strchr (part[0], '_') != NULL)
        pfo_maqao_sheet_add_fact (sheet, run, part[0], part[1]);
    }
}

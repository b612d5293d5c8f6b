#include "import/maqao/pfo-maqao-facts.h"

#include "import/maqao/pfo-maqao-csv.h"
#include "import/maqao/pfo-maqao-markup.h"
#include "import/pfo-scan.h"

#include <string.h>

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
  if (g_str_equal (key, "base_run_name") && *value != '\0' && pfo_maqao_run (sheet, run)->name == NULL)
    pfo_maqao_run (sheet, run)->name = pfo_maqao_sheet_keep (sheet, value);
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

/* Lua, or JSON with a member to a line. */
static void
read_settings (PfoMaqaoSheet *sheet, const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_autoptr (PfoLines) lines =
      g_file_test (path, G_FILE_TEST_IS_REGULAR) ? pfo_lines_new_for_path (path, NULL, NULL) : NULL;

  if (lines == NULL)
    return;

  g_autoptr (GRegex) setting =
      g_regex_new ("^\\s*\"?(?:\\w+\\.)*(\\w+)\"?\\s*[=:]\\s*(?|\"(.*)\"|([-+.\\w]+)),?\\s*$", G_REGEX_RAW, 0, NULL);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (PfoLine line; pfo_lines_next (lines, &line);)
    {
      g_autoptr (GMatchInfo) match = NULL;

      if (!g_regex_match (setting, line.text, 0, &match))
        continue;

      char *key = g_match_info_fetch (match, 1);
      g_autofree char *value = g_match_info_fetch (match, 2);

      /* Keys come again with their help texts and colours, and for other runs. */
      if (g_hash_table_add (seen, key))
        pfo_maqao_note (sheet, 0, key, value);
    }
}

void
pfo_maqao_read_run_folder (PfoMaqaoSheet *sheet, const char *folder, const PfoJob *job)
{
  static const char *const settings[] = { "config.lua", "config.json", "local_vars.txt", "time.lua" };
  static const char *const lists[] = { "local_vars.csv", "global_metrics.csv" };

  for (guint i = 0; i < G_N_ELEMENTS (settings); i++)
    read_settings (sheet, folder, settings[i]);
  for (guint i = 0; i < G_N_ELEMENTS (lists); i++)
    {
      g_autoptr (PfoMaqaoCsv) csv = pfo_maqao_csv_load (folder, lists[i], job);

      for (guint row = 0; csv != NULL && row < csv->rows->len; row++)
        pfo_maqao_note (sheet, 0, pfo_maqao_csv_text (csv, row, "metric"), pfo_maqao_csv_text (csv, row, "value"));
    }

  g_autoptr (PfoMaqaoCsv) summary = pfo_maqao_csv_load (folder, "expert_run.csv", job);

  for (guint i = 0; summary != NULL && i < summary->headings->len; i++)
    pfo_maqao_note (sheet, 0, summary->headings->pdata[i],
                    pfo_maqao_csv_text (summary, 0, summary->headings->pdata[i]));
}

/* With one run, a row holds one or two pairs of a key and its value. */
static void
read_index_line (const PfoMaqaoLine *line, gpointer data)
{
  PfoMaqaoSheet *sheet = data;
  g_autoptr (GPtrArray) cells = g_ptr_array_new ();
  guint n_repeated = 0;

  for (guint i = 0; line->table != NULL && i < line->cells->len; i++)
    if (*(const char *) line->cells->pdata[i] != '\0')
      {
        g_ptr_array_add (cells, line->cells->pdata[i]);
        n_repeated += g_str_has_prefix (line->cells->pdata[i], "same as r");
      }
  for (guint i = 0; sheet->runs->len == 1 && i + 1 < cells->len; i += 2)
    pfo_maqao_note (sheet, 0, cells->pdata[i], cells->pdata[i + 1]);
  for (guint run = 0; sheet->runs->len > 1 && cells->len == sheet->runs->len + 1 && run < sheet->runs->len; run++)
    {
      /* Versions number the run in `same as r1` differently, so it is followed only where there is no choice. */
      const char *value = cells->pdata[n_repeated + 1 == sheet->runs->len ? 1 : 1 + run];

      if (!g_str_has_prefix (value, "same as r"))
        pfo_maqao_note (sheet, run, cells->pdata[0], value);
    }
}

void
pfo_maqao_read_index (PfoMaqaoSheet *sheet, const char *pages, const PfoJob *job)
{
  pfo_maqao_markup_walk_file (pages, "index.html", read_index_line, sheet, job);
}

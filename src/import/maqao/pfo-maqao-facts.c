#include "import/maqao/pfo-maqao-facts.h"

#include "import/maqao/pfo-maqao-csv.h"
#include "import/pfo-cells.h"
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
  { "Frequency Governor", "Frequency Governor" },
  { "scaling_governor", "Frequency Governor" },
  { "Frequency Driver", "Frequency Driver" },
  { "driver_frequency", "Frequency Driver" },
  { "Huge Pages", "Huge Pages" },
  { "huge_pages", "Huge Pages" },
  { "Hyperthreading", "Hyperthreading" },
  { "Number of sockets", "Number of sockets" },
  { "sockets", "Number of sockets" },
};

/* In the folder's files; then on the pages of each version, and in the terminal. */
static const char *const metric_words[PFO_N_METRICS][5] = {
  [PFO_METRIC_ACTIVITY] = { "activity_ratio", "Activity Ratio (%)" },
  [PFO_METRIC_ACTIVE_THREADS] = { "average_active_threads_count", "Average number of active threads" },
  [PFO_METRIC_AFFINITY] = { "affinity_stability", "Affinity Stability (%)" },
  [PFO_METRIC_OWN_CODE_TIME] = { "user_time", "Time in user code (%)" },
  [PFO_METRIC_LOOPS_TIME] = { "loops_time", "Time in analyzed loops (%)", "Time in loops (%)", "Time spent in loops" },
  [PFO_METRIC_INNERMOST_TIME] = { "innerloops_time", "Time in analyzed innermost loops (%)",
                                  "Time in innermost loops (%)", "Time spent in innermost loops" },
  [PFO_METRIC_ACCESS_EFFICIENCY] = { "array_access_efficiency", "Array Access Efficiency (%)",
                                     "Array Access Efficiency" },
  [PFO_METRIC_OPTIONS_SCORE] = { "compilation_options", "Compilation Options Score (%)" },
  [PFO_METRIC_IF_VECTORISED] = { "speedup_if_fully_vectorised", "Fully Vectorised", "If Fully Vectorized" },
  [PFO_METRIC_LOOPS_TO_VECTORISE] = { "nb_loops_80_if_fully_vect" },
  [PFO_METRIC_IF_FLOATS_VECTORISED] = { "speedup_if_fp_vect", "FP Vectorised", "If FP Vectorized" },
  [PFO_METRIC_LOOPS_TO_VECTORISE_FLOATS] = { "nb_loops_80_if_fp_vect" },
  [PFO_METRIC_IF_NO_INTEGERS] = { "speedup_if_clean", "No Scalar Integer", "If No Scalar Integer" },
  [PFO_METRIC_LOOPS_TO_RID_OF_INTEGERS] = { "nb_loops_80_if_clean" },
  [PFO_METRIC_IF_ONLY_FLOATS] = { "speedup_if_FP_only", "FP Arithmetic Only", "Only FP Arithmetic" },
  [PFO_METRIC_LOOPS_TO_LEAVE_FLOATS] = { "nb_loops_80_if_FP_only" },
  [PFO_METRIC_IF_SIMPLE_FLOW] = { "flow_complexity", "Perfect Flow Complexity" },
  [PFO_METRIC_IF_NO_WAITING] = { "speedup_if_perfect_MPI_OMP_PTHREAD", "Perfect OpenMP + MPI + Pthread" },
  [PFO_METRIC_IF_BALANCED] = { "speedup_if_perfect_MPI_OMP_PTHREAD_LOAD_DISTRIBUTION",
                               "Perfect OpenMP + MPI + Pthread + Perfect Load Distribution" },
  [PFO_METRIC_SCALING_GAP] = { "Scalability - Gap" },
};

/* A page has a ceiling's name, then "Potential Speedup" and "Nb Loops to get 80%", whose kind follows the ceiling's. */
static void
note_metric (PfoMaqaoRun *run, const char *key, const char *value)
{
  PfoMetricKind kind = 0;
  double number;

  while (kind < PFO_N_METRICS && !g_strv_contains (metric_words[kind], key))
    kind++;
  if (kind < PFO_N_METRICS)
    run->ceiling = kind >= PFO_METRIC_IF_VECTORISED && kind <= PFO_METRIC_IF_ONLY_FLOATS ? kind : PFO_N_METRICS;
  else if (run->ceiling < PFO_N_METRICS && g_str_equal (key, "Potential Speedup"))
    kind = run->ceiling;
  else if (run->ceiling < PFO_N_METRICS && g_str_has_suffix (key, "Nb Loops to get 80%"))
    kind = run->ceiling + 1;
  if (kind < PFO_N_METRICS && pfo_scan_decimal (&value, &number) && number >= 0 && number < G_MAXINT)
    run->metrics[kind] = number;
}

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
  note_metric (pfo_maqao_run (sheet, run), key, value);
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
  static const char *const settings[] = { "config.lua", "config.json",        "local_vars.txt",
                                          "time.lua",   "global_metrics.lua", "shared/global_metrics.lua" };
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
note_row (PfoMaqaoSheet *sheet, const char *const *cells, guint count)
{
  guint n_repeated = 0;

  if (count > 2 && g_str_equal (cells[1], "Potential Speedup"))
    {
      for (guint run = 0; run < sheet->runs->len; run++)
        pfo_maqao_note (sheet, run, cells[0], "");
      cells++, count--;
    }
  for (guint i = 0; i < count; i++)
    n_repeated += g_str_has_prefix (cells[i], "same as r");
  for (guint i = 0; sheet->runs->len == 1 && i + 1 < count; i += 2)
    pfo_maqao_note (sheet, 0, cells[i], cells[i + 1]);
  for (guint run = 0; sheet->runs->len > 1 && count == sheet->runs->len + 1 && run < sheet->runs->len; run++)
    {
      /* Versions number the run in `same as r1` differently, so it is followed only where there is no choice. */
      const char *value = cells[n_repeated + 1 == sheet->runs->len ? 1 : 1 + run];

      if (!g_str_has_prefix (value, "same as r"))
        pfo_maqao_note (sheet, run, cells[0], value);
    }
}

void
pfo_maqao_note_globals (PfoMaqaoSheet *sheet, const GPtrArray *rows)
{
  const GPtrArray *first = rows->len > 0 ? rows->pdata[0] : NULL;

  if (first != NULL && g_str_equal (pfo_cells_get (first, 0), "Metric") && first->len != sheet->runs->len + 1)
    return;
  for (guint i = 0; i < rows->len; i++)
    note_row (sheet, (const char *const *) ((const GPtrArray *) rows->pdata[i])->pdata,
              ((const GPtrArray *) rows->pdata[i])->len);
}

#include "import/maqao/pfo-maqao-build.h"

#include "import/pfo-scan.h"
#include "symbols/pfo-category.h"
#include "symbols/pfo-module-name.h"

#include <glib/gi18n.h>
#include <string.h>

/* Shares are printed with two decimals. */
#define ROUNDING 0.005

typedef struct
{
  PfoMaqaoSheet *sheet;
  guint index;
  PfoRun *run;
  PfoProfile *profile;
  GArray *columns;               /* guint: those of the sheet that belong to this run */
  guint by_role[PFO_ROLE_OTHER]; /* into the sheet's columns, or PFO_NONE */
  guint wall_ratio;
  const PfoMaqaoRow *hottest;
  guint busy_threads;
  gboolean derives_seconds;
  const char *unreadable; /* the first cell that should be a figure and is none */
} Builder;

static double
figure (const Builder *builder, const PfoMaqaoRow *row, PfoRole role)
{
  return pfo_maqao_row_number (row, builder->by_role[role]);
}

static double
cost (const Builder *builder, const PfoMaqaoRow *row)
{
  return figure (builder, row, builder->by_role[PFO_ROLE_SHARE] != PFO_NONE ? PFO_ROLE_SHARE : PFO_ROLE_SECONDS);
}

/* Where a run lacks a function, Compare prints NA, and the other pages 0 on no thread. */
static gboolean
is_listed (const Builder *builder, const PfoMaqaoRow *row)
{
  double value = cost (builder, row);

  return value > 0 || (value == 0 && (builder->sheet->runs->len == 1 || figure (builder, row, PFO_ROLE_THREADS) != 0));
}

static void
select_columns (Builder *builder)
{
  const PfoMaqaoSheet *sheet = builder->sheet;

  for (PfoRole role = 0; role < PFO_ROLE_OTHER; role++)
    builder->by_role[role] = pfo_maqao_sheet_find_column (sheet, role, builder->index);
  builder->wall_ratio = PFO_NONE;
  for (guint i = 0; i < sheet->columns->len; i++)
    {
      const PfoMaqaoColumn *column = pfo_maqao_column (sheet, i);

      if (column->title == NULL || (column->run != builder->index && column->run != PFO_MAQAO_ALL_RUNS))
        continue;
      g_array_append_val (builder->columns, i);
      if (column->use == PFO_MAQAO_WALL_RATIO)
        builder->wall_ratio = i;
    }
}

static void
survey_functions (Builder *builder)
{
  for (guint i = 0; i < builder->sheet->rows->len; i++)
    {
      const PfoMaqaoRow *row = pfo_maqao_row (builder->sheet, i);
      double threads = figure (builder, row, PFO_ROLE_THREADS);

      if (row->is_loop || !is_listed (builder, row))
        continue;
      if (builder->hottest == NULL || cost (builder, row) > cost (builder, builder->hottest))
        builder->hottest = row;
      /* Libraries start helper threads, which are no workers and hold little. */
      if (figure (builder, row, PFO_ROLE_SHARE) >= 1 && threads > builder->busy_threads && threads < G_MAXINT)
        builder->busy_threads = (guint) threads;
    }
  builder->derives_seconds = builder->sheet->seconds_are_means && builder->busy_threads > 1;
}

/* The whole that `part` is `percent` of. */
static double
whole_of (double part, double percent)
{
  return part > 0 && percent > 0 ? part * 100 / percent : (double) NAN;
}

/* The hottest row has the smallest rounding error. */
static void
set_totals (Builder *builder)
{
  const PfoMaqaoRun *given = pfo_maqao_run (builder->sheet, builder->index);
  const PfoMaqaoRow *row = builder->hottest;
  double seconds = figure (builder, row, PFO_ROLE_SECONDS);

  if (builder->derives_seconds)
    seconds *= figure (builder, row, PFO_ROLE_THREADS) / builder->busy_threads;
  builder->profile->seconds =
      given->profiled > 0 ? given->profiled : whole_of (seconds, figure (builder, row, PFO_ROLE_SHARE));
  if (!isnan (builder->profile->seconds) || builder->by_role[PFO_ROLE_SHARE] == PFO_NONE)
    builder->profile->clock = PFO_CLOCK_PROFILED;
  builder->profile->threshold = builder->sheet->threshold;
  builder->run->elapsed = given->elapsed > 0 ? given->elapsed
                                             : whole_of (figure (builder, row, PFO_ROLE_MAX_THREAD_SECONDS),
                                                         pfo_maqao_row_number (row, builder->wall_ratio));
  builder->run->workers =
      given->threads > 0
          ? (guint) MIN ((guint64) MAX (given->processes, 1) * given->threads, G_MAXINT)
          : MAX (given->processes, builder->busy_threads > 0 ? builder->busy_threads : given->observed_threads);
}

/* The largest part of `MPI (%): 90.63 System (%): 9.38`, in our words; NULL where our own rules know better. */
static char *
main_category (const char *text, const char *module)
{
  static const char *const words[][2] = {
    { "Exe", PFO_CATEGORY_APPLICATION },
    { "Binary", PFO_CATEGORY_APPLICATION },
    { "OMP", PFO_CATEGORY_OPENMP },
    { "IO", PFO_CATEGORY_IO },
    { "Pthread", PFO_CATEGORY_THREADS },
    { "TBB", PFO_CATEGORY_THREADS },
    { "Others", NULL },
  };
  g_autofree char *best = NULL;
  double best_share = 0;

  for (const char *mark; (mark = strstr (text, "(%):")) != NULL;)
    {
      const char *p = pfo_skip_blanks (mark + strlen ("(%):"));
      double share;

      if (pfo_scan_decimal (&p, &share) && share > best_share)
        {
          g_free (best);
          best = g_strstrip (g_strndup (text, mark - text));
          best_share = share;
        }
      text = p;
    }
  if (best == NULL || *best == '\0')
    return NULL;
  if (g_str_equal (best, PFO_CATEGORY_SYSTEM) && pfo_module_name_classify (module) == PFO_MODULE_KIND_KERNEL)
    return g_strdup (PFO_CATEGORY_KERNEL);
  for (guint i = 0; i < G_N_ELEMENTS (words); i++)
    if (g_str_equal (best, words[i][0]))
      return g_strdup (words[i][1]);
  return g_steal_pointer (&best);
}

static void
set_text (Builder *builder, PfoColumns *table, const char *title, PfoId id, const char *text)
{
  if (text != NULL)
    pfo_column_set_text (pfo_columns_ensure_other (table, title, NULL, PFO_MERGE_NONE), id,
                         pfo_run_intern (builder->run, text, -1));
}

/* The role that the column has in this row, which for old versions is not what its heading suggests. */
static PfoRole
role_in_row (const Builder *builder, const PfoMaqaoColumn *column, const PfoMaqaoRow *row)
{
  if (column->use == PFO_MAQAO_ONE_REPEAT && !row->is_loop)
    return PFO_ROLE_OTHER;
  if (column->role == PFO_ROLE_SECONDS && builder->derives_seconds)
    return PFO_ROLE_OTHER;
  if (!row->is_loop || builder->sheet->loops_are_inclusive)
    return column->role;
  if (column->role == PFO_ROLE_SHARE)
    return PFO_ROLE_OWN_SHARE;
  if (column->role == PFO_ROLE_SECONDS)
    return PFO_ROLE_OWN_SECONDS;
  return column->role == PFO_ROLE_MAX_THREAD_SECONDS && row->fold != PFO_MAQAO_LEAF ? PFO_ROLE_OTHER : column->role;
}

static void
set_other (PfoColumns *table, const PfoMaqaoColumn *column, PfoId id, double value)
{
  const char *note = column->use == PFO_MAQAO_ONE_REPEAT           ? " (one repeat)"
                     : column->role == PFO_ROLE_SECONDS            ? " (mean over threads)"
                     : column->role == PFO_ROLE_MAX_THREAD_SECONDS ? " (outside inner loops)"
                                                                   : "";
  g_autofree char *title = g_strconcat (column->title, note, NULL);
  PfoMerge merge = column->role == PFO_ROLE_OTHER ? column->merge : PFO_MERGE_NONE;

  pfo_column_set (pfo_columns_ensure_other (table, title, column->unit, merge), id, value);
}

static void
set_cells (Builder *builder, const PfoMaqaoRow *row, PfoColumns *table)
{
  for (guint i = 0; i < builder->columns->len && g_array_index (builder->columns, guint, i) < row->n_cells; i++)
    {
      guint index = g_array_index (builder->columns, guint, i);
      const PfoMaqaoColumn *column = pfo_maqao_column (builder->sheet, index);
      const char *text = row->cells[index];
      double value = pfo_maqao_row_number (row, index);
      PfoRole role = role_in_row (builder, column, row);

      if (*text == '\0' || g_str_equal (text, "NA") || fabs (value) > PFO_LIMIT_FIGURE)
        continue;
      if (role != PFO_ROLE_OTHER && isnan (value) && builder->unreadable == NULL && strcasestr (text, "nan") == NULL)
        builder->unreadable = text;
      if (column->use == PFO_MAQAO_OPTIONS && !row->is_loop)
        pfo_run_function (builder->run, row->built)->compile_options = pfo_run_intern (builder->run, text, -1);
      else if (role != PFO_ROLE_OTHER)
        pfo_columns_set (table, role, row->built, value >= 0 ? value : (double) NAN);
      else if (!isnan (value))
        set_other (table, column, row->built, value);
      else
        set_text (builder, table, column->title, row->built, text);
      if (column->use == PFO_MAQAO_CATEGORIES && !row->is_loop)
        {
          g_autofree char *category = main_category (text, row->module);

          set_text (builder, table, "Category", row->built, category);
        }
    }
  /* Unless it contradicts the cell, as it would on a page saved after filtering. */
  if (builder->index == 0 && fabs (row->exact_share - pfo_columns_get (table, PFO_ROLE_SHARE, row->built)) <= ROUNDING)
    pfo_columns_set (table, PFO_ROLE_SHARE, row->built, MAX (row->exact_share, 0));
}

static void
add_function (Builder *builder, PfoMaqaoRow *row)
{
  PfoRun *run = builder->run;
  const PfoMaqaoRange *source = row->sources != NULL ? &row->sources[builder->index] : &row->source;
  PfoId module = *row->module != '\0' ? pfo_run_ensure_module (run, pfo_run_intern (run, row->module, -1)) : PFO_NONE;

  if (pfo_module_name_classify (row->module) == PFO_MODULE_KIND_KERNEL)
    pfo_run_module (run, module)->flags |= PFO_MODULE_KERNEL;
  else if (module != PFO_NONE
           && (g_str_equal (row->module, "binary") || g_strcmp0 (row->module, builder->sheet->application) == 0))
    pfo_run_module (run, module)->flags |= PFO_MODULE_EXECUTABLE;
  row->built = pfo_run_add_function (run, pfo_run_intern (run, row->name, -1), module);

  PfoFunction *function = pfo_run_function (run, row->built);

  function->file = pfo_run_intern (run, source->file, -1);
  function->line = source->line;
  function->last_line = source->last_line;
  function->compile_options = pfo_run_intern (run, row->options, -1);
  set_cells (builder, row, &builder->profile->functions);
}

static void
add_loop (Builder *builder, PfoMaqaoRow *row)
{
  PfoRun *run = builder->run;
  const PfoMaqaoRow *holder = pfo_maqao_row (builder->sheet, row->parent);
  PfoLoop loop = {
    .function = holder->is_loop ? pfo_run_loop (run, holder->built)->function : holder->built,
    .parent = holder->is_loop ? holder->built : PFO_NONE,
    .name = pfo_run_intern_loop_name (run, (guint) row->id),
    .file = pfo_run_intern (run, row->source.file, -1),
    .line = row->source.line,
    .last_line = row->source.last_line,
    .guessed = row->guessed,
  };

  row->built = pfo_run_add_loop (run, &loop);
  set_cells (builder, row, &builder->profile->loops);
}

/* Where the report does not, gives a loop the sum of its own cost and its inner loops'. That stays unknown where some
 * are folded away. */
static void
sum_nests (Builder *builder, PfoRole own, PfoRole self)
{
  const PfoMaqaoSheet *sheet = builder->sheet;
  PfoColumns *loops = &builder->profile->loops;
  g_autofree double *sums = g_new0 (double, sheet->rows->len);

  for (guint i = sheet->rows->len; i-- > 0;)
    {
      const PfoMaqaoRow *row = pfo_maqao_row (sheet, i);

      if (!row->is_loop || row->built == PFO_NONE)
        continue;
      sums[i] += row->fold == PFO_MAQAO_FOLDED ? (double) NAN : pfo_columns_get (loops, own, row->built);
      if (!isnan (pfo_columns_get (loops, self, row->built)))
        sums[i] = pfo_columns_get (loops, self, row->built);
      sums[row->parent] += sums[i];
      pfo_columns_set (loops, self, row->built, sums[i]);
    }
}

static void
check_sum (const Builder *builder, PfoReport *report)
{
  guint n_functions = builder->run->functions->len;
  double sum = 0;

  for (PfoId id = 0; id < n_functions; id++)
    sum += pfo_columns_get (&builder->profile->functions, PFO_ROLE_SHARE, id);
  /* A stability page gives each function's mean over the repeats that list it. */
  if (sum > (builder->sheet->is_stability ? 105 : 100.5) + ROUNDING * n_functions)
    pfo_report_warn (report, _ ("The functions add up to %.1f%%, so some rows are repeated or misread."), sum);
  else if (builder->sheet->threshold >= 0 && builder->sheet->threshold < 0.1 && sum < 90)
    {
      builder->profile->threshold = NAN;
      pfo_report_warn (report, _ ("The functions add up to only %.1f%%: the table is cut off or filtered."), sum);
    }
}

void
pfo_maqao_add_run_figures (const PfoMaqaoSheet *sheet, guint index, PfoRun *run)
{
  const PfoMaqaoRun *given = pfo_maqao_run (sheet, index);

  pfo_run_set_fact (run, PFO_FACT_SCALING, sheet->scaling);
  for (guint i = 0; i < given->facts->len; i++)
    pfo_run_set_fact (run, g_array_index (given->facts, PfoFact, i).key,
                      g_array_index (given->facts, PfoFact, i).value);
  for (PfoMetricKind kind = 0; kind < PFO_N_METRICS; kind++)
    if (!isnan (given->metrics[kind]))
      pfo_run_set_metric (run, kind, given->metrics[kind]);
  if (given->elapsed > 0)
    run->elapsed = given->elapsed;
}

static PfoRun *
add_run (const PfoMaqaoSheet *sheet, guint index, const PfoReading *reading)
{
  const char *name = pfo_maqao_run (sheet, index)->name;
  gboolean is_default_name = sheet->runs->len == 1 && !sheet->has_siblings && g_strcmp0 (name, "run_0") == 0;
  PfoRun *run = pfo_report_add_run (reading->report, PFO_MAQAO_FORMAT);

  if (!is_default_name && name != NULL)
    pfo_reading_name_run (reading, run, name);
  pfo_maqao_add_run_figures (sheet, index, run);
  return run;
}

void
pfo_maqao_build_bare_runs (const PfoMaqaoSheet *sheet, PfoReading *reading)
{
  for (guint index = 0; index < sheet->runs->len; index++)
    {
      const PfoMaqaoRun *given = pfo_maqao_run (sheet, index);
      PfoRun *run = add_run (sheet, index, reading);
      PfoProfile *profile = pfo_run_ensure_profile (run, NULL);

      run->workers = MAX (given->processes, given->observed_threads);
      profile->seconds = given->profiled;
      profile->clock = given->profiled > 0 ? PFO_CLOCK_PROFILED : PFO_CLOCK_NONE;
    }
  pfo_report_warn (reading->report,
                   _ ("This MAQAO page has no table of functions, so only the summary has figures. Open "
                      "the Functions page (fcts_and_loops.html) or the result folder for the rest."));
}

static gboolean
build_run (Builder *builder, PfoReading *reading, GError **error)
{
  PfoMaqaoSheet *sheet = builder->sheet;

  builder->run = add_run (sheet, builder->index, reading);
  builder->profile = pfo_run_ensure_profile (builder->run, NULL);
  set_totals (builder);
  for (guint i = 0; i < sheet->rows->len; i++)
    {
      PfoMaqaoRow *row = pfo_maqao_row (sheet, i);

      row->built = PFO_NONE;
      if (!row->is_loop && is_listed (builder, row))
        add_function (builder, row);
      else if (row->is_loop && pfo_maqao_row (sheet, row->parent)->built != PFO_NONE)
        add_loop (builder, row);
      if (!pfo_job_step (reading->job, i, error))
        return FALSE;
    }
  sum_nests (builder, PFO_ROLE_OWN_SHARE, PFO_ROLE_SHARE);
  sum_nests (builder, PFO_ROLE_OWN_SECONDS, PFO_ROLE_SECONDS);
  check_sum (builder, reading->report);
  if (builder->unreadable != NULL)
    {
      g_autofree char *start =
          g_utf8_substring (builder->unreadable, 0, MIN (g_utf8_strlen (builder->unreadable, -1), 40));

      pfo_report_warn (reading->report, _ ("Cells that hold no number, such as “%s”, were left out."), start);
    }
  return TRUE;
}

static gboolean
check_nesting (const PfoMaqaoSheet *sheet, GError **error)
{
  g_autofree guint *depths = g_new0 (guint, sheet->rows->len);

  for (guint i = 0; i < sheet->rows->len; i++)
    if (pfo_maqao_row (sheet, i)->is_loop
        && (depths[i] = depths[pfo_maqao_row (sheet, i)->parent] + 1) > PFO_LIMIT_NESTING)
      {
        g_set_error (error, PFO_ERROR, PFO_ERROR_LIMIT, _ ("Loops are nested past the limit of %d levels"),
                     PFO_LIMIT_NESTING);
        return FALSE;
      }
  return TRUE;
}

gboolean
pfo_maqao_build_runs (PfoMaqaoSheet *sheet, PfoReading *reading, GError **error)
{
  guint n_before = reading->report->runs->len;

  if (!check_nesting (sheet, error))
    return FALSE;
  for (guint index = 0; index < sheet->runs->len; index++)
    {
      g_autoptr (GArray) columns = g_array_new (FALSE, FALSE, sizeof (guint));
      Builder builder = { .sheet = sheet, .index = index, .columns = columns };
      const char *name = pfo_maqao_run (sheet, index)->name;

      select_columns (&builder);
      survey_functions (&builder);
      if (builder.hottest == NULL && name != NULL)
        pfo_report_warn (reading->report, _ ("Run “%s” lists no function, and was left out."), name);
      if (builder.hottest != NULL && !build_run (&builder, reading, error))
        return FALSE;
    }
  if (reading->report->runs->len > n_before)
    return TRUE;
  g_set_error_literal (error, PFO_ERROR, PFO_ERROR_DAMAGED,
                       _ ("The MAQAO table has no function with a coverage or a time"));
  return FALSE;
}

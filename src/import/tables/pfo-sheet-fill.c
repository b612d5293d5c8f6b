/* From the cells of a plain table to the figures of a profile. */
#include "import/tables/pfo-sheet-table-private.h"

#include <glib/gi18n.h>

#include "import/pfo-scan.h"
#include "import/stacks/pfo-stacks.h"
#include "import/tables/pfo-sheet-cells.h"

#define N_COSTS (PFO_ROLE_SAMPLES + 1)

/* Shares that a person copied or rounded may add up to a little over 100%, but not to this. */
#define SURELY_INCLUSIVE 125

/* One measure on its way into a profile. */
typedef struct
{
  const PfoSheetTable *table;
  guint measure;
  gboolean has_self[N_COSTS];
  PfoRun *run;
  PfoProfile *profile;
  PfoReport *report;
  double sums[N_COSTS];
  double totals[N_COSTS];
  PfoColumn *inclusive; /* seconds or counts with callees */
  PfoRole inclusive_role;
  double largest_inclusive;
  const char *inclusive_as_self; /* the title of a column that has callees in, and no self cost beside it */
  gboolean has_share_column;
  gboolean has_percent_sign;
  gboolean assumed_seconds;
  gboolean assumed_thousands;
} Filling;

static PfoId
ensure_function (const PfoSheetTable *table, const PfoSheetRow *row, PfoRun *run)
{
  const char *name = pfo_sheet_get_cell (table, row, table->by_kind[PFO_SHEET_NAME]);
  const char *module = pfo_sheet_get_cell (table, row, table->by_kind[PFO_SHEET_MODULE]);
  const char *file = pfo_sheet_get_cell (table, row, table->by_kind[PFO_SHEET_FILE]);
  guint64 line;

  /* A spreadsheet guards what looks like a formula with an apostrophe. */
  name += name[0] == '\'' && name[1] != '\0' && strchr ("=+-@", name[1]) != NULL;

  /* perf's mark of user or kernel code. */
  name += g_str_has_prefix (name, "[.] ") || g_str_has_prefix (name, "[k] ") ? strlen ("[.] ") : 0;

  /* A trace of nvprof has a row for each launch, with its number. */
  const char *launch = table->heading->is_nvidia ? g_strrstr (name, " [") : NULL;
  gboolean is_numbered = launch != NULL && g_str_equal (launch + 2 + strspn (launch + 2, "0123456789"), "]");
  PfoId id = pfo_run_ensure_function (
      run, pfo_run_intern (run, name, is_numbered ? launch - name : -1),
      pfo_sheet_is_absent (module) ? PFO_NONE : pfo_stacks_ensure_module (run, module, strlen (module)), NULL);
  const char *colon = strrchr (file, ':');
  gboolean has_line = colon != NULL && pfo_parse_u64 (colon + 1, &line);

  if (!pfo_sheet_is_absent (file))
    pfo_run_function (run, id)->file = pfo_run_intern (run, file, has_line ? colon - file : -1);
  if (has_line || pfo_parse_u64 (pfo_sheet_get_cell (table, row, table->by_kind[PFO_SHEET_LINE]), &line))
    pfo_run_function (run, id)->line = MIN (line, G_MAXUINT32);
  return id;
}

/* With no telling figure, commas between cells mean a decimal point; otherwise "1.234" can be either. */
static gboolean
read_figure (Filling *filling, const PfoSheetRow *row, guint index, const char *digits, double *value, GError **error)
{
  const PfoSheetTable *table = filling->table;
  const PfoSheetColumn *column = pfo_sheet_column (table->heading, index);
  char separator = table->heading->separator;
  double other;
  gboolean by_point = pfo_parse_grouped (digits, '.', value);
  gboolean by_comma = pfo_parse_grouped (digits, ',', &other);

  if (by_comma && (!by_point || table->point_votes < 0))
    *value = other;
  else if (!by_comma || *value == other || table->point_votes > 0 || column->kind > PFO_SHEET_CALLS)
    return TRUE;
  else if (column->role == PFO_ROLE_SAMPLES || column->kind == PFO_SHEET_CALLS)
    *value = fmax (*value, other);
  else if (strchr (digits, ',') != NULL && separator != ',' && separator != ';' && separator != '\t'
           && table->evidence[index].has_integer)
    filling->assumed_thousands = TRUE;
  else if (strchr (digits, ',') != NULL ? separator != ',' : separator == ';')
    {
      g_set_error (
          error, PFO_ERROR, PFO_ERROR_DAMAGED,
          _ ("line %lu: “%s” can be a fraction or a number of thousands; save the table with another number of "
             "decimals, and without separators of thousands"),
          (gulong) row->line, digits);
      return FALSE;
    }
  return TRUE;
}

/* VTune's tree gives totals in percent under the title of a time, and its CSV leaves the sign out. */
static gboolean
is_unsigned_percent (const PfoSheetTable *table, guint index)
{
  const PfoSheetRow *first = pfo_sheet_row (table, 0);
  double value;

  return g_str_has_suffix (pfo_sheet_column (table->heading, index)->title, ":Total")
         && first->kind == PFO_SHEET_ROW_TOTAL && pfo_parse_decimal (pfo_sheet_get_cell (table, first, index), &value)
         && value == 100;
}

static void
add_cost (Filling *filling, const PfoSheetRow *row, PfoId function, guint index, double value, double unit)
{
  const PfoSheetColumn *column = pfo_sheet_column (filling->table->heading, index);
  const char *cell = pfo_sheet_get_cell (filling->table, row, index);
  gboolean has_sign = g_str_has_suffix (cell, "%");
  double share;
  PfoRole role = has_sign || is_unsigned_percent (filling->table, index) ? PFO_ROLE_SHARE : column->role;
  /* With no other beside it, a total is the sum over a function's calls. */
  gboolean is_total = column->is_total && filling->has_self[column->role];
  PfoColumns *columns = &filling->profile->functions;

  unit = isnan (unit) ? column->seconds : unit;
  if (role == PFO_ROLE_SECONDS && isnan (unit) && column->is_version)
    role = PFO_ROLE_COUNT;
  filling->has_percent_sign |= has_sign;
  filling->assumed_seconds |=
      role == PFO_ROLE_SECONDS && isnan (unit) && value > 0 && !g_str_has_prefix (column->title, "CPU Time");
  value *= role == PFO_ROLE_SECONDS && !isnan (unit) ? unit : 1;
  if (!is_total)
    (row->kind == PFO_SHEET_ROW_TOTAL ? filling->totals : filling->sums)[role] += value;
  if (role != PFO_ROLE_SHARE && !filling->has_share_column && !isnan (share = pfo_sheet_parse_remark (cell)))
    {
      filling->has_percent_sign = TRUE;
      if (!is_total && row->kind != PFO_SHEET_ROW_TOTAL)
        filling->sums[PFO_ROLE_SHARE] += share;
      if (function != PFO_NONE)
        pfo_columns_add (columns, is_total ? PFO_ROLE_TOTAL_SHARE : PFO_ROLE_SHARE, function, share);
    }
  if (function == PFO_NONE)
    return;
  if (!is_total || role == PFO_ROLE_SHARE)
    pfo_columns_add (columns, is_total ? PFO_ROLE_TOTAL_SHARE : role, function, value);
  else
    {
      filling->inclusive =
          pfo_columns_ensure_other (columns, column->title, role == PFO_ROLE_SECONDS ? "s" : NULL, PFO_MERGE_SUM);
      filling->inclusive_role = role;
      filling->largest_inclusive = fmax (filling->largest_inclusive, value);
      pfo_column_add (filling->inclusive, function, value);
    }
}

static gboolean
add_cell (Filling *filling, const PfoSheetRow *row, PfoId function, guint index, gboolean shows_all, GError **error)
{
  const PfoSheetColumn *column = pfo_sheet_column (filling->table->heading, index);
  const char *cell = pfo_sheet_get_cell (filling->table, row, index);
  gboolean is_own = pfo_sheet_is_of_measure (filling->table, index, filling->measure);
  PfoColumns *columns = &filling->profile->functions;
  double unit, value = NAN;

  if (column->kind < PFO_SHEET_COST || pfo_sheet_is_absent (cell) || *column->title == '\0'
      || (!is_own && (function == PFO_NONE || (column->kind != PFO_SHEET_CALLS && !shows_all))))
    return TRUE;

  gsize length = pfo_sheet_measure_number (cell, &unit);
  g_autofree char *digits = g_strndup (cell, length);

  if (length > 0 && !read_figure (filling, row, index, digits, &value, error))
    return FALSE;
  if (is_own && length > 0)
    add_cost (filling, row, function, index, value, unit);
  else if (function == PFO_NONE)
    return TRUE;
  else if (column->kind == PFO_SHEET_CALLS)
    pfo_columns_add (columns, PFO_ROLE_CALLS, function, value >= 0 ? value : (double) NAN);
  else if (length == 0)
    pfo_column_set_text (pfo_columns_ensure_other (columns, column->title, NULL, PFO_MERGE_NONE), function,
                         pfo_run_intern (filling->run, cell, -1));
  else
    /* Each cell may have another unit. */
    pfo_column_set (pfo_columns_ensure_other (columns, column->title, isnan (unit) ? NULL : "s", PFO_MERGE_NONE),
                    function, isnan (unit) ? value : value * unit);
  return TRUE;
}

/* What 100% stands for: the row of totals, else what the shares imply, else the sum of the rows, unless one
 * function with its callees took more than that. */
static double
find_whole (const Filling *filling, PfoRole role)
{
  double listed = filling->sums[PFO_ROLE_SHARE], sum = filling->sums[role], total = filling->totals[role];

  if (total > 0 && total < sum * 0.98)
    pfo_report_warn (filling->report, _ ("The rows add up to more than the table's own total."));
  else if (total > 0)
    return fmax (total, sum);
  if (sum == 0)
    return NAN;
  if (listed > 0)
    return listed < 99.5 || listed > SURELY_INCLUSIVE ? sum * 100 / listed : sum;
  if (role != filling->inclusive_role || filling->largest_inclusive <= sum * 1.02)
    return sum;
  pfo_report_warn (filling->report,
                   _ ("The table lists only a part of the run, so shares are of the largest value of “%s”."),
                   filling->inclusive->title);
  return filling->largest_inclusive;
}

static void
keep_only_total_shares (const Filling *filling)
{
  PfoColumns *columns = &filling->profile->functions;

  for (PfoId id = 0; id < filling->run->functions->len; id++)
    {
      pfo_columns_set (columns, PFO_ROLE_TOTAL_SHARE, id, pfo_columns_get (columns, PFO_ROLE_SHARE, id));
      for (PfoRole role = 0; role < N_COSTS; role++)
        pfo_columns_set (columns, role, id, NAN);
    }
  pfo_report_warn (filling->report, _ ("The costs include callees, so the functions have no self cost."));
}

static void
set_totals (Filling *filling)
{
  PfoProfile *profile = filling->profile;
  PfoColumns *columns = &profile->functions;
  double *sums = filling->sums, share_scale = 1;
  PfoRole basis = sums[PFO_ROLE_SECONDS] > 0 ? PFO_ROLE_SECONDS
                  : sums[PFO_ROLE_COUNT] > 0 ? PFO_ROLE_COUNT
                                             : PFO_ROLE_SAMPLES;

  /* A spreadsheet holds 25% as 0.25. */
  if (!filling->has_percent_sign && fabs (sums[PFO_ROLE_SHARE] - 1) < 0.005)
    sums[PFO_ROLE_SHARE] *= share_scale = 100;
  profile->seconds = find_whole (filling, PFO_ROLE_SECONDS);
  profile->event_count = find_whole (filling, PFO_ROLE_COUNT);
  profile->n_samples = round (find_whole (filling, PFO_ROLE_SAMPLES));
  profile->clock = isnan (profile->seconds) ? PFO_CLOCK_NONE : PFO_CLOCK_CPU;

  double whole = find_whole (filling, basis), inclusive_whole = find_whole (filling, filling->inclusive_role);

  for (PfoId id = 0; id < filling->run->functions->len; id++)
    {
      double share = pfo_columns_get (columns, PFO_ROLE_SHARE, id) * share_scale;
      double total = pfo_columns_get (columns, PFO_ROLE_TOTAL_SHARE, id) * share_scale;

      pfo_columns_set (columns, PFO_ROLE_SHARE, id,
                       isnan (share) ? 100 * pfo_columns_get (columns, basis, id) / whole : share);
      total = isnan (total) ? 100 * pfo_column_get (filling->inclusive, id) / inclusive_whole : total;
      pfo_columns_set (columns, PFO_ROLE_TOTAL_SHARE, id, total > 100 ? 100 : total);
    }
}

static void
find_self_columns (Filling *filling)
{
  const PfoSheetHeading *heading = filling->table->heading;
  const PfoSheetColumn *inclusive = NULL;
  gboolean has_any = FALSE;

  for (guint i = 0; i < heading->columns->len; i++)
    {
      const PfoSheetColumn *column = pfo_sheet_column (heading, i);

      if (!pfo_sheet_is_of_measure (filling->table, i, filling->measure))
        continue;
      filling->has_self[column->role] |= !column->is_total;
      has_any |= !column->is_total;
      filling->has_share_column |= column->role == PFO_ROLE_SHARE;
      if (column->says_inclusive || g_str_has_suffix (column->title, ":Total"))
        inclusive = column;
    }
  /* Beside any self cost, a total in percent has the callees in, and so has a column that says so. */
  filling->has_self[PFO_ROLE_SHARE] |= has_any;
  if (inclusive != NULL && has_any)
    filling->has_self[inclusive->role] = TRUE;
  else if (inclusive != NULL)
    filling->inclusive_as_self = inclusive->title;
}

static void
review_callees (const Filling *filling, gboolean has_repeats)
{
  double listed = filling->sums[PFO_ROLE_SHARE], rounding = 0.05 * filling->table->rows->len;

  if (listed > SURELY_INCLUSIVE + rounding && !has_repeats
      && filling->profile->functions.by_role[PFO_ROLE_TOTAL_SHARE] == NULL)
    keep_only_total_shares (filling);
  else if (listed > 101 + rounding)
    pfo_report_warn (filling->report, _ ("The shares add up to %.2f%%: they may include callees."), listed);
  else if (filling->inclusive_as_self != NULL)
    pfo_report_warn (filling->report, _ ("“%s” includes callees, and is read as self cost because there is no other."),
                     filling->inclusive_as_self);
}

gboolean
pfo_sheet_table_fill (PfoSheetTable *table, guint measure, gboolean shows_all, PfoRun *run, PfoProfile *profile,
                      PfoReport *report, const PfoJob *job, GError **error)
{
  Filling filling = {
    table, measure, .run = run, .profile = profile, .report = report, .inclusive_role = PFO_ROLE_SECONDS
  };
  g_autoptr (GHashTable) listed = g_hash_table_new (NULL, NULL);
  const PfoSheetRow *repeated = NULL;

  find_self_columns (&filling);
  for (guint r = 0; r < table->rows->len; r++)
    {
      const PfoSheetRow *row = pfo_sheet_row (table, r);
      gboolean is_listed = row->kind == (table->has_functions ? PFO_SHEET_ROW_FUNCTION : PFO_SHEET_ROW_SUBTOTAL);

      if (!pfo_job_step (job, r, error))
        return FALSE;
      if (!is_listed && row->kind != PFO_SHEET_ROW_TOTAL && row->kind != PFO_SHEET_ROW_REST)
        continue;
      if (row->kind == PFO_SHEET_ROW_SUBTOTAL)
        pfo_report_warn (report, _ ("The table lists only types of regions. “scorep-score -r” lists the regions."));

      PfoId function = is_listed ? ensure_function (table, row, run) : PFO_NONE;

      if (is_listed && !g_hash_table_add (listed, GUINT_TO_POINTER (function)) && repeated == NULL)
        repeated = row;
      for (guint i = 0; i < row->n_cells; i++)
        if (!add_cell (&filling, row, function, i, shows_all, error))
          return FALSE;
    }
  set_totals (&filling);
  review_callees (&filling, repeated != NULL);
  if (repeated != NULL && !table->heading->is_nvidia)
    pfo_report_warn (report, _ ("A function that has several rows, as at line %lu, is given their sum."),
                     (gulong) repeated->line);
  if (filling.assumed_thousands)
    pfo_report_warn (report, _ ("Commas in the table's figures are read as separators of thousands."));
  if (filling.assumed_seconds)
    pfo_report_warn (report, _ ("The table names no unit for its times; they are read as seconds."));
  return TRUE;
}

#include "import/tables/pfo-sheet-table.h"

#include <glib/gi18n.h>

#include "import/pfo-scan.h"
#include "import/stacks/pfo-stacks.h"
#include "import/tables/pfo-sheet-cells.h"

#define N_COSTS (PFO_ROLE_SAMPLES + 1)

typedef enum
{
  ROW_FUNCTION,
  ROW_TOTAL,
  ROW_REST,     /* VTune's "[Others]": part of the whole, and no function */
  ROW_SUBTOTAL, /* Score-P's sum of one type of region */
  ROW_FILTERED, /* the same without the regions of a filter */
} RowKind;

typedef struct
{
  RowKind kind;
  guint first_cell;
  guint n_cells;
  guint64 line;
} Row;

struct PfoSheetTable
{
  const PfoSheetHeading *heading;
  guint by_kind[PFO_SHEET_COST]; /* G_MAXUINT where there is no such column */
  GArray *rows;
  GPtrArray *cells;
  GStringChunk *texts;
  gboolean *has_cost; /* by column */
  gboolean has_functions;
  int point_votes; /* for "." over "," */
};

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
  gboolean has_percent_sign;
  gboolean assumed_seconds;
} Filling;

PfoSheetTable *
pfo_sheet_table_new (const PfoSheetHeading *heading)
{
  PfoSheetTable table = {
    .heading = heading,
    .rows = g_array_new (FALSE, FALSE, sizeof (Row)),
    .cells = g_ptr_array_new (),
    .texts = g_string_chunk_new (4096),
    .has_cost = g_new0 (gboolean, heading->columns->len),
  };

  for (PfoSheetKind kind = 0; kind < PFO_SHEET_COST; kind++)
    table.by_kind[kind] = pfo_sheet_heading_find (heading, kind);
  return g_memdup2 (&table, sizeof table);
}

void
pfo_sheet_table_free (PfoSheetTable *table)
{
  g_array_unref (table->rows);
  g_ptr_array_unref (table->cells);
  g_string_chunk_free (table->texts);
  g_free (table->has_cost);
  g_free (table);
}

static const char *
get_cell (const PfoSheetTable *table, const Row *row, guint column)
{
  return column < row->n_cells ? table->cells->pdata[row->first_cell + column] : "";
}

static RowKind
classify_row (const PfoSheetTable *table, const Row *row)
{
  static const char *const totals[] = {
    "total", "totals", "grand total", "total:", "<total>", "summe", "gesamt", NULL
  };
  const char *name = get_cell (table, row, table->by_kind[PFO_SHEET_NAME]);
  const char *type = get_cell (table, row, table->by_kind[PFO_SHEET_TYPE]);
  g_autofree char *folded = g_ascii_strdown (name, -1);

  if (*type != '\0' && g_str_has_prefix (name, type)
      && (name[strlen (type)] == '\0' || g_str_equal (name + strlen (type), "-FLT")))
    return g_str_equal (name, "ALL") ? ROW_TOTAL : strstr (name, "FLT") != NULL ? ROW_FILTERED : ROW_SUBTOTAL;
  if (!pfo_sheet_is_absent (get_cell (table, row, table->by_kind[PFO_SHEET_MODULE])))
    return ROW_FUNCTION;
  return g_strv_contains (totals, folded) ? ROW_TOTAL : g_str_equal (name, "[Others]") ? ROW_REST : ROW_FUNCTION;
}

void
pfo_sheet_table_add_row (PfoSheetTable *table, const GPtrArray *cells, guint64 line)
{
  Row row = { ROW_FUNCTION, table->cells->len, MIN (cells->len, table->heading->columns->len), line };

  for (guint i = 0; i < row.n_cells; i++)
    {
      const char *cell = cells->pdata[i];
      PfoSheetKind kind = pfo_sheet_column (table->heading, i)->kind;
      double unit, value;
      gsize length = kind >= PFO_SHEET_COST && kind != PFO_SHEET_OTHER ? pfo_sheet_measure_number (cell, &unit) : 0;

      g_ptr_array_add (table->cells, g_string_chunk_insert (table->texts, cell));
      if (length > 0)
        {
          g_autofree char *digits = g_strndup (cell, length);

          table->point_votes += pfo_parse_grouped (digits, '.', &value) - pfo_parse_grouped (digits, ',', &value);
          table->has_cost[i] |= strpbrk (digits, "123456789") != NULL;
        }
    }
  row.kind = classify_row (table, &row);
  table->has_functions |= row.kind == ROW_FUNCTION;
  g_array_append_val (table->rows, row);
}

const char *
pfo_sheet_table_get_title (const PfoSheetTable *table, guint measure)
{
  const PfoSheetColumn *best = NULL;

  for (guint i = 0; i < table->heading->columns->len; i++)
    {
      const PfoSheetColumn *column = pfo_sheet_column (table->heading, i);

      if (column->kind == PFO_SHEET_COST && column->measure == measure && table->has_cost[i]
          && (best == NULL || (best->role == PFO_ROLE_SHARE && column->role != PFO_ROLE_SHARE)
              || (best->is_total && !column->is_total && column->role != PFO_ROLE_SHARE)))
        best = column;
    }
  return best != NULL ? best->title : NULL;
}

static PfoId
ensure_function (const PfoSheetTable *table, const Row *row, PfoRun *run)
{
  const char *name = get_cell (table, row, table->by_kind[PFO_SHEET_NAME]);
  const char *module = get_cell (table, row, table->by_kind[PFO_SHEET_MODULE]);
  const char *file = get_cell (table, row, table->by_kind[PFO_SHEET_FILE]);
  guint64 line;

  /* A spreadsheet guards what looks like a formula with an apostrophe. */
  name += name[0] == '\'' && name[1] != '\0' && strchr ("=+-@", name[1]) != NULL;

  PfoId id = pfo_run_ensure_function (
      run, pfo_run_intern (run, name, -1),
      pfo_sheet_is_absent (module) ? PFO_NONE : pfo_stacks_ensure_module (run, module, strlen (module)), NULL);
  const char *colon = strrchr (file, ':');
  gboolean has_line = colon != NULL && pfo_parse_u64 (colon + 1, &line);

  if (!pfo_sheet_is_absent (file))
    pfo_run_function (run, id)->file = pfo_run_intern (run, file, has_line ? colon - file : -1);
  if (has_line || pfo_parse_u64 (get_cell (table, row, table->by_kind[PFO_SHEET_LINE]), &line))
    pfo_run_function (run, id)->line = MIN (line, G_MAXUINT32);
  return id;
}

/* With no telling figure, commas between cells mean a decimal point; otherwise "1.234" can be either. */
static gboolean
read_figure (const PfoSheetTable *table, const Row *row, const PfoSheetColumn *column, const char *digits,
             double *value, GError **error)
{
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
  const Row *first = &g_array_index (table->rows, Row, 0);
  double value;

  return g_str_has_suffix (pfo_sheet_column (table->heading, index)->title, ":Total") && first->kind == ROW_TOTAL
         && pfo_parse_decimal (get_cell (table, first, index), &value) && value == 100;
}

static void
add_cost (Filling *filling, const Row *row, PfoId function, guint index, double value, double unit)
{
  const PfoSheetColumn *column = pfo_sheet_column (filling->table->heading, index);
  gboolean has_sign = g_str_has_suffix (get_cell (filling->table, row, index), "%");
  PfoRole role = has_sign || is_unsigned_percent (filling->table, index) ? PFO_ROLE_SHARE : column->role;
  /* With no other beside it, a total is the sum over a function's calls. */
  gboolean is_total = column->is_total && filling->has_self[column->role];
  PfoColumns *columns = &filling->profile->functions;

  unit = isnan (unit) ? column->seconds : unit;
  if (role == PFO_ROLE_SECONDS && isnan (unit) && column->is_version)
    role = PFO_ROLE_COUNT;
  filling->has_percent_sign |= has_sign;
  filling->assumed_seconds |= role == PFO_ROLE_SECONDS && isnan (unit) && !g_str_has_prefix (column->title, "CPU Time");
  value *= role == PFO_ROLE_SECONDS && !isnan (unit) ? unit : 1;
  if (!is_total)
    (row->kind == ROW_TOTAL ? filling->totals : filling->sums)[role] += value;
  if (function == PFO_NONE)
    return;
  if (!is_total || role == PFO_ROLE_SHARE)
    pfo_columns_add (columns, is_total ? PFO_ROLE_TOTAL_SHARE : role, function, value);
  else
    {
      filling->inclusive =
          pfo_columns_ensure_other (columns, column->title, role == PFO_ROLE_SECONDS ? "s" : NULL, PFO_MERGE_SUM);
      filling->inclusive_role = role;
      pfo_column_add (filling->inclusive, function, value);
    }
}

static gboolean
add_cell (Filling *filling, const Row *row, PfoId function, guint index, gboolean shows_all, GError **error)
{
  const PfoSheetColumn *column = pfo_sheet_column (filling->table->heading, index);
  const char *cell = get_cell (filling->table, row, index);
  gboolean is_own = column->kind == PFO_SHEET_COST && column->measure == filling->measure;
  PfoColumns *columns = &filling->profile->functions;
  double unit, value = NAN;

  if (column->kind < PFO_SHEET_COST || pfo_sheet_is_absent (cell) || *column->title == '\0'
      || (!is_own && (function == PFO_NONE || (column->kind != PFO_SHEET_CALLS && !shows_all))))
    return TRUE;

  gsize length = pfo_sheet_measure_number (cell, &unit);
  g_autofree char *digits = g_strndup (cell, length);

  if (length > 0 && !read_figure (filling->table, row, column, digits, &value, error))
    return FALSE;
  if (is_own)
    add_cost (filling, row, function, index, value, unit);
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

/* What 100% stands for: the row of totals, else what the shares imply, else the sum of the rows. */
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
  return listed > 0 && listed < 99.5 ? sum * 100 / listed : sum;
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
  if (sums[PFO_ROLE_SHARE] > 101 + 0.05 * filling->table->rows->len)
    pfo_report_warn (filling->report, _ ("The shares add up to %.2f%%: they may include callees."),
                     sums[PFO_ROLE_SHARE]);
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

      if (column->kind != PFO_SHEET_COST || column->measure != filling->measure)
        continue;
      filling->has_self[column->role] |= !column->is_total;
      has_any |= !column->is_total;
      if (column->says_inclusive || g_str_has_suffix (column->title, ":Total"))
        inclusive = column;
    }
  /* Beside any self cost, a total in percent has the callees in, and so has a column that says so. */
  filling->has_self[PFO_ROLE_SHARE] |= has_any;
  if (inclusive != NULL && has_any)
    filling->has_self[inclusive->role] = TRUE;
  else if (inclusive != NULL)
    pfo_report_warn (filling->report, _ ("“%s” includes callees, and is read as self cost because there is no other."),
                     inclusive->title);
}

gboolean
pfo_sheet_table_fill (PfoSheetTable *table, guint measure, gboolean shows_all, PfoRun *run, PfoProfile *profile,
                      PfoReport *report, const PfoJob *job, GError **error)
{
  Filling filling = {
    table, measure, .run = run, .profile = profile, .report = report, .inclusive_role = PFO_ROLE_SECONDS
  };

  find_self_columns (&filling);
  for (guint r = 0; r < table->rows->len; r++)
    {
      const Row *row = &g_array_index (table->rows, Row, r);
      gboolean is_listed = row->kind == (table->has_functions ? ROW_FUNCTION : ROW_SUBTOTAL);

      if (!pfo_job_step (job, r, error))
        return FALSE;
      if (!is_listed && row->kind != ROW_TOTAL && row->kind != ROW_REST)
        continue;
      if (row->kind == ROW_SUBTOTAL)
        pfo_report_warn (report, _ ("The table lists only types of regions. “scorep-score -r” lists the regions."));

      PfoId function = is_listed ? ensure_function (table, row, run) : PFO_NONE;

      for (guint i = 0; i < row->n_cells; i++)
        if (!add_cell (&filling, row, function, i, shows_all, error))
          return FALSE;
    }
  set_totals (&filling);
  if (filling.assumed_seconds)
    pfo_report_warn (report, _ ("The table names no unit for its times; they are read as seconds."));
  return TRUE;
}

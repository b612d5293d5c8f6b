#include "import/maqao/pfo-maqao-lprof.h"

#include "import/maqao/pfo-maqao-headings.h"
#include "import/pfo-cells.h"
#include "import/pfo-scan.h"

#include <string.h>

/* Each column under the heading that pages give it. From 2.20.3, `inc_` stands before most. */
static const char *const page_headings[][2] = {
  { "time_p", "Coverage (%)" },
  { "time_s", "Time w.r.t. Wall Time (s)" },
  { "time_s_min", "Min Time Over Threads (s)" },
  { "time_s_avg", "Mean Time Over Threads (s)" },
  { "time_s_max", "Max Time Over Threads (s)" },
  { "cov_deviation", "Deviation (coverage)" },
  { "time_deviation", "Deviation (time)" },
  { "exc_time_p", "Coverage Excluding Loops (%)" },
  { "exc_time_s", "Exclusive Time w.r.t. Wall Time (s)" },
  { "exc_time_s_max", "Max Exclusive Time Over Threads (s)" },
  { "nb_threads", "Nb Threads" },
  { "cats", "Categories" },
  { "level", "Level" },
};

static const char *const identity_headings[] = { "function_id", "loop_id",    "module", "function_name",
                                                 "source_info", "label_name", "",       NULL };

typedef struct
{
  gint64 id;
  guint row; /* in the table of loops; PFO_NONE for a loop without samples that holds others */
  PfoMaqaoPlace place;
  gboolean guessed;
} Loop;

typedef struct
{
  PfoMaqaoSheet *sheet;
  const PfoMaqaoTables *tables;
  GPtrArray *headings; /* the CSV heading of each column */
  GHashTable *loops;   /* a function's key to an array of its Loop */
} Filler;

/* 2.12 calls the executable `binary`. */
static const char *
get_module (const PfoMaqaoSheet *sheet, const PfoMaqaoCsv *csv, guint row)
{
  const char *module = pfo_maqao_csv_text (csv, row, "module");

  return sheet->application != NULL && g_str_equal (module, "binary") ? sheet->application : module;
}

double
pfo_maqao_lprof_cost (const PfoMaqaoCsv *csv, guint row, const char *heading)
{
  g_autofree char *inclusive = g_strconcat ("inc_", heading, NULL);

  return pfo_maqao_csv_number (csv, row, pfo_maqao_csv_has (csv, inclusive) ? inclusive : heading);
}

static void
add_columns (Filler *filler, const PfoMaqaoCsv *csv)
{
  for (guint i = 0; csv != NULL && i < csv->headings->len && filler->headings->len < PFO_LIMIT_COLUMNS / 2; i++)
    {
      const char *heading = csv->headings->pdata[i];
      const char *plain = g_str_has_prefix (heading, "inc_") ? heading + strlen ("inc_") : heading;
      const char *title = heading;

      if (g_strv_contains (identity_headings, heading)
          || g_ptr_array_find_with_equal_func (filler->headings, heading, g_str_equal, NULL))
        continue;
      for (guint k = 0; k < G_N_ELEMENTS (page_headings); k++)
        if (g_str_equal (plain, page_headings[k][0]))
          title = page_headings[k][1];

      PfoMaqaoColumn column = pfo_maqao_describe_heading (filler->sheet, title, 0);

      g_array_append_val (filler->sheet->columns, column);
      g_ptr_array_add (filler->headings, (gpointer) heading);
    }
}

/* Spells `100,0,0,…` as a page does. The order changed in 2025, and only part of the new one is known. */
static char *
spell_categories (const Filler *filler, const char *list)
{
  static const char *const old_order[] = { "Exe",     "MPI", "OMP",    "Math",   "System",
                                           "Pthread", "IO",  "String", "Memory", "Others" };
  static const char *const new_order[] = { "Exe",    "MPI",    "OMP",    "Others", "Others",
                                           "System", "Others", "Others", "Others", "Memory" };
  const PfoMaqaoCsv *named = filler->tables->categories;
  g_auto (GStrv) shares = g_strsplit (list, ",", PFO_LIMIT_COLUMNS);
  gboolean is_new = filler->sheet->loops_are_inclusive && g_strv_length (shares) > G_N_ELEMENTS (old_order);
  GString *text = g_string_new (NULL);

  for (guint i = 0; shares[i] != NULL; i++)
    {
      const char *name = i >= G_N_ELEMENTS (old_order) ? "Others" : is_new ? new_order[i] : old_order[i];
      char digits[G_ASCII_DTOSTR_BUF_SIZE];
      double share;

      if (named != NULL && *pfo_cells_get (named->headings, i) != '\0')
        name = named->headings->pdata[i];
      if (pfo_parse_decimal (shares[i], &share) && share > 0 && share <= 101)
        g_string_append_printf (text, "%s%s%s: %s", text->len > 0 ? " " : "", name,
                                g_str_has_suffix (name, "(%)") ? "" : " (%)",
                                g_ascii_formatd (digits, sizeof digits, "%.2f", share));
    }
  return g_string_free (text, FALSE);
}

static PfoMaqaoRow *
add_row (Filler *filler, const PfoMaqaoCsv *csv, guint row)
{
  g_autoptr (GPtrArray) cells = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < filler->headings->len; i++)
    {
      const PfoMaqaoColumn *column = pfo_maqao_column (filler->sheet, i);
      const char *text = pfo_maqao_csv_text (csv, row, filler->headings->pdata[i]);
      gboolean is_own_cost = filler->sheet->loops_are_inclusive
                                 ? column->role == PFO_ROLE_OWN_SHARE || column->role == PFO_ROLE_OWN_SECONDS
                                 : column->role == PFO_ROLE_SHARE || column->role == PFO_ROLE_SECONDS;

      if (row == PFO_NONE && is_own_cost)
        text = "0";
      g_ptr_array_add (cells, column->use == PFO_MAQAO_CATEGORIES ? spell_categories (filler, text) : g_strdup (text));
    }
  return pfo_maqao_sheet_add_row (filler->sheet, cells, 0);
}

static PfoMaqaoRange
full_range (const Filler *filler, PfoMaqaoRange range)
{
  range.file =
      pfo_maqao_sheet_keep (filler->sheet, pfo_maqao_outline_complete_path (filler->tables->outline, range.file));
  return range;
}

/* 2.12 gives a loop's function by name only. */
static char *
function_key (const Filler *filler, const PfoMaqaoCsv *csv, guint row)
{
  const char *heading = pfo_maqao_csv_has (filler->tables->loops, "function_id") ? "function_id" : "function_name";

  return g_strconcat (pfo_maqao_csv_text (csv, row, "module"), "\t", pfo_maqao_csv_text (csv, row, heading), NULL);
}

static void
group_loops (Filler *filler, const PfoJob *job)
{
  const PfoMaqaoCsv *csv = filler->tables->loops;

  for (guint row = 0; csv != NULL && row < csv->rows->len && pfo_job_check (job, NULL); row++)
    {
      Loop loop = { pfo_maqao_csv_id (csv, row, "loop_id"), row };
      g_autofree char *key = function_key (filler, csv, row);
      GArray *loops = g_hash_table_lookup (filler->loops, key);

      if (loop.id < 0)
        continue;
      if (loops == NULL)
        g_hash_table_insert (filler->loops, g_steal_pointer (&key), loops = g_array_new (FALSE, FALSE, sizeof (Loop)));
      g_array_append_val (loops, loop);
    }
}

/* Without an outline: the tightest loop that can hold others and whose lines hold this one's. */
static gint64
guess_parent (const Filler *filler, const GArray *loops, const Loop *loop)
{
  const Loop *best = NULL;

  for (guint i = 0; i < MIN (loops->len, PFO_LIMIT_RUNS); i++)
    {
      const Loop *other = &g_array_index (loops, Loop, i);

      if (other == loop || !pfo_maqao_range_contains (&other->place.source, &loop->place.source)
          || (best != NULL && !pfo_maqao_range_contains (&best->place.source, &other->place.source)))
        continue;

      const char *level = pfo_maqao_csv_text (filler->tables->loops, other->row, "level");
      gboolean is_twin = pfo_maqao_range_contains (&loop->place.source, &other->place.source)
                         && g_str_equal (level, pfo_maqao_csv_text (filler->tables->loops, loop->row, "level"));

      if ((g_str_equal (level, "Outermost") || g_str_equal (level, "InBetween")) && !is_twin)
        best = other;
    }
  return best != NULL ? best->id : -1;
}

/* Finds each loop's parent, and adds the parents that had no samples of their own. */
static void
locate_loops (Filler *filler, GArray *loops, const char *module)
{
  const PfoMaqaoCsv *csv = filler->tables->loops;
  g_autoptr (GHashTable) ids = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < loops->len; i++)
    g_hash_table_add (ids, GINT_TO_POINTER (g_array_index (loops, Loop, i).id));
  for (guint i = 0; i < loops->len; i++)
    {
      Loop *loop = &g_array_index (loops, Loop, i);
      const PfoMaqaoPlace *place = pfo_maqao_outline_find_loop (filler->tables->outline, module, loop->id);
      const char *level = pfo_maqao_csv_text (csv, loop->row, "level");

      loop->place = place != NULL ? *place : (PfoMaqaoPlace){ -1 };
      if (loop->place.source.file == NULL)
        loop->place.source =
            pfo_maqao_sheet_parse_ranges (filler->sheet, pfo_maqao_csv_text (csv, loop->row, "source_info"), NULL);
      loop->guessed = place == NULL && !g_str_equal (level, "Single") && !g_str_equal (level, "Outermost");
      if (loop->place.parent >= 0 && g_hash_table_add (ids, GINT_TO_POINTER (loop->place.parent)))
        g_array_append_vals (loops, &(Loop){ loop->place.parent, PFO_NONE }, 1);
    }
  for (guint i = 0; i < loops->len; i++)
    if (g_array_index (loops, Loop, i).guessed)
      g_array_index (loops, Loop, i).place.parent = guess_parent (filler, loops, &g_array_index (loops, Loop, i));
}

static void
add_loops (Filler *filler, GArray *loops, guint function)
{
  PfoMaqaoSheet *sheet = filler->sheet;
  g_autoptr (GHashTable) children = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_queue_free);

  locate_loops (filler, loops, pfo_maqao_row (sheet, function)->module);
  for (guint i = 0; i < loops->len; i++)
    {
      Loop *loop = &g_array_index (loops, Loop, i);
      GQueue *siblings = g_hash_table_lookup (children, GINT_TO_POINTER (loop->place.parent));

      if (siblings == NULL)
        g_hash_table_insert (children, GINT_TO_POINTER (loop->place.parent), siblings = g_queue_new ());
      g_queue_push_tail (siblings, loop);
    }
  for (guint holder = function; holder != PFO_NONE;)
    {
      GQueue *siblings =
          g_hash_table_lookup (children, GINT_TO_POINTER (holder == function ? -1 : pfo_maqao_row (sheet, holder)->id));
      const Loop *loop = siblings != NULL ? g_queue_pop_head (siblings) : NULL;

      if (loop == NULL)
        {
          holder = pfo_maqao_row (sheet, holder)->parent;
          continue;
        }

      PfoMaqaoRow *row = add_row (filler, filler->tables->loops, loop->row);

      row->is_loop = TRUE;
      row->id = loop->id;
      row->parent = holder;
      row->guessed = loop->guessed;
      row->module = pfo_maqao_row (sheet, function)->module;
      row->source = full_range (filler, loop->place.source);
      pfo_maqao_row (sheet, holder)->fold = PFO_MAQAO_OPEN;
      holder = sheet->rows->len - 1;
    }
}

static void
add_function (Filler *filler, guint index)
{
  PfoMaqaoSheet *sheet = filler->sheet;
  const PfoMaqaoCsv *csv = filler->tables->functions;
  PfoMaqaoRow *row = add_row (filler, csv, index);
  PfoMaqaoRange source = pfo_maqao_sheet_parse_ranges (sheet, pfo_maqao_csv_text (csv, index, "source_info"), NULL);
  g_autofree char *key = filler->tables->loops != NULL ? function_key (filler, csv, index) : g_strdup ("");
  GArray *loops = g_hash_table_lookup (filler->loops, key);

  row->id = pfo_maqao_csv_id (csv, index, "function_id");
  row->name = pfo_maqao_sheet_keep (sheet, pfo_maqao_csv_text (csv, index, "function_name"));
  row->module = pfo_maqao_sheet_keep (sheet, get_module (sheet, csv, index));
  row->source = full_range (filler, source);
  row->options = pfo_maqao_sheet_keep (
      sheet, pfo_maqao_outline_find_options (filler->tables->outline, row->module, row->name, source.file));
  if (loops != NULL)
    add_loops (filler, loops, sheet->rows->len - 1);
  g_hash_table_remove (filler->loops, key);
}

void
pfo_maqao_lprof_fill (PfoMaqaoSheet *sheet, const PfoMaqaoTables *tables, PfoReading *reading)
{
  g_autoptr (GPtrArray) headings = g_ptr_array_new ();
  g_autoptr (GHashTable) loops =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_array_unref);
  Filler filler = { sheet, tables, headings, loops };
  guint n_damaged = 0;

  sheet->threshold = 0;
  sheet->loops_are_inclusive = pfo_maqao_csv_has (tables->functions, "inc_time_p");
  sheet->seconds_are_means = !sheet->loops_are_inclusive && !pfo_maqao_csv_has (tables->functions, "cats");
  add_columns (&filler, tables->functions);
  add_columns (&filler, tables->loops);
  group_loops (&filler, reading->job);
  for (guint row = 0; row < tables->functions->rows->len && pfo_job_check (reading->job, NULL); row++)
    {
      n_damaged += !(pfo_maqao_lprof_cost (tables->functions, row, "time_p") >= 0);
      add_function (&filler, row);
    }
  pfo_skipped_warn (&tables->functions->skipped, reading);
  pfo_warn_of_damage (reading->report, n_damaged);
}

#include "import/maqao/pfo-maqao-groups.h"

#include "import/maqao/pfo-maqao-headings.h"
#include "import/pfo-cells.h"
#include "import/pfo-scan.h"

#include <string.h>

#define BLOCK_HEADING "ASM Fct ID"

/* The figures that both tables print. Coverage alone would tie for a third of the entries. */
static const PfoRole joined_roles[] = { PFO_ROLE_SHARE, PFO_ROLE_SECONDS, PFO_ROLE_MAX_THREAD_SECONDS, PFO_ROLE_THREADS,
                                        PFO_ROLE_DEVIATION_SECONDS };
#define N_JOINED G_N_ELEMENTS (joined_roles)

/* One run's columns in a group. Blocks are independent lists: cells on one line are unrelated. */
typedef struct
{
  guint start;
  guint cells[N_JOINED]; /* or PFO_NONE */
  const char *run;
  PfoMaqaoRange source;
} Block;

typedef struct
{
  const char *run;
  double figures[N_JOINED];
  PfoMaqaoRange source;
} Entry;

struct PfoMaqaoGroups
{
  PfoMaqaoSheet *sheet;
  PfoMaqaoRange title; /* of the current group */
  GArray *blocks;
  GArray *entries;
};

PfoMaqaoGroups *
pfo_maqao_groups_new (PfoMaqaoSheet *sheet)
{
  PfoMaqaoGroups *groups = g_new0 (PfoMaqaoGroups, 1);

  groups->sheet = sheet;
  groups->blocks = g_array_new (FALSE, FALSE, sizeof (Block));
  groups->entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  return groups;
}

void
pfo_maqao_groups_free (PfoMaqaoGroups *groups)
{
  g_array_unref (groups->blocks);
  g_array_unref (groups->entries);
  g_free (groups);
}

gboolean
pfo_maqao_groups_is_empty (const PfoMaqaoGroups *groups)
{
  return groups->entries->len == 0;
}

static void
read_headings (PfoMaqaoGroups *groups, const GPtrArray *cells)
{
  g_array_set_size (groups->blocks, 0);
  for (guint i = 0; i < MIN (cells->len, PFO_LIMIT_RUNS); i++)
    {
      if (g_str_equal (cells->pdata[i], BLOCK_HEADING))
        {
          Block block = { .start = i, .source = groups->title };

          memset (block.cells, 0xff, sizeof block.cells);
          g_array_append_val (groups->blocks, block);
          continue;
        }

      PfoRole role = pfo_maqao_describe_heading (groups->sheet, cells->pdata[i], 0).role;

      for (guint k = 0; k < N_JOINED; k++)
        if (role == joined_roles[k])
          g_array_index (groups->blocks, Block, groups->blocks->len - 1).cells[k] = i;
    }
}

static void
read_block (PfoMaqaoGroups *groups, Block *block, const GPtrArray *cells)
{
  const char *first = pfo_cells_get (cells, block->start);
  const char *second = pfo_cells_get (cells, block->start + 1);
  Entry entry = { block->run, .source = block->source };

  if (g_str_has_prefix (first, "Run "))
    block->run = pfo_maqao_sheet_keep (groups->sheet, first + strlen ("Run "));
  else if (*first == '\0' && block->cells[0] != PFO_NONE && groups->title.file != NULL)
    {
      PfoMaqaoRange span = pfo_maqao_sheet_parse_ranges (groups->sheet, second, groups->title.file);

      if (span.file != NULL)
        block->source = (PfoMaqaoRange){ span.file, groups->title.line, MAX (span.last_line, groups->title.line) };
    }
  else if (block->run != NULL && pfo_parse_decimal (first, &entry.figures[0]))
    {
      for (guint k = 0; k < N_JOINED; k++)
        if (!pfo_parse_decimal (pfo_cells_get (cells, block->cells[k]), &entry.figures[k]))
          entry.figures[k] = NAN;
      if (!isnan (entry.figures[0]))
        g_array_append_val (groups->entries, entry);
    }
}

void
pfo_maqao_groups_add_row (PfoMaqaoGroups *groups, const GPtrArray *cells)
{
  const char *first = pfo_cells_get (cells, 0);

  if (g_str_has_prefix (first, "▶") || g_str_has_prefix (first, "▼"))
    {
      /* ▶sort.f90: 49 - 0.37 % */
      groups->title = pfo_maqao_sheet_parse_ranges (groups->sheet, first + strlen ("▶"), NULL);
      if (groups->title.line == 0)
        groups->title = (PfoMaqaoRange){ 0 };
      g_array_set_size (groups->blocks, 0);
    }
  else if (g_str_equal (first, BLOCK_HEADING))
    read_headings (groups, cells);
  else
    for (guint i = 0; i < groups->blocks->len && g_array_index (groups->blocks, Block, i).start < cells->len; i++)
      read_block (groups, &g_array_index (groups->blocks, Block, i), cells);
}

static char *
make_key (const double *figures, const guint *columns)
{
  GString *key = g_string_new (NULL);

  for (guint k = 0; k < N_JOINED; k++)
    if (columns[k] != PFO_NONE)
      g_string_append_printf (key, "%a ", figures[k] + 0.0);
  return g_string_free (key, FALSE);
}

/* The run's figures to the row that has them, or to NULL where several do. */
static GHashTable *
index_rows (const PfoMaqaoSheet *sheet, const guint *columns)
{
  GHashTable *rows = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < sheet->rows->len; i++)
    {
      PfoMaqaoRow *row = pfo_maqao_row (sheet, i);
      double figures[N_JOINED];

      for (guint k = 0; k < N_JOINED; k++)
        figures[k] = pfo_maqao_row_number (row, columns[k]);
      if (isnan (figures[0]))
        continue;

      char *key = make_key (figures, columns);

      g_hash_table_insert (rows, key, g_hash_table_contains (rows, key) ? NULL : row);
    }
  return rows;
}

static guint
join_run (PfoMaqaoGroups *groups, guint run)
{
  const PfoMaqaoSheet *sheet = groups->sheet;
  guint columns[N_JOINED];
  guint n_missing = 0;

  for (guint k = 0; k < N_JOINED; k++)
    columns[k] = pfo_maqao_sheet_find_column (sheet, joined_roles[k], run);

  g_autoptr (GHashTable) rows = index_rows (sheet, columns);

  for (guint i = 0; i < groups->entries->len; i++)
    {
      const Entry *entry = &g_array_index (groups->entries, Entry, i);

      if (g_strcmp0 (entry->run, pfo_maqao_run (sheet, run)->name) != 0)
        continue;

      g_autofree char *key = make_key (entry->figures, columns);
      PfoMaqaoRow *row = g_hash_table_lookup (rows, key);

      n_missing += !g_hash_table_contains (rows, key);
      if (row == NULL || entry->source.file == NULL)
        continue;
      if (row->sources == NULL)
        row->sources = g_new0 (PfoMaqaoRange, sheet->runs->len);
      row->sources[run] = entry->source;
    }
  return n_missing;
}

guint
pfo_maqao_groups_join (PfoMaqaoGroups *groups)
{
  guint n_missing = 0;

  for (guint run = 0; run < groups->sheet->runs->len && groups->entries->len > 0; run++)
    n_missing += join_run (groups, run);
  return n_missing;
}

/* A loop's inner loops cost its coverage less its coverage outside them. That is its budget in each run: the rows that
 * follow are its children for as long as they fit. */
#include "import/maqao/pfo-maqao-nest.h"

#define ROUNDING 0.005

typedef struct
{
  guint row;
  guint n_children;
  double budgets[]; /* by run; NAN where the page does not give one */
} OpenLoop;

typedef struct
{
  const PfoMaqaoSheet *sheet;
  guint *shares; /* columns, by run */
  guint *own_shares;
  GPtrArray *open; /* OpenLoop, outermost first */
} Nester;

static void
open_loop (Nester *nester, guint index)
{
  const PfoMaqaoRow *row = pfo_maqao_row (nester->sheet, index);
  guint n_runs = nester->sheet->runs->len;
  OpenLoop *loop = g_malloc0 (sizeof (OpenLoop) + n_runs * sizeof (double));

  loop->row = index;
  for (guint run = 0; run < n_runs; run++)
    loop->budgets[run] =
        pfo_maqao_row_number (row, nester->shares[run]) - pfo_maqao_row_number (row, nester->own_shares[run]);
  g_ptr_array_add (nester->open, loop);
}

static gboolean
holds (const Nester *nester, const OpenLoop *loop, PfoMaqaoRow *row)
{
  const PfoMaqaoRange *range = &pfo_maqao_row (nester->sheet, loop->row)->source;
  double slack = ROUNDING * (loop->n_children + 3);
  gboolean is_spent = TRUE;

  if (loop->n_children == 0)
    return TRUE;
  for (guint run = 0; run < nester->sheet->runs->len; run++)
    {
      if (pfo_maqao_row_number (row, nester->shares[run]) > loop->budgets[run] + slack)
        return FALSE;
      if (loop->budgets[run] > slack)
        is_spent = FALSE;
    }
  if (!is_spent)
    return TRUE;

  /* The figures cannot decide, and source ranges only hint: inlined code lies elsewhere. */
  row->guessed = TRUE;
  return range->file == NULL || row->source.file == NULL || pfo_maqao_range_contains (range, &row->source);
}

static void
place_loop (Nester *nester, PfoMaqaoRow *row)
{
  while (nester->open->len > 0)
    {
      OpenLoop *top = nester->open->pdata[nester->open->len - 1];

      if (holds (nester, top, row))
        {
          row->parent = top->row;
          top->n_children++;
          for (guint run = 0; run < nester->sheet->runs->len; run++)
            top->budgets[run] -= pfo_maqao_row_number (row, nester->shares[run]);
          return;
        }
      g_ptr_array_set_size (nester->open, (int) nester->open->len - 1);
    }
}

void
pfo_maqao_recover_nests (PfoMaqaoSheet *sheet)
{
  g_autofree guint *shares = g_new (guint, sheet->runs->len);
  g_autofree guint *own_shares = g_new (guint, sheet->runs->len);
  g_autoptr (GPtrArray) open = g_ptr_array_new_with_free_func (g_free);
  Nester nester = { sheet, shares, own_shares, open };

  for (guint run = 0; run < sheet->runs->len; run++)
    {
      shares[run] = pfo_maqao_sheet_find_column (sheet, PFO_ROLE_SHARE, run);
      own_shares[run] = pfo_maqao_sheet_find_column (sheet, PFO_ROLE_OWN_SHARE, run);
    }
  for (guint i = 0; i < sheet->rows->len; i++)
    {
      PfoMaqaoRow *row = pfo_maqao_row (sheet, i);

      if (!row->is_loop)
        {
          g_ptr_array_set_size (open, 0);
          continue;
        }
      /* It might belong to a loop that a guess has closed. */
      row->guessed = open->len == 0 && pfo_maqao_row (sheet, i - 1)->guessed;
      place_loop (&nester, row);
      /* One level more than the builder accepts is enough to be refused. */
      if (row->fold == PFO_MAQAO_OPEN && open->len <= PFO_LIMIT_NESTING)
        open_loop (&nester, i);
    }
}

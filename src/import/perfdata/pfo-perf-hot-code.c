#include "import/perfdata/pfo-perf-hot-code.h"

#include "base/pfo-parallel.h"
#include "binary/advice/pfo-dead-ends.h"
#include "binary/pfo-code-hash.h"

#include <glib/gi18n.h>

/* Percents of a run, without and with callees. Every function whose loops are wanted is above the first. */
#define HASHED_SHARE 0.05
#define HASHED_TOTAL_SHARE 1

#define MAX_FUNCTION_BYTES (1 << 20)

typedef struct
{
  PfoPerfHotFunction hot;
  gboolean wants_loops;
  PfoCodeHash hash;
  PfoDisassembly *code; /* with `nest`; NULL unless its loops are wanted */
  PfoLoopNest *nest;
} Piece;

typedef struct
{
  PfoRun *run;
  PfoPerfLoops *loops;
  const GArray *functions;
  const PfoJob *job;
  GError **error;
  guint n_begun, n_ended;
  Piece pieces[PFO_PIPELINE_SLOTS];
} Pass;

gboolean
pfo_perf_is_hot (const PfoRun *base, PfoId function)
{
  for (guint i = 0; i < base->profiles->len; i++)
    {
      const PfoColumns *costs = &((const PfoProfile *) base->profiles->pdata[i])->functions;

      if (pfo_columns_get (costs, PFO_ROLE_SHARE, function) >= HASHED_SHARE
          || pfo_columns_get (costs, PFO_ROLE_TOTAL_SHARE, function) >= HASHED_TOTAL_SHARE)
        return TRUE;
    }
  return FALSE;
}

static void
clear_piece (Piece *piece)
{
  g_clear_pointer (&piece->nest, pfo_loop_nest_free);
  g_clear_pointer (&piece->code, pfo_disassembly_free);
}

static gboolean
begin_piece (guint slot, gpointer data)
{
  Pass *pass = data;
  PfoPerfHotFunction hot;

  if (pass->n_begun == pass->functions->len)
    return FALSE;
  hot = g_array_index (pass->functions, PfoPerfHotFunction, pass->n_begun++);
  pass->pieces[slot] = (Piece){ hot, pfo_perf_loops_wants (pass->loops, hot.function),
                                pfo_code_hash_recall (hot.module->binary, hot.symbol) };
  return TRUE;
}

/* Only reads the binary, which needs no lock. */
static void
read_code (guint slot, guint worker, gpointer data)
{
  Piece *piece = &((Pass *) data)->pieces[slot];
  const PfoPerfModule *module = piece->hot.module;
  const PfoAddressSymbol *symbol = piece->hot.symbol;
  guint64 size = symbol->end - symbol->start;
  const guint8 *bytes = size <= MAX_FUNCTION_BYTES ? pfo_binary_get_code (module->binary, symbol->start, size) : NULL;
  g_autoptr (PfoDisassembly) code = NULL;

  if (bytes != NULL && (piece->wants_loops || piece->hash.length == 0))
    code = pfo_disassemble (pfo_binary_get_machine (module->binary), bytes, size, symbol->start,
                            piece->wants_loops ? module->symbols : NULL);
  if (code != NULL && piece->hash.length == 0)
    piece->hash = pfo_code_hash (module->binary, module->symbols, symbol, code);
  if (code == NULL || !piece->wants_loops)
    return;
  pfo_mark_dead_ends (code, module->binary, module->symbols);
  piece->nest = pfo_loop_nest_new (code);
  piece->code = g_steal_pointer (&code);
}

static gboolean
end_piece (guint slot, gpointer data)
{
  Pass *pass = data;
  Piece *piece = &pass->pieces[slot];

  if (!pfo_job_report (pass->job, (double) pass->n_ended / pass->functions->len, _ ("Finding loops"), pass->error))
    return FALSE;
  if (piece->hash.length > 0)
    {
      pfo_code_hash_keep (piece->hot.module->binary, piece->hot.symbol, piece->hash);
      pfo_run_function (pass->run, piece->hot.function)->code_hash = piece->hash.hash;
      pfo_run_function (pass->run, piece->hot.function)->code_length = piece->hash.length;
    }
  if (piece->code != NULL)
    pfo_perf_loops_add_function (pass->loops, piece->hot.function, piece->hot.module, piece->code, piece->nest);
  clear_piece (piece);
  pass->n_ended++;
  return TRUE;
}

static int
compare_longest_first (gconstpointer a, gconstpointer b)
{
  const PfoAddressSymbol *x = ((const PfoPerfHotFunction *) a)->symbol, *y = ((const PfoPerfHotFunction *) b)->symbol;

  return (x->end - x->start < y->end - y->start) - (x->end - x->start > y->end - y->start);
}

gboolean
pfo_perf_hot_code_add (PfoRun *run, PfoPerfLoops *loops, GArray *functions, const PfoJob *job, GError **error)
{
  Pass pass = { run, loops, functions, job, error };

  /* A long function at the end would keep the other threads waiting. */
  g_array_sort (functions, compare_longest_first);
  pfo_pipeline_run (&(PfoPipeline){ begin_piece, read_code, end_piece, .is_uneven = TRUE }, &pass);
  for (guint i = 0; i < PFO_PIPELINE_SLOTS; i++)
    clear_piece (&pass.pieces[i]);
  return pass.n_ended == functions->len;
}

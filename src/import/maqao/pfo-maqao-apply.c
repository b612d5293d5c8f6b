/* From what ONE View says of a loop to rows of advice. Its summary lists issues for ten loops at most, and older
 * versions have none, so CQA's figures give the rest. The listing tells on which lines they stand. */
#include "import/maqao/pfo-maqao-analysis.h"

#include "import/advice/pfo-loop-issues.h"
#include "import/maqao/pfo-maqao-listing.h"
#include "import/pfo-scan.h"
#include "source/pfo-run-sources.h"

#include <string.h>

#define LEAST_SCALAR_GAIN 1.2
#define LEAST_NARROW_GAIN 1.5
#define MANY_PATHS 4
#define MAX_LINES 12

typedef struct
{
  PfoRun *run;
  PfoId id;
  const PfoMaqaoLoop *told;
  const PfoLoopBody *body; /* or NULL */
  guint32 kinds;           /* a bit for each that it has, or is not to get */
  gboolean sets_errno;
} Loop;

G_STATIC_ASSERT (PFO_N_ADVICE_KINDS <= 32);

static const char *
base_name (const char *path)
{
  return path == NULL ? "" : strrchr (path, '/') != NULL ? strrchr (path, '/') + 1 : path;
}

static gboolean
has_row (const Loop *loop, guint first, const PfoAdvice *row)
{
  for (guint i = first; i < loop->run->advice->len; i++)
    if (pfo_run_advice (loop->run, i)->line == row->line && pfo_run_advice (loop->run, i)->subject == row->subject)
      return TRUE;
  return loop->run->advice->len - first >= MAX_LINES;
}

/* A row for each line; the first has the count. */
static void
add_issue (Loop *loop, PfoAdvice row)
{
  const char *file = pfo_run_loop (loop->run, loop->id)->file;
  const char *subject = row.subject;
  guint first = loop->run->advice->len;

  if ((loop->kinds & 1U << row.kind) != 0)
    return;
  loop->kinds |= 1U << row.kind;
  for (guint s = 0; loop->body != NULL && s < loop->body->steps->len; s++)
    {
      const PfoLoopStep *step = pfo_loop_body_step (loop->body, s);
      const PfoInstruction *instruction = &g_array_index (loop->told->listing, PfoInstruction, step->index);
      gboolean is_here = file != NULL && g_str_equal (base_name (instruction->file), base_name (file));
      g_autofree char *callee = row.kind == PFO_ADVICE_CALL ? pfo_instruction_dup_callee (instruction->text) : NULL;

      row.subject = pfo_run_intern (loop->run, callee, -1);
      row.file = is_here ? file : NULL;
      row.line = is_here ? instruction->line : 0;
      if (!pfo_loop_issue_stands_on (row.kind, step) || has_row (loop, first, &row))
        continue;
      pfo_run_add_advice (loop->run, loop->id, &row);
      row.count = 0;
    }
  if (loop->run->advice->len > first)
    return;
  row.subject = subject;
  row.file = file;
  row.line = pfo_run_loop (loop->run, loop->id)->line;
  pfo_run_add_advice (loop->run, loop->id, &row);
}

static void
add_counted (Loop *loop, PfoAdviceKind kind, double count, double figure)
{
  if (count > 0)
    add_issue (loop, (PfoAdvice){ kind, (guint32) ceil (MIN (count, G_MAXINT)), .figure = figure, .share = NAN,
                                  .saving = NAN });
}

static double
find_stride (const PfoLoopBody *body)
{
  for (guint s = 0; body != NULL && s < body->steps->len; s++)
    if (pfo_loop_body_step (body, s)->stride > 0)
      return (double) pfo_loop_body_step (body, s)->stride;
  return NAN;
}

static guint
count_steps (const PfoLoopBody *body, PfoAdviceKind kind)
{
  guint count = 0;

  for (guint s = 0; body != NULL && s < body->steps->len; s++)
    count += pfo_loop_issue_stands_on (kind, pfo_loop_body_step (body, s));
  return count;
}

/* CQA calls an access strided or indirect wherever it loses track of a register, as in most unrolled loops. And an
 * outer loop's steps are long by nature. */
static gboolean
is_confirmed (const PfoLoopBody *body, PfoAdviceKind kind)
{
  return body == NULL || (body->is_innermost && (body->path->len == 0 || count_steps (body, kind) > 0));
}

static void
add_from_figures (Loop *loop)
{
  const double *figures = loop->told->figures;
  const PfoLoopBody *body = loop->body;
  gboolean sums = body != NULL && body->chain == PFO_CHAIN_REDUCTION;

  add_counted (loop, PFO_ADVICE_CALL, fmax (figures[PFO_CQA_CALLS], count_steps (body, PFO_ADVICE_CALL)), NAN);
  add_counted (loop, PFO_ADVICE_DIVISION,
               body != NULL ? count_steps (body, PFO_ADVICE_DIVISION)
                            : figures[PFO_CQA_DIVISIONS] + figures[PFO_CQA_ROOTS],
               NAN);
  add_counted (loop, PFO_ADVICE_PRECISION, count_steps (body, PFO_ADVICE_PRECISION), NAN);
  if (is_confirmed (body, PFO_ADVICE_STRIDE))
    add_counted (loop, PFO_ADVICE_STRIDE, figures[PFO_CQA_STRIDED] + figures[PFO_CQA_UNKNOWN_STRIDES],
                 find_stride (body));
  if (is_confirmed (body, PFO_ADVICE_INDIRECT))
    add_counted (loop, PFO_ADVICE_INDIRECT, figures[PFO_CQA_INDIRECT], NAN);
  add_counted (loop, PFO_ADVICE_BRANCHES, figures[PFO_CQA_PATHS] >= MANY_PATHS, figures[PFO_CQA_PATHS]);
  /* Beside a call, a chain is not what the loop waits for. */
  if ((loop->sets_errno || (loop->kinds & 1U << PFO_ADVICE_CALL) == 0) && figures[PFO_CQA_CHAIN_CYCLES] > 2
      && figures[PFO_CQA_CHAIN_CYCLES] >= figures[PFO_CQA_CYCLES])
    add_counted (loop,
                 !sums                             ? PFO_ADVICE_RECURRENCE
                 : body->n_vector > body->n_scalar ? PFO_ADVICE_ACCUMULATOR
                                                   : PFO_ADVICE_REDUCTION,
                 1, figures[PFO_CQA_CHAIN_CYCLES]);
}

/* Beside a square root, a call of sqrt only sets errno for a negative argument. */
static gboolean
only_sets_errno (const Loop *loop)
{
  for (guint s = 0; loop->body != NULL && s < loop->body->steps->len; s++)
    {
      const PfoLoopStep *step = pfo_loop_body_step (loop->body, s);
      g_autofree char *callee =
          pfo_instruction_dup_callee (g_array_index (loop->told->listing, PfoInstruction, step->index).text);

      if (step->effect.op == PFO_OP_CALL && (callee == NULL || !pfo_mnemonic_is (callee, "sqrt sqrtf")))
        return FALSE;
    }
  return count_steps (loop->body, PFO_ADVICE_CALL) > 0 && count_steps (loop->body, PFO_ADVICE_DIVISION) > 0;
}

/* CQA promises 16 times as much even of a loop that only calls a function, so such a loop gets no ceiling. */
static void
add_vector_use (Loop *loop, const PfoColumns *columns)
{
  double share = pfo_columns_get (columns, PFO_ROLE_VECTOR_SHARE, loop->id);
  double gain = pfo_columns_get (columns, PFO_ROLE_VECTOR_GAIN, loop->id);
  PfoAdvice row = PFO_ADVICE_INIT (share > 50 ? PFO_ADVICE_NARROW : PFO_ADVICE_SCALAR);

  row.saving = 100 * (1 - 1 / gain);
  row.subject = loop->sets_errno ? "sqrt" : NULL;
  if (!isnan (share) && gain >= (share > 50 ? LEAST_NARROW_GAIN : LEAST_SCALAR_GAIN)
      && (loop->sets_errno || (loop->kinds & 1U << PFO_ADVICE_CALL) == 0))
    add_issue (loop, row);
}

static void
set_figures (const Loop *loop, PfoColumns *columns)
{
  const double *figures = loop->told->figures;
  double gain =
      figures[PFO_CQA_GAIN] > 0 ? figures[PFO_CQA_GAIN] : figures[PFO_CQA_CYCLES] / figures[PFO_CQA_VECTOR_CYCLES];
  PfoLoop *iteration = pfo_run_loop (loop->run, loop->id);
  double operations = figures[PFO_CQA_FUSED]; /* which count twice */

  pfo_columns_set (columns, PFO_ROLE_VECTOR_SHARE, loop->id, figures[PFO_CQA_VECTOR_SHARE]);
  pfo_columns_set (columns, PFO_ROLE_VECTOR_GAIN, loop->id, gain < G_MAXINT ? gain : (double) NAN);
  if (loop->body != NULL && loop->body->vector_bits > 0)
    pfo_columns_set (columns, PFO_ROLE_VECTOR_WIDTH, loop->id, loop->body->vector_bits);

  for (PfoCqaFigure figure = PFO_CQA_ADDITIONS; figure < PFO_N_CQA_FIGURES; figure++)
    operations += figures[figure];
  if (isnan (figures[PFO_CQA_INSTRUCTIONS] + operations + figures[PFO_CQA_BYTES_LOADED]
             + figures[PFO_CQA_BYTES_STORED]))
    return;
  iteration->instructions = (guint32) round (figures[PFO_CQA_INSTRUCTIONS]);
  iteration->operations = operations;
  iteration->bytes_loaded = figures[PFO_CQA_BYTES_LOADED];
  iteration->bytes_stored = figures[PFO_CQA_BYTES_STORED];
}

static void
apply_loop (const PfoMaqaoLoop *told, PfoId id, PfoMaqaoDetails *details)
{
  g_autoptr (PfoLoopBody) body = pfo_maqao_listing_inspect (told->listing);
  Loop loop = { details->run, id, told, body };

  if ((loop.sets_errno = only_sets_errno (&loop)))
    loop.kinds = 1U << PFO_ADVICE_CALL;
  set_figures (&loop, &details->profile->loops);
  for (guint i = 0; i < told->advice->len; i++)
    if (pfo_advice_is_issue (g_array_index (told->advice, PfoAdvice, i).kind))
      add_issue (&loop, g_array_index (told->advice, PfoAdvice, i));
    else
      pfo_run_add_advice (loop.run, id, &g_array_index (told->advice, PfoAdvice, i));
  add_from_figures (&loop);
  add_vector_use (&loop, &details->profile->loops);
}

static void
complete_path (PfoRun *run, GHashTable *paths, const char **file)
{
  const char *path = *file != NULL ? g_hash_table_lookup (paths, *file) : NULL;

  if (path != NULL)
    *file = pfo_run_intern (run, path, -1);
}

/* Tables name a file by its last name, and excerpts by its path. */
static void
apply_sources (const PfoMaqaoAnalysis *analysis, PfoRun *run)
{
  g_autoptr (GHashTable) paths = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < analysis->excerpts->len; i++)
    {
      const PfoMaqaoExcerpt *excerpt = &g_array_index (analysis->excerpts, PfoMaqaoExcerpt, i);
      gpointer known;
      gboolean clashes = g_hash_table_lookup_extended (paths, base_name (excerpt->file), NULL, &known)
                         && g_strcmp0 (known, excerpt->file) != 0;

      g_hash_table_insert (paths, (gpointer) base_name (excerpt->file), clashes ? NULL : (gpointer) excerpt->file);
      if (excerpt->n_lines > 0)
        pfo_run_keep_source (run, excerpt->file, excerpt->first_line, excerpt->text->str);
    }
  for (PfoId id = 0; id < run->functions->len; id++)
    complete_path (run, paths, &pfo_run_function (run, id)->file);
  for (PfoId id = 0; id < run->loops->len; id++)
    complete_path (run, paths, &pfo_run_loop (run, id)->file);
}

/* The Summary page gives these only in the sentences of its checks: `… in analyzed loops (96.56%)`. */
static void
take_figure_of_check (PfoRun *run, const PfoAdvice *check)
{
  const char *open = strrchr (check->text, '(');
  const char *digits = open != NULL ? open + 1 : "";
  PfoMetricKind kind = g_str_equal (check->subject, "lvl1_loops_coverage")             ? PFO_METRIC_LOOPS_TIME
                       : g_str_equal (check->subject, "lvl1_innermost_loops_coverage") ? PFO_METRIC_INNERMOST_TIME
                       : g_str_equal (check->subject, "lvl1_affinity_stability")       ? PFO_METRIC_AFFINITY
                                                                                       : PFO_N_METRICS;
  double figure;

  if (kind < PFO_N_METRICS && isnan (pfo_run_get_metric (run, kind)) && pfo_scan_decimal (&digits, &figure)
      && figure >= 0 && figure <= 100)
    pfo_run_set_metric (run, kind, figure);
}

void
pfo_maqao_analysis_apply (PfoMaqaoAnalysis *analysis, PfoMaqaoDetails *details)
{
  PfoRun *run = details->run;

  for (guint i = 0; i < analysis->checks->len; i++)
    {
      pfo_run_add_advice (run, PFO_NONE, &g_array_index (analysis->checks, PfoAdvice, i));
      take_figure_of_check (run, &g_array_index (analysis->checks, PfoAdvice, i));
    }
  apply_sources (analysis, run);
  for (guint i = 0; i < analysis->loops->len && pfo_job_check (details->job, NULL); i++)
    {
      const PfoMaqaoLoop *told = analysis->loops->pdata[i];
      PfoId id = pfo_maqao_details_find_loop (details, told->module, told->id);

      if (id == PFO_NONE || pfo_run_loop (run, id)->n_advice > 0)
        continue;
      apply_loop (told, id, details);
      pfo_maqao_details_add_listing (details, pfo_run_loop (run, id)->function, told->listing);
    }
  pfo_maqao_details_settle_listings (details);
}

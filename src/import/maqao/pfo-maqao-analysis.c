#include "import/maqao/pfo-maqao-analysis.h"

#include "import/pfo-scan.h"

#include <string.h>

#define MAX_ADVICE 64 /* for one loop, and checks for one run */

/* In CQA's files; then as the pages and expert_loops.csv have them. */
static const char *const headings[][3] = {
  [PFO_CQA_VECTOR_SHARE] = { "packed ratio all", "Vectorization Ratio (%)", "Vectorization ratio all" },
  [PFO_CQA_GAIN] = { "", "Speedup If Fully Vectorized", "CQA speedup if fully vectorized" },
  [PFO_CQA_CYCLES] = { "cycles L1", "CQA cycles" },
  [PFO_CQA_VECTOR_CYCLES] = { "cycles L1 if fully vectorized", "CQA cycles if fully vectorized" },
  [PFO_CQA_CHAIN_CYCLES] = { "RecMII", "Inter-iter dependencies cycles" },
  [PFO_CQA_PATHS] = { "nb paths", "Number of paths" },
  [PFO_CQA_CALLS] = { "CALL count" },
  [PFO_CQA_STRIDED] = { "stride_n", "Stride n" },
  [PFO_CQA_UNKNOWN_STRIDES] = { "stride_unknown", "Stride Unknown" },
  [PFO_CQA_INDIRECT] = { "stride_indirect", "Stride Indirect" },
  [PFO_CQA_INSTRUCTIONS] = { "nb instructions", "Nb insns" },
  [PFO_CQA_BYTES_LOADED] = { "bytes loaded" },
  [PFO_CQA_BYTES_STORED] = { "bytes stored" },
  [PFO_CQA_ADDITIONS] = { "Nb_FLOP_add_sub", "Nb FLOP add-sub" },
  [PFO_CQA_PRODUCTS] = { "Nb_FLOP_mul", "Nb FLOP mul" },
  [PFO_CQA_FUSED] = { "Nb_FLOP_fma", "Nb FLOP fma" },
  [PFO_CQA_DIVISIONS] = { "Nb_FLOP_div", "Nb FLOP div" },
  [PFO_CQA_ROOTS] = { "Nb_FLOP_sqrt", "Nb FLOP sqrt" },
  [PFO_CQA_RECIPROCALS] = { "Nb_FLOP_rcp", "Nb FLOP rcp" },
  [PFO_CQA_RECIPROCAL_ROOTS] = { "Nb_FLOP_rsqrt", "Nb FLOP rsqrt" },
};

/* Pages have an issue's sentence, but not its code. */
static const struct
{
  const char *words;
  PfoAdviceKind kind;
} issue_words[] = {
  { "expensive FP", PFO_ADVICE_DIVISION },  { "using FMA", PFO_ADVICE_UNFUSED },
  { "scalar integer", PFO_ADVICE_INTEGER }, { "Peel/tail", PFO_ADVICE_REMAINDER },
  { "of calls", PFO_ADVICE_CALL },          { " paths", PFO_ADVICE_BRANCHES },
  { "Non innermost", PFO_ADVICE_OUTER },    { "stride", PFO_ADVICE_STRIDE },
  { "indirect", PFO_ADVICE_INDIRECT },      { "unaligned", PFO_ADVICE_UNALIGNED },
  { "single port", PFO_ADVICE_SHUFFLE },    { "the stack", PFO_ADVICE_SPILL },
};

static const char *const check_words[][2] = {
  { "Application profile is", "lvl0_profiled_time" },
  { "ptimization level", "lvl0_optimization_level" },
  { "compiled with -g", "lvl0_utilitary_options" },
  { "compilation information", "lvl0_utilitary_options" },
  { "target processor", "lvl0_architecture_options" },
  { "rchitecture specific", "lvl0_architecture_options" },
  { "\"Others\"", "lvl0_profiled_modules" },
  { "Cumulative Outermost", "lvl1_is_more_innermost_than_other" },
  { "analyzed innermost loops", "lvl1_innermost_loops_coverage" },
  { "analyzed loops", "lvl1_loops_coverage" },
  { "CPU activity", "lvl1_activity_ratio" },
  { "Threads activity", "lvl1_active_threads" },
  { "Affinity", "lvl1_affinity_stability" },
  { "Loop profile is", "lvl1_is_flat_profile" },
  { "BLAS1", "lvl1_blas1" },
  { "BLAS2", "lvl1_blas2" },
  { "Libm", "lvl1_libm_usage" },
};

static void
loop_free (gpointer data)
{
  PfoMaqaoLoop *loop = data;

  g_array_unref (loop->advice);
  g_array_unref (loop->listing);
  g_clear_pointer (&loop->cells, g_ptr_array_unref);
  g_free (loop);
}

static void
excerpt_clear (gpointer excerpt)
{
  g_string_free (((PfoMaqaoExcerpt *) excerpt)->text, TRUE);
}

PfoMaqaoAnalysis *
pfo_maqao_analysis_new (void)
{
  PfoMaqaoAnalysis *analysis = g_new (PfoMaqaoAnalysis, 1);

  *analysis = (PfoMaqaoAnalysis){
    .store = pfo_maqao_sheet_new (),
    .loops = g_ptr_array_new_with_free_func (loop_free),
    .by_key = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
    .checks = g_array_new (FALSE, FALSE, sizeof (PfoAdvice)),
    .excerpts = g_array_new (FALSE, FALSE, sizeof (PfoMaqaoExcerpt)),
    .headings = g_ptr_array_new (),
    .globals = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref),
    .run_names = g_ptr_array_new (),
  };
  g_array_set_clear_func (analysis->excerpts, excerpt_clear);
  return analysis;
}

void
pfo_maqao_analysis_free (PfoMaqaoAnalysis *analysis)
{
  g_ptr_array_unref (analysis->loops);
  g_hash_table_unref (analysis->by_key);
  g_array_unref (analysis->checks);
  g_array_unref (analysis->excerpts);
  g_ptr_array_unref (analysis->headings);
  g_ptr_array_unref (analysis->globals);
  g_ptr_array_unref (analysis->run_names);
  pfo_maqao_sheet_free (analysis->store);
  g_free (analysis);
}

gboolean
pfo_maqao_analysis_is_empty (const PfoMaqaoAnalysis *analysis)
{
  return analysis->loops->len == 0 && analysis->checks->len == 0 && analysis->globals->len == 0;
}

PfoMaqaoLoop *
pfo_maqao_analysis_ensure_loop (PfoMaqaoAnalysis *analysis, const char *module, gint64 id)
{
  g_autofree char *key = g_strdup_printf ("%s\t%" G_GINT64_FORMAT, module, id);
  PfoMaqaoLoop *loop = g_hash_table_lookup (analysis->by_key, key);

  if (loop != NULL)
    return loop;
  loop = g_new (PfoMaqaoLoop, 1);
  *loop = (PfoMaqaoLoop){ pfo_maqao_analysis_keep (analysis, module), id,
                          .advice = g_array_new (FALSE, FALSE, sizeof (PfoAdvice)),
                          .listing = g_array_new (FALSE, FALSE, sizeof (PfoInstruction)), .coverage = NAN };
  for (PfoCqaFigure figure = 0; figure < PFO_N_CQA_FIGURES; figure++)
    loop->figures[figure] = NAN;
  g_ptr_array_add (analysis->loops, loop);
  g_hash_table_insert (analysis->by_key, g_steal_pointer (&key), loop);
  return loop;
}

void
pfo_maqao_loop_set_figure (PfoMaqaoLoop *loop, const char *heading, const char *text)
{
  double value;

  /* Of a range, `2.08 - 2.00`, the first is for the fastest divisions. */
  if (*heading == '\0' || !pfo_scan_decimal (&text, &value) || !(value >= 0 && value < G_MAXINT))
    return;
  for (PfoCqaFigure figure = 0; figure < PFO_N_CQA_FIGURES; figure++)
    for (gsize i = 0; i < G_N_ELEMENTS (headings[figure]) && headings[figure][i] != NULL; i++)
      if (isnan (loop->figures[figure]) && g_ascii_strcasecmp (heading, headings[figure][i]) == 0)
        loop->figures[figure] = value;
}

static void
add_once (GArray *all, const PfoAdvice *advice)
{
  for (guint i = 0; i < all->len; i++)
    if (g_array_index (all, PfoAdvice, i).kind == advice->kind
        && g_strcmp0 (g_array_index (all, PfoAdvice, i).subject, advice->subject) == 0)
      return;
  if (all->len < MAX_ADVICE)
    g_array_append_vals (all, advice, 1);
}

/* With its spaces evened out and a full stop; NULL for no text. */
static const char *
keep_sentence (PfoMaqaoAnalysis *analysis, const char *text, gsize length)
{
  g_autoptr (GString) sentence = g_string_new (NULL);

  for (gsize i = 0; i < length && text[i] != '\0'; i++)
    if (text[i] != ' ' || (sentence->len > 0 && sentence->str[sentence->len - 1] != ' '))
      g_string_append_c (sentence, text[i]);
  g_string_truncate (sentence, strlen (g_strstrip (sentence->str)));
  if (sentence->len == 0)
    return NULL;
  if (sentence->str[sentence->len - 1] != '.')
    g_string_append_c (sentence, '.');
  return pfo_maqao_analysis_keep (analysis, sentence->str);
}

void
pfo_maqao_analysis_add_issue (PfoMaqaoAnalysis *analysis, PfoMaqaoLoop *loop, const char *sentence)
{
  const char *text = sentence[0] == '[' && strchr (sentence, ']') != NULL ? strchr (sentence, ']') + 1 : sentence;
  const char *counted = strstr (text, "There are "),
             *end = counted != NULL ? counted : strstr (text, "This issue costs");
  const char *dash = strstr (text, " - ");
  PfoAdvice issue = PFO_ADVICE_INIT (PFO_ADVICE_OTHER);
  guint64 count = 1;

  /* Its advice on alignment goes by the opcode, and fires with no array to align. */
  if (counted != NULL && pfo_scan_literal (&counted, "There are ") && pfo_scan_u64 (&counted, &count) && count == 0)
    return;
  if (end == NULL)
    end = text + strlen (text);
  if (dash == NULL || dash > end)
    dash = end;
  issue.count = MIN (count, G_MAXINT);
  issue.text = keep_sentence (analysis, text, dash - text);
  issue.remedy = dash + strlen (" - ") < end ? keep_sentence (analysis, dash + 3, end - dash - 3) : NULL;
  if (issue.text == NULL)
    return;
  for (gsize i = 0; i < G_N_ELEMENTS (issue_words) && issue.kind == PFO_ADVICE_OTHER; i++)
    if (strstr (issue.text, issue_words[i].words) != NULL)
      issue.kind = issue_words[i].kind;
  add_once (loop->advice, &issue);
}

gboolean
pfo_maqao_is_advice_title (const char *title)
{
  static const char *const titles[] = {
    "Vectorization",
    "Execution units bottlenecks",
    "Unrolling/vectorization cost",
    "Code clean check",
    "FMA",
    "Expensive FP math instructions/calls",
    "Slow data structures access",
    "Conversion instructions",
    "Complex instructions",
    "CALL instructions",
    "Vector unaligned load/store instructions",
    "Special instructions executing on a single port",
    "Unroll opportunity",
    NULL,
  };

  return g_strv_contains (titles, title);
}

void
pfo_maqao_analysis_add_paragraph (PfoMaqaoAnalysis *analysis, PfoMaqaoLoop *loop, const char *title, const char *text,
                                  const char *details, const char *workaround)
{
  g_autofree char *first = g_strstrip (g_strdup (text));
  g_autofree char *whole = g_strconcat (first, "\n", details, NULL);
  PfoAdvice paragraph = PFO_ADVICE_INIT (PFO_ADVICE_REPORTED);

  if (g_str_has_prefix (first, "Found no such"))
    return;
  paragraph.subject = pfo_maqao_analysis_keep (analysis, title);
  paragraph.text = keep_sentence (analysis, whole, G_MAXSIZE);
  paragraph.remedy = workaround != NULL ? keep_sentence (analysis, workaround, G_MAXSIZE) : NULL;
  add_once (loop->advice, &paragraph);
}

PfoAdvice *
pfo_maqao_analysis_add_check (PfoMaqaoAnalysis *analysis, const char *name, double score, double most, const char *text)
{
  PfoAdvice check = PFO_ADVICE_INIT (PFO_ADVICE_CHECK);
  guint n_before = analysis->checks->len;

  for (gsize i = 0; i < G_N_ELEMENTS (check_words) && name == NULL; i++)
    if (strstr (text, check_words[i][0]) != NULL)
      name = check_words[i][1];
  check.subject = pfo_maqao_analysis_keep (analysis, name != NULL ? name : text);
  check.text = pfo_maqao_analysis_keep (analysis, text);
  if (score >= 0 && score <= most && most > 0)
    check.figure = 100 * score / most;
  add_once (analysis->checks, &check);
  return analysis->checks->len > n_before ? &g_array_index (analysis->checks, PfoAdvice, n_before) : NULL;
}

static gboolean
open_excerpt (PfoMaqaoAnalysis *analysis, const char *line)
{
  const char *colon = g_strrstr (line, ": "), *p = colon != NULL ? colon + 2 : "";
  g_autofree char *file = NULL;
  guint64 first, last;

  if (colon == line || !pfo_scan_u64 (&p, &first) || !pfo_scan_literal (&p, " - ") || !pfo_parse_u64 (p, &last))
    return FALSE;
  file = g_strndup (line, colon - line);
  g_array_append_vals (analysis->excerpts,
                       &(PfoMaqaoExcerpt){ pfo_maqao_analysis_keep (analysis, file), .text = g_string_new (NULL) }, 1);
  return TRUE;
}

gboolean
pfo_maqao_analysis_add_source_line (PfoMaqaoAnalysis *analysis, const char *line)
{
  GArray *excerpts = analysis->excerpts;
  const char *text = line;
  PfoMaqaoExcerpt *last;
  guint64 number;

  if (!pfo_scan_u64 (&text, &number) || !pfo_scan_literal (&text, ":"))
    return open_excerpt (analysis, line);
  if (excerpts->len == 0 || number == 0 || number > G_MAXINT / 1024)
    return FALSE;
  last = &g_array_index (excerpts, PfoMaqaoExcerpt, excerpts->len - 1);
  /* It leaves out the lines between a function's pieces. */
  if (last->n_lines > 0 && number != last->first_line + last->n_lines)
    {
      g_array_append_vals (excerpts, &(PfoMaqaoExcerpt){ last->file, .text = g_string_new (NULL) }, 1);
      last = &g_array_index (excerpts, PfoMaqaoExcerpt, excerpts->len - 1);
    }
  if (last->n_lines++ == 0)
    last->first_line = (guint) number;
  g_string_append_c (g_string_append (last->text, text + (*text == ' ')), '\n');
  return TRUE;
}

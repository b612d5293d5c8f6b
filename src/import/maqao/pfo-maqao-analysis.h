/* What ONE View says beyond the table of functions: its checks, and each loop's figures, issues, advice, assembly and
 * source. Pages and a folder's files both fill one, which is then applied to the runs. */
#pragma once

#include "import/maqao/pfo-maqao-details.h"

typedef enum
{
  PFO_CQA_VECTOR_SHARE,
  PFO_CQA_GAIN,
  PFO_CQA_CYCLES,
  PFO_CQA_VECTOR_CYCLES,
  PFO_CQA_CHAIN_CYCLES,
  PFO_CQA_PATHS,
  PFO_CQA_CALLS,
  PFO_CQA_STRIDED,
  PFO_CQA_UNKNOWN_STRIDES,
  PFO_CQA_INDIRECT,
  PFO_CQA_INSTRUCTIONS,
  PFO_CQA_BYTES_LOADED,
  PFO_CQA_BYTES_STORED,
  PFO_CQA_ADDITIONS, /* it and the rest are floating-point operations */
  PFO_CQA_PRODUCTS,
  PFO_CQA_FUSED,
  PFO_CQA_DIVISIONS,
  PFO_CQA_ROOTS,
  PFO_CQA_RECIPROCALS,
  PFO_CQA_RECIPROCAL_ROOTS,
  PFO_N_CQA_FIGURES
} PfoCqaFigure;

typedef struct
{
  const char *module;
  gint64 id;
  double figures[PFO_N_CQA_FIGURES];
  GArray *advice;  /* PfoAdvice: the report's issues and paragraphs */
  GArray *listing; /* PfoInstruction, with those of inner loops */
  gboolean has_read_files;

  /* For a page that comes without the table of functions. */
  const char *function, *level;
  PfoMaqaoRange source;
  GPtrArray *cells; /* under the analysis's `headings`; or NULL */
  double coverage;
} PfoMaqaoLoop;

typedef struct
{
  const char *file;
  guint first_line, n_lines;
  GString *text;
} PfoMaqaoExcerpt;

typedef struct
{
  PfoMaqaoSheet *store; /* only keeps strings, and the application's name */
  GPtrArray *loops;     /* PfoMaqaoLoop */
  GHashTable *by_key;
  GArray *checks;       /* PfoAdvice */
  GArray *excerpts;     /* PfoMaqaoExcerpt */
  GPtrArray *headings;  /* of the table of loops, from its first figure on */
  GPtrArray *globals;   /* the rows of the Global page, each a GPtrArray of its filled cells */
  GPtrArray *run_names; /* that the Global page compares */
} PfoMaqaoAnalysis;

PfoMaqaoAnalysis *pfo_maqao_analysis_new (void);
void pfo_maqao_analysis_free (PfoMaqaoAnalysis *analysis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoMaqaoAnalysis, pfo_maqao_analysis_free)

#define pfo_maqao_analysis_keep(analysis, text) pfo_maqao_sheet_keep ((analysis)->store, (text))

/* Filling. What is told twice counts once. */

PfoMaqaoLoop *pfo_maqao_analysis_ensure_loop (PfoMaqaoAnalysis *analysis, const char *module, gint64 id);
/* Passes over a `heading` that names no figure. */
void pfo_maqao_loop_set_figure (PfoMaqaoLoop *loop, const char *heading, const char *text);
/* `[SA] Presence of calls - Inline them. There are 2 issues (= calls) costing 1 point each.` */
void pfo_maqao_analysis_add_issue (PfoMaqaoAnalysis *analysis, PfoMaqaoLoop *loop, const char *sentence);
/* Whether a paragraph of CQA's with this title holds advice. */
gboolean pfo_maqao_is_advice_title (const char *title);
/* `details` and `workaround` may be NULL. */
void pfo_maqao_analysis_add_paragraph (PfoMaqaoAnalysis *analysis, PfoMaqaoLoop *loop, const char *title,
                                       const char *text, const char *details, const char *workaround);
/* Without a `name`, the text tells which check it is. Returns the check, for its remedy to be set. */
PfoAdvice *pfo_maqao_analysis_add_check (PfoMaqaoAnalysis *analysis, const char *name, double score, double most,
                                         const char *text);
/* Takes the lines of source text in turn: `PATH: FIRST - LAST`, then `NUMBER: text`. FALSE for any other. */
gboolean pfo_maqao_analysis_add_source_line (PfoMaqaoAnalysis *analysis, const char *line);

/* Whether there is anything to apply, or to make a run of. */
gboolean pfo_maqao_analysis_is_empty (const PfoMaqaoAnalysis *analysis);

/* Gives the run the checks, and its loops what is known of them. */
void pfo_maqao_analysis_apply (PfoMaqaoAnalysis *analysis, PfoMaqaoDetails *details);

/* Reads ONE View's other pages (Global, Summary, Loops, Expert Summary and a loop's own) into an analysis, from the
 * lines of cells that HTML and pasted text both give. Several pages may follow each other. */
#pragma once

#include "import/maqao/pfo-maqao-analysis.h"
#include "import/maqao/pfo-maqao-page.h"

typedef struct PfoMaqaoProse PfoMaqaoProse;

PfoMaqaoProse *pfo_maqao_prose_new (PfoMaqaoAnalysis *analysis);
/* A line of a paste, whose tabs may have become spaces. */
void pfo_maqao_prose_add_text (PfoMaqaoProse *prose, const char *line);
/* Completes the analysis, and frees `prose`. */
void pfo_maqao_prose_finish (PfoMaqaoProse *prose);

/* All three steps for a page in HTML, and for one that a folder may lack. */
gboolean pfo_maqao_prose_read (PfoMaqaoAnalysis *analysis, GBytes *html, const PfoJob *job, GError **error);
void pfo_maqao_prose_read_file (PfoMaqaoAnalysis *analysis, const char *folder, const char *name, const PfoJob *job);

/* Whether a pasted line is one that only these pages have. */
gboolean pfo_maqao_prose_is_telling (const char *line);

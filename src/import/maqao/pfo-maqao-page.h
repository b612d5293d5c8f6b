/* Reads a ONE View page of functions (Functions and Loops, Compare Functions, Stability Functions) into a sheet, from
 * lines of cells. HTML and text give the same lines, and HTML also each row's place in the tree. */
#pragma once

#include "import/maqao/pfo-maqao-sheet.h"

typedef struct
{
  GPtrArray *cells;   /* char *, trimmed; text outside tables is one cell */
  const char *table;  /* HTML: the id of its table, "" without one; NULL outside tables and in text */
  guint depth;        /* HTML: 1 for a function, 2 for its loops and so on; 0 where unknown */
  double exact_share; /* HTML: or NAN */
} PfoMaqaoLine;

typedef struct PfoMaqaoPage PfoMaqaoPage;

PfoMaqaoPage *pfo_maqao_page_new (void);
void pfo_maqao_page_free (PfoMaqaoPage *page);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoMaqaoPage, pfo_maqao_page_free)

/* Returns FALSE for a line that should be a row of the table and cannot be read as one. */
gboolean pfo_maqao_page_add_line (PfoMaqaoPage *page, const PfoMaqaoLine *line);

/* Tells that the input ended in the middle of the last line. */
void pfo_maqao_page_cut_off (PfoMaqaoPage *page, const PfoMaqaoLine *last);

/* Whether the page had a table of functions, or the start of one. */
gboolean pfo_maqao_page_has_functions (const PfoMaqaoPage *page);

/* Completes the sheet, and hands it over. */
PfoMaqaoSheet *pfo_maqao_page_finish (PfoMaqaoPage *page, PfoReport *report, GError **error);

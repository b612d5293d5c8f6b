/* Finds the cells of a page whose tabs became single spaces, or padding up to a tab stop. Headings are told apart by
 * their wording, and a row's cells by counting its figures, since an empty cell has left no trace. */
#pragma once

#include <glib.h>

typedef struct PfoMaqaoSpaced PfoMaqaoSpaced;

/* `heading` is the line that starts with Name and Module. */
PfoMaqaoSpaced *pfo_maqao_spaced_new (const char *heading);
void pfo_maqao_spaced_free (PfoMaqaoSpaced *spaced);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoMaqaoSpaced, pfo_maqao_spaced_free)

const GPtrArray *pfo_maqao_spaced_get_headings (const PfoMaqaoSpaced *spaced);

/* Each splits a line in place: one above the headings, or one below them. A row that lacks a figure, and so could be
 * read in several ways, gets empty ones. */
void pfo_maqao_spaced_split_preamble (const PfoMaqaoSpaced *spaced, GPtrArray *cells, char *line);
void pfo_maqao_spaced_split_row (PfoMaqaoSpaced *spaced, GPtrArray *cells, char *line);

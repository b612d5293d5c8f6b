/* Where loops lie in their functions. The CSV files list loops flat, by base name, and only those with samples; a
 * folder's pages and its static_data/hierarchy tell the rest. */
#pragma once

#include "import/maqao/pfo-maqao-sheet.h"

typedef struct
{
  gint64 parent; /* the id of the enclosing loop, or -1 */
  PfoMaqaoRange source;
} PfoMaqaoPlace;

typedef struct PfoMaqaoOutline PfoMaqaoOutline;

PfoMaqaoOutline *pfo_maqao_outline_new (void);
void pfo_maqao_outline_free (PfoMaqaoOutline *outline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoMaqaoOutline, pfo_maqao_outline_free)

/* Takes the loop nests and compile options of a page. */
void pfo_maqao_outline_add_page (PfoMaqaoOutline *outline, const PfoMaqaoSheet *page);

/* Takes the nests and full paths of every fct_MODULE_ID.json in `folder`. */
void pfo_maqao_outline_add_hierarchy (PfoMaqaoOutline *outline, const char *folder, const PfoJob *job);

/* Takes static_data/sources/compilation_options.csv. */
void pfo_maqao_outline_add_options (PfoMaqaoOutline *outline, const char *folder, const PfoJob *job);

/* Each gives NULL where it does not know. */
const PfoMaqaoPlace *pfo_maqao_outline_find_loop (const PfoMaqaoOutline *outline, const char *module, gint64 id);
const char *pfo_maqao_outline_find_options (const PfoMaqaoOutline *outline, const char *module, const char *function,
                                            const char *file);

/* The full path of a base name, where only one file has that name; else `file` itself. */
const char *pfo_maqao_outline_complete_path (const PfoMaqaoOutline *outline, const char *file);

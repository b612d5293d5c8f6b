/* Shortens names that are seen together, so that no two read the same: `BinaryHeap<…>::pop [Edge]`,
 * `mkl_d…Inv_Fact3_64fc`. */
#pragma once

#include "present/table/pfo-table.h"

/* For each name that another shares once both are cut to `max_chars`, what tells it from the others. */
typedef struct PfoNameMarks PfoNameMarks;

/* It borrows the names. */
PfoNameMarks *pfo_name_marks_new (const char *const *names, guint n_names, guint max_chars);
/* Of those rows that are named by a symbol. */
PfoNameMarks *pfo_name_marks_new_for_rows (const PfoTable *table, const guint32 *rows, guint n_rows, guint max_chars);
void pfo_name_marks_free (PfoNameMarks *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoNameMarks, pfo_name_marks_free)

/* Whether the name is cut in a way of its own. */
gboolean pfo_name_marks_has (const PfoNameMarks *self, const char *name);

/* Like pfo_symbol_shorten(), with the mark where something was cut. `max_chars` is no less than the marks' own. */
char *pfo_name_marks_shorten (const PfoNameMarks *self, const char *name, guint max_chars);

static inline gboolean
pfo_row_is_symbol (const PfoRow *row)
{
  return row->kind == PFO_ROW_FUNCTION || row->kind == PFO_ROW_MEMBER || row->kind == PFO_ROW_FRAME;
}

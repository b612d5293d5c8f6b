/* Which line of one version of a file is which of another. White space does not count. */
#pragma once

#include "source/pfo-source-text.h"

typedef enum
{
  PFO_EDIT_UNKNOWN, /* one of the texts is */
  PFO_EDIT_SAME,
  PFO_EDIT_CHANGED,
  PFO_EDIT_ADDED,
  PFO_EDIT_REMOVED,
} PfoEdit;

typedef struct PfoLineMap PfoLineMap;

PfoLineMap *pfo_line_map_new (const PfoSourceText *from, const PfoSourceText *to);
void pfo_line_map_free (PfoLineMap *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoLineMap, pfo_line_map_free)

/* The same or the edited line in the other version, also where its block was moved; 0 where it has none. */
guint pfo_line_map_forward (const PfoLineMap *map, guint line);
guint pfo_line_map_backward (const PfoLineMap *map, guint line);

/* Whether two lines differ in white space at most. */
gboolean pfo_source_lines_equal (const char *a, gsize a_length, const char *b, gsize b_length);

/* How alike two pieces of source are, from 0 to 1: the part of their words and signs that they have in common. */
double pfo_source_similarity (const char *a, const char *b);

/* "same", "changed", "added" or "removed"; else NULL. */
const char *pfo_edit_to_string (PfoEdit edit);

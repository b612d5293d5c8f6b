/* The loops of a source text, as they were written. Compilers give a loop whichever lines its instructions happen to
 * have, so only the text says which loops of two builds are one. */
#pragma once

#include "source/pfo-source-file.h"

typedef struct
{
  guint first; /* of the directives above it, such as "#pragma omp for"; else `line` */
  guint line;  /* of its keyword */
  guint last;
  guint parent; /* the index of the loop around it, or G_MAXUINT */
} PfoSourceLoop;

/* PfoSourceLoop, in order. Empty unless `file` is in Fortran or in a language that writes loops as C does. */
GArray *pfo_source_list_loops (const PfoSourceText *text, const char *file);

/* The innermost that holds all of these lines, or NULL. */
const PfoSourceLoop *pfo_source_find_loop (const GArray *loops, guint first, guint last);

/* NULL where there is none, or it is a report's excerpts, which may begin and end anywhere. */
static inline const PfoSourceText *
pfo_source_file_get_whole_text (const PfoSourceFile *source)
{
  return source != NULL && source->state != PFO_SOURCE_REPORTED ? source->text : NULL;
}

/* Debug information gives a function's lines that have code. A reader wants its whole definition. */
#pragma once

#include "source/pfo-source-text.h"

typedef struct
{
  guint first, last;
} PfoLineRange;

/* The definition that is declared on `line`, up to `last_line` at least, which may be 0. `file` tells the language. */
PfoLineRange pfo_source_find_extent (const PfoSourceText *text, const char *file, guint line, guint last_line);

gboolean pfo_source_is_fortran (const char *file);

/* The last character of C's comment or literal that begins at `p`; `p` where none does. */
const char *pfo_source_skip_quoted (const char *p);

/* A set of interned strings. A derived set finds its parent's strings too, and keeps the parent alive. */
#pragma once

#include <glib.h>

typedef struct _PfoStrings PfoStrings;

/* `parent`, or NULL, must not grow any more. */
PfoStrings *pfo_strings_new (PfoStrings *parent);
void pfo_strings_unref (PfoStrings *strings);
/* Frees 16 bytes a string, once few more will be interned. Deriving a set brings the index back. */
void pfo_strings_drop_index (PfoStrings *strings);
guint pfo_strings_count (const PfoStrings *strings);
/* Whether `text` is one of the last few, and was not yet there when the set held `count`. */
gboolean pfo_strings_is_new (const PfoStrings *strings, const char *text, guint count);
void pfo_strings_prefetch (const PfoStrings *strings, const char *text, gsize length);
const char *pfo_strings_intern (PfoStrings *strings, const char *text, gsize length);

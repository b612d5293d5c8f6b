/* The working state of matching. A spelling is a symbol in a module, over all runs; the rules unite spellings. */
#pragma once

#include "analysis/match/pfo-groups.h"

typedef struct
{
  const char *symbol;    /* NULL for the folded addresses of a module */
  const char *qualifier; /* tells namesakes apart: a file, or the build of an address. Interned, or NULL */
  PfoMember first;
  guint32 module; /* its group by exact name */
  guint32 parent; /* the spelling that it was united with, or itself */
  guint32 line;   /* tells apart the regions or overloads that one symbol stands for; mostly 0 */
  PfoMatchReason reasons;
  guint8 is_settled : 1;      /* no rule may unite it any further */
  guint8 is_only_inlined : 1; /* no run has it as a symbol */
  guint8 is_overload : 1;     /* a bare frame whose name stands for several functions of its file */
} PfoSpelling;

typedef struct
{
  PfoMatching *matching; /* until the groups exist, its `group_of` holds spellings */
  PfoSpelling *all;
  guint n;
  gboolean has_inlined; /* some function is known only as an inlined frame */
  GHashTable *versions; /* from a file's name to its texts, a GPtrArray in the order in which they were asked for */
} PfoSpellings;

gboolean pfo_spellings_init (PfoSpellings *spellings, PfoMatching *matching, gboolean fold_addresses, const PfoJob *job,
                             GError **error);
void pfo_spellings_clear (PfoSpellings *spellings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PfoSpellings, pfo_spellings_clear)

/* The earliest of the spellings that are united with this one. */
guint32 pfo_spellings_find (PfoSpellings *spellings, guint32 id);
void pfo_spellings_unite (PfoSpellings *spellings, guint32 a, guint32 b, PfoMatchReason reasons);

/* Its group in the matching's modules. */
guint32 pfo_spellings_get_module (const PfoSpellings *spellings, guint32 id);

/* A source file's name without folders and preprocessor suffixes, interned in the matching; NULL gives NULL. */
const char *pfo_spellings_intern_file (PfoSpellings *spellings, const char *file);

/* Where a line stands in the first version of its file that has it. */
typedef struct
{
  const PfoSourceText *version; /* NULL where the text is unknown */
  guint line;
} PfoLineOrigin;

PfoLineOrigin pfo_spellings_trace_line (PfoSpellings *spellings, guint repeat, const char *file, guint line);

/* An inlined frame that is known only by the name in its definition. */
static inline gboolean
pfo_function_is_bare_frame (const PfoFunction *function)
{
  return (function->flags & PFO_FUNCTION_INLINED) && !g_str_has_prefix (function->symbol, "_Z");
}

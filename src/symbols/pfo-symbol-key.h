/* What two builds' names for one piece of source have in common. Whether two rows are merged is decided by the
 * analysis layer, which also sees modules, source positions and the other rows. */
#pragma once

#include <glib.h>

typedef enum
{
  PFO_SYMBOL_FUNCTION,
  PFO_SYMBOL_REGION,  /* an outlined OpenMP region or task; never the same as its parent */
  PFO_SYMBOL_ADDRESS, /* means nothing in another build */
} PfoSymbolKind;

/* Why differently spelled rows are one. */
typedef enum
{
  PFO_MATCH_NONE = 0,
  PFO_MATCH_CLONE = 1 << 0,   /* .constprop, .isra, .part, .cold, .llvm.N, .lto_priv, .avx2 */
  PFO_MATCH_MANGLED = 1 << 1, /* a mangled and a plain spelling */
  PFO_MATCH_HASH = 1 << 2,    /* Rust's */
  PFO_MATCH_FORTRAN = 1 << 3,
  PFO_MATCH_OPENMP = 1 << 4,
  PFO_MATCH_SYMBOL_VERSION = 1 << 5, /* @@GLIBC_2.17, __GI_ */
  /* The analysis layer sets the rest. */
  PFO_MATCH_PARAMETERS = 1 << 6, /* one report omits them, and there is one overload */
  PFO_MATCH_MODULE_VERSION = 1 << 7,
  PFO_MATCH_RENAMED_PROGRAM = 1 << 8,
  PFO_MATCH_SOURCE = 1 << 9,
  PFO_MATCH_BY_HAND = 1 << 10,
  PFO_MATCH_SIMILAR_TEXT = 1 << 11,
  PFO_MATCH_SAME_CODE = 1 << 12,
  PFO_MATCH_SAME_CALLS = 1 << 13,
  PFO_MATCH_SAME_NAME = 1 << 14,    /* but for parameters, template arguments or scope */
  PFO_MATCH_LAMBDA = 1 << 15,       /* the JVM's number */
  PFO_MATCH_RELATED_NAME = 1 << 16, /* in one file */

  /* The evidence for a rename. */
  PFO_MATCH_RENAMED = PFO_MATCH_SIMILAR_TEXT | PFO_MATCH_SAME_CODE | PFO_MATCH_SAME_CALLS | PFO_MATCH_SAME_NAME
                      | PFO_MATCH_RELATED_NAME,
} PfoMatchReason;

typedef struct
{
  PfoSymbolKind kind;
  /* The qualified name with its template arguments, without return type, parameters, clone suffixes or hash. For a
   * region, its parent's, or "" where the name gives none (old Clang). For a plain name, the very `symbol` pointer. */
  const char *base;
  const char *parameters; /* "(int, char*) const"; NULL where the spelling has none */
  guint line;             /* regions: the source line where the name gives it, else 0 */
  /* Regions: a number that tells apart the regions of one parent in one build, and mostly rises with their position.
   * Compilers count differently, so compare ranks, not values. */
  guint ordinal;
  PfoMatchReason reasons; /* what was taken off to reach `base` */
  char *storage;          /* private */
} PfoSymbolKey;

/* `symbol` is as the report spells it, mangled or not, and must outlive `key`. Plain names cost no allocation. */
void pfo_symbol_key_init (PfoSymbolKey *key, const char *symbol);
void pfo_symbol_key_clear (PfoSymbolKey *key);

/* The name of a row that merges several spellings: `solve`, `mesh::refine(int)`, `vloc_psi_k [OpenMP]`. */
char *pfo_symbol_key_to_name (const PfoSymbolKey *key);

/* The name as the definition spells it, without scope and template arguments: `push` of `stack<int>::push<char>`. */
char *pfo_symbol_key_dup_identifier (const PfoSymbolKey *key);

/* A function template's own arguments, without what compilers spell differently: `<Axis<3>>` of
 * `ns::fill<ns::Axis<3u> >`. NULL where it has none. */
char *pfo_symbol_key_dup_arguments (const PfoSymbolKey *key);

/* The reasons as a translated list: "compiler clone, library version". */
char *pfo_match_reason_describe (PfoMatchReason reasons);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PfoSymbolKey, pfo_symbol_key_clear)

/* Takes a symbol apart into the name in the source and what compilers and linkers added. For this layer's own use. */
#pragma once

#include "symbols/pfo-symbol-key.h"

/* Longer names are left as they are. */
#define PFO_SYMBOL_MAX_PARSED 65536

typedef struct
{
  char *name;   /* decoded; for a region, its parent's, which may be "" */
  char *clones; /* ".isra.0.cold", or "" */
  char *linker; /* "@plt", "@@GLIBC_2.17", or "" */
  gboolean is_region;
  gboolean is_decoded; /* `name` is not as the symbol spells it */
  guint line;
  guint ordinal;
  PfoMatchReason reasons;
} PfoSymbolParts;

/* A quick test that passes most names: FALSE means that taking `symbol` apart would change nothing. */
gboolean pfo_symbol_may_have_parts (const char *symbol);

void pfo_symbol_parts_init (PfoSymbolParts *parts, const char *symbol);
void pfo_symbol_parts_clear (PfoSymbolParts *parts);

/* Where the parameter list of a C++ name opens, or NULL. */
const char *pfo_symbol_find_parameters (const char *name);

/* Where a function template's name starts, after the return type that its mangling holds. */
const char *pfo_symbol_skip_return_type (const char *name, const char *parameters);

/* The length of `operator<<` or the like at `p`, whose brackets open and close nothing; else 0. */
gsize pfo_symbol_operator_length (const char *name, const char *p);

/* The first `needle` that no bracket of any kind encloses, or NULL. */
const char *pfo_symbol_find_outside_brackets (const char *name, const char *needle);
/* The strings between the `::` that no bracket encloses; at least one. */
GPtrArray *pfo_symbol_split_scopes (const char *name);
/* Which of those is the function, as against its namespaces, and the closures and arguments that follow it. */
guint pfo_symbol_find_function_scope (const GPtrArray *scopes);
gboolean pfo_symbol_has_clone_suffix (const char *name);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PfoSymbolParts, pfo_symbol_parts_clear)

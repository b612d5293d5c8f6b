/* What DWARF says of an address: its source line, the inlined calls that lead to it, its compile options.
 *
 * A compilation unit is read when first asked for. Strings live as long as the PfoDebugInfo, which must not outlive
 * its binary. One thread at a time may use it. */
#pragma once

#include "binary/pfo-binary.h"

typedef struct
{
  const char *function; /* the linkage name where there is one; NULL where DWARF has lines only */
  const char *file;     /* or NULL */
  guint line;           /* 0 where the compiler gave none */
  const char *declared_file;
  guint declared_line;
  guint scope;          /* tells apart the inlined copies within one function */
  gboolean is_borrowed; /* the instruction has no line of its own, and this is that of the code before it */
} PfoSourceFrame;

typedef struct
{
  const char *file;
  guint line;      /* of the declaration */
  guint last_line; /* the last that has code */
  const char *entry_file;
  guint entry_line;            /* of the first instruction */
  const char *compile_options; /* the compiler, and its flags where it recorded them; or NULL */
} PfoFunctionSource;

/* NULL where the binary has no DWARF. */
PfoDebugInfo *pfo_debug_info_new (const PfoBinary *binary);
void pfo_debug_info_free (PfoDebugInfo *info);

/* Does the slow part of the first question about the unit that holds `address`. */
void pfo_debug_info_read_unit (PfoDebugInfo *info, guint64 address);

/* Fills `frames` with PfoSourceFrame, from the function that holds `address` to the innermost one inlined there. Each
 * has the line at which it calls the next. Empty where the address is not described. */
void pfo_debug_info_locate (PfoDebugInfo *info, guint64 address, GArray *frames);

gboolean pfo_debug_info_describe (PfoDebugInfo *info, const PfoAddressSymbol *symbol, PfoFunctionSource *source);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoDebugInfo, pfo_debug_info_free)

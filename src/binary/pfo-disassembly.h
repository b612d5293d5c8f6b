/* A function's machine code as instructions, with what loop analysis needs to know of each. x86-64 and AArch64. */
#pragma once

#include "binary/pfo-symbol-table.h"

typedef enum
{
  PFO_FLOW_NEXT,
  PFO_FLOW_PADDING,
  PFO_FLOW_BRANCH,   /* to `target` or the next instruction */
  PFO_FLOW_JUMP,     /* to `target` */
  PFO_FLOW_INDIRECT, /* through a table, or a tail call */
  PFO_FLOW_STOP,     /* a return, a trap, or a call that never returns */
  PFO_FLOW_UNKNOWN,  /* bytes that could not be decoded */
} PfoFlow;

/* Counters, addresses and branches are not work on data, and are the same in scalar and in vector code. */
typedef enum
{
  PFO_WORK_NONE,
  PFO_WORK_SCALAR, /* a load, a store or a floating-point operation on one element */
  PFO_WORK_VECTOR,
} PfoWork;

typedef struct
{
  guint64 address;
  guint64 target;
  const char *text;
  guint16 width; /* of a vector instruction, in bits; 0 where the processor decides, as with SVE */
  guint8 flow;   /* PfoFlow */
  guint8 work;   /* PfoWork */
} PfoOperation;

typedef struct
{
  GArray *operations; /* PfoOperation, by address */
  GStringChunk *texts;
  guint machine; /* EM_X86_64 or EM_AARCH64 */
} PfoDisassembly;

/* `symbols`, which may be NULL, names the targets of calls. NULL for another `machine` than the two. */
PfoDisassembly *pfo_disassemble (guint machine, const guint8 *code, gsize size, guint64 address,
                                 const PfoSymbolTable *symbols);

/* For a listing that is already text, spelled as pfo_disassemble() would. Addresses must rise. */
PfoDisassembly *pfo_disassembly_new (guint machine);
void pfo_disassembly_append (PfoDisassembly *disassembly, guint64 address, const char *text);
void pfo_disassembly_free (PfoDisassembly *disassembly);

#define pfo_disassembly_get(disassembly, index) (&g_array_index ((disassembly)->operations, PfoOperation, (index)))

/* The index of the last instruction that starts at or before `address`, or -1. */
gint pfo_disassembly_find (const PfoDisassembly *disassembly, guint64 address);

/* Whether `text` is one of the space-separated `words`. A word that ends in '*' is a prefix. */
gboolean pfo_mnemonic_is (const char *text, const char *words);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoDisassembly, pfo_disassembly_free)

/* Machine code to text, one instruction at a time. Only this knows of capstone. */
#pragma once

#include <glib.h>

typedef struct _PfoDisassembler PfoDisassembler;

/* The calling thread's own. NULL unless `machine` is EM_X86_64 or EM_AARCH64. */
PfoDisassembler *pfo_disassembler_get (guint machine);

typedef struct
{
  const char *mnemonic; /* with its prefixes */
  const char *operands; /* in AT&T syntax on x86-64 */
  gsize length;
} PfoInstructionText;

/* The instruction that `code` begins with; its length is 0 where it is unknown. The texts hold until the next call. */
PfoInstructionText pfo_disassembler_read (PfoDisassembler *self, const guint8 *code, gsize size, guint64 address);

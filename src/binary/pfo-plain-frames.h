/* A shortcut to the stack frames of ordinary functions, which only move their stack pointer and save registers. libdw
 * knows every kind, but allocates for each function and each question, which slows a whole recording by a twelfth. */
#pragma once

#include "binary/pfo-unwind.h"

#include <libelf.h>

typedef struct
{
  const unsigned char *identity; /* of the ELF file */
  Elf_Data *entries;             /* .eh_frame */
  const guint8 *table;           /* the linker's list of them, by address */
  guint32 n_functions;           /* 0 where there is no shortcut */
  guint64 entries_address, table_address;
} PfoPlainFrames;

typedef struct
{
  guint64 return_register;
  guint64 cfa_register, cfa_offset;
  guint32 saved;                     /* a bit for each register that is on the stack */
  gint32 offsets[PFO_MAX_REGISTERS]; /* of those, from the CFA */
} PfoPlainFrame;

/* `elf` must outlive `frames`, which any thread may then read. */
void pfo_plain_frames_init (PfoPlainFrames *frames, Elf *elf);

/* The frame holds from `first` up to `end`. FALSE, with those untouched, where libdw has to be asked. */
gboolean pfo_plain_frames_find (const PfoPlainFrames *frames, guint64 address, PfoPlainFrame *frame, guint64 *first,
                                guint64 *end);

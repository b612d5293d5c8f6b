/* One executable or library with its debug file: its segments, code and symbols.
 *
 * Addresses are the file's own, as objdump shows them. One thread at a time may use a binary. */
#pragma once

#include "binary/pfo-symbol-table.h"

#include <libelf.h>

#define PFO_BUILD_ID_MAX 20

typedef struct
{
  guint8 length; /* 0 where there is none */
  guint8 bytes[PFO_BUILD_ID_MAX];
} PfoBuildId;

/* Old versions of perf pad a short id with zeros, so trailing zeros do not count. */
gboolean pfo_build_id_equal (const PfoBuildId *a, const PfoBuildId *b);
char *pfo_build_id_to_string (const PfoBuildId *id);

/* Looks for the id among ELF notes in this machine's byte order. */
gboolean pfo_build_id_from_notes (const guint8 *notes, gsize length, PfoBuildId *id);

typedef struct PfoBinary PfoBinary;

/* NULL unless `path` is a regular ELF file. */
PfoBinary *pfo_binary_open (const char *path);

/* The vDSO of the running kernel, or NULL. */
PfoBinary *pfo_binary_open_vdso (void);

void pfo_binary_free (PfoBinary *binary);

/* Takes `debug`, the file that holds the symbols and DWARF stripped from `binary`. */
void pfo_binary_set_debug_file (PfoBinary *binary, PfoBinary *debug);

const char *pfo_binary_get_path (const PfoBinary *binary);
const PfoBuildId *pfo_binary_get_build_id (const PfoBinary *binary);
guint pfo_binary_get_machine (const PfoBinary *binary); /* EM_X86_64, … */
Elf *pfo_binary_get_elf (const PfoBinary *binary);

/* The ELF that holds the DWARF: the debug file's, or the binary's own, or NULL. */
Elf *pfo_binary_get_dwarf_elf (const PfoBinary *binary);

/* FALSE for a debug file, whose segments are empty. */
gboolean pfo_binary_has_code (const PfoBinary *binary);

/* Whether the file was written over in place since it was opened. Its mapping must not be read then. */
gboolean pfo_binary_was_overwritten (const PfoBinary *binary);

/* The address that an offset into the file is loaded at. Any thread may call it. */
gboolean pfo_binary_offset_to_address (const PfoBinary *binary, guint64 offset, guint64 *address);

/* The `size` bytes at `address`, or NULL where the file does not hold them all. */
const guint8 *pfo_binary_get_code (const PfoBinary *binary, guint64 address, guint64 size);

/* From symtab, dynsym, the debug file and the PLT; read on first use. */
const PfoSymbolTable *pfo_binary_get_symbols (PfoBinary *binary);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoBinary, pfo_binary_free)

/* One executable or library with its debug file: its segments, code and symbols.
 *
 * Addresses are the file's own, as objdump shows them. libelf and libdw are not safe from several threads, so whoever
 * uses the ELF or the DWARF of a shared binary holds its lock. */
#pragma once

#include "binary/pfo-symbol-table.h"

#include <libelf.h>
#include <sys/stat.h>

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

/* Text that differs for any other file, and for this one once it is written to. */
char *pfo_describe_file_version (const struct stat *status);

typedef struct PfoBinary PfoBinary;
typedef struct PfoDebugInfo PfoDebugInfo;
typedef struct PfoUnwindTable PfoUnwindTable;

/* NULL unless `path` is a regular ELF file. */
PfoBinary *pfo_binary_open (const char *path);

/* The vDSO of the running kernel, or NULL. */
PfoBinary *pfo_binary_open_vdso (void);

void pfo_binary_free (PfoBinary *binary);

/* Takes `debug`, the file that holds the symbols and DWARF stripped from `binary`. */
void pfo_binary_set_debug_file (PfoBinary *binary, PfoBinary *debug);

/* Takes `binary`, and gives the one of the same build that the cache holds, to be released with
 * pfo_binary_cache_release(). Its symbols, DWARF and unwind rules are then read once for all runs. */
PfoBinary *pfo_binary_share (PfoBinary *binary);

/* The lock is recursive. Whoever takes several takes them in order of their addresses. */
void pfo_binary_lock (PfoBinary *binary);
void pfo_binary_unlock (PfoBinary *binary);

const char *pfo_binary_get_path (const PfoBinary *binary);
/* When the file had last been changed at its opening, in microseconds since 1970. */
gint64 pfo_binary_get_modified (const PfoBinary *binary);
const PfoBuildId *pfo_binary_get_build_id (const PfoBinary *binary);
guint pfo_binary_get_machine (const PfoBinary *binary); /* EM_X86_64, … */
Elf *pfo_binary_get_elf (const PfoBinary *binary);

/* The ELF that holds the DWARF: the debug file's, or the binary's own, or NULL. */
Elf *pfo_binary_get_dwarf_elf (const PfoBinary *binary);

/* FALSE for a debug file, whose segments are empty. */
gboolean pfo_binary_has_code (const PfoBinary *binary);

/* Whether the file was written over in place since it was opened. What it says is void then. */
gboolean pfo_binary_was_overwritten (const PfoBinary *binary);

/* The address that an offset into the file is loaded at. Any thread may call it. */
gboolean pfo_binary_offset_to_address (const PfoBinary *binary, guint64 offset, guint64 *address);

/* The `size` bytes at `address`, or NULL where the file does not hold them all. */
const guint8 *pfo_binary_get_code (const PfoBinary *binary, guint64 address, guint64 size);

/* From symtab, dynsym, the debug file and the PLT; read on first use. Safe from any thread. */
const PfoSymbolTable *pfo_binary_get_symbols (PfoBinary *binary);

/* NULL for a machine whose stacks cannot be unwound. Safe from any thread. */
PfoUnwindTable *pfo_binary_get_unwind_table (PfoBinary *binary);

/* What pfo_code_hash() has worked out, by address. The caller holds the lock. */
GHashTable *pfo_binary_get_code_hashes (PfoBinary *binary);

/* Unpacks compressed DWARF of up to `max_size` bytes ahead of its use, and tells whether there was any.
 * Safe from any thread. */
gboolean pfo_binary_unpack_debug_info (PfoBinary *binary, guint64 max_size);

/* NULL where there is no DWARF. The caller holds the lock, for as long as it uses the result. */
PfoDebugInfo *pfo_binary_get_debug_info (PfoBinary *binary);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoBinary, pfo_binary_free)

/* The sections of an ELF file that name its code. */
#pragma once

#include "binary/pfo-symbol-table.h"

#include <gelf.h>

Elf_Scn *pfo_elf_find_section (Elf *elf, const char *name, GElf_Shdr *header);

/* Whether the section exists and has content in this file. */
gboolean pfo_elf_has_section (Elf *elf, const char *name);

/* Adds the code symbols of the SHT_SYMTAB or SHT_DYNSYM section; FALSE where there is none. Names point into `elf`. */
gboolean pfo_elf_add_symbols (Elf *elf, guint section_type, PfoSymbolTable *table);

/* Adds "name@plt" for each stub of the procedure linkage table, on x86-64 and AArch64. */
void pfo_elf_add_plt_symbols (Elf *elf, guint machine, PfoSymbolTable *table);

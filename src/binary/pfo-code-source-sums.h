/* The checksums of source files that DWARF 5 line tables can hold. Clang writes them; GCC does not. */
#pragma once

#include "binary/pfo-binary.h"

/* For each key of `sums`, a path as pfo-debug-info.h gives it, sets the value to a new string with the file's MD5 in
 * hexadecimal, where the binary has one. Call it while a PfoDebugInfo of the binary lives. */
void pfo_code_source_read_sums (const PfoBinary *binary, GHashTable *sums);

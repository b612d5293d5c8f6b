/* Tells whether a function has the same instructions in two builds, wherever the linker put it and what it uses. */
#pragma once

#include "binary/pfo-binary.h"
#include "binary/pfo-disassembly.h"

typedef struct
{
  guint32 hash;
  guint32 length; /* in instructions, without padding; 0 where the code is unknown */
} PfoCodeHash;

/* The hash covers the names of the functions called and the constants loaded. It does not cover writable data, strings
 * and tables, so equal hashes mean the same instructions, not the same behaviour. */
PfoCodeHash pfo_code_hash (const PfoBinary *binary, const PfoSymbolTable *symbols, const PfoAddressSymbol *function,
                           const PfoDisassembly *code);

/* The binary keeps the hashes for its other runs. The caller holds its lock. */
void pfo_code_hash_keep (PfoBinary *binary, const PfoAddressSymbol *function, PfoCodeHash hash);
PfoCodeHash pfo_code_hash_recall (PfoBinary *binary, const PfoAddressSymbol *function);

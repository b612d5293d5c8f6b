/* Tells whether a function has the same instructions in two builds, wherever the linker put it and what it uses. */
#pragma once

#include "binary/pfo-binary.h"

typedef struct
{
  guint32 hash;
  guint32 length; /* in instructions, without padding; 0 where the code is unknown */
} PfoCodeHash;

/* The hash covers the names of the functions called and the constants loaded. It does not cover writable data, strings
 * and tables, so equal hashes mean the same instructions, not the same behaviour. The caller holds the binary's lock.
 */
PfoCodeHash pfo_code_hash (PfoBinary *binary, const PfoSymbolTable *symbols, const PfoAddressSymbol *function);

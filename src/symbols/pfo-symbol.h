/* Symbols as people read them. Every function here is thread-safe and takes any UTF-8 text. */
#pragma once

#include <glib.h>

/* The name for people: C++ and Rust demangled (without Rust's hash), GHC's z-encoding decoded, Fortran module
 * procedures as `module::procedure`, OpenMP regions as `parent [OpenMP #0]` or `parent [OpenMP L473]`.
 * Returns NULL, quickly and without allocating, where `symbol` already is that name. */
char *pfo_symbol_decode (const char *symbol);

/* A decoded name in at most `max_chars` characters. What says least goes first: hashes, parameters, the return type,
 * the namespaces of template arguments, outer namespaces, the arguments, the class, then the middle. Always returns a
 * new string. */
char *pfo_symbol_shorten (const char *name, guint max_chars);

/* Whether a profiler printed an address for want of a name: `0x00007f3a1c2b`, `0000000000401a2c`, `app+0x1a2c`. */
gboolean pfo_symbol_is_address (const char *symbol);

/* Whether `symbol` is an address, or a placeholder such as `[unknown]`, `???` or `unknown_function`. */
gboolean pfo_symbol_is_unresolved (const char *symbol);

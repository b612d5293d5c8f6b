/* The manglings of single languages, for this layer's own use. Each returns NULL for a name that is not its own. */
#pragma once

#include <glib.h>

/* Itanium C++ and both of Rust's. Names that would expand past 64 KiB stay mangled. */
char *pfo_demangle_native (const char *symbol);

/* A vector variant of a function: `_ZGVeN16v_tanhf` gives `tanhf [AVX-512 ×16]`. */
char *pfo_demangle_vector (const char *symbol);

/* `Main_fibbzuslow_info` gives `Main.fibb_slow`. */
char *pfo_demangle_ghc (const char *symbol);
/* The module of the same, and its package with its version, or NULL where the symbol names none. */
char *pfo_demangle_ghc_module (const char *symbol, char **package);

/* A module procedure of gfortran, Intel, LLVM Flang or Cray, as `module::procedure`. */
char *pfo_demangle_fortran (const char *symbol);

/* Rust names that a C++ demangler has left with their `$LT$` escapes. */
char *pfo_demangle_rust_escapes (const char *symbol);

/* The length of `name` without a final `::h0123456789abcdef`. */
gsize pfo_length_without_rust_hash (const char *name, gsize length);

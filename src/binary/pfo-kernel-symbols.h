/* The symbols of the kernel that a recording was made under. */
#pragma once

#include "binary/pfo-binary-search.h"

typedef struct
{
  PfoBuildId id;
  const char *release;    /* as uname -r gave it, or NULL */
  const char *host;       /* as uname -n gave it, or NULL */
  const char *anchor;     /* a symbol, such as "_text"; or NULL */
  guint64 anchor_address; /* where it lay during the recording */
  const char *kallsyms;   /* the copy that `perf record --kcore` made, or NULL */
} PfoKernelIdentity;

/* Whether the recording was made under the kernel that runs now. Without a build id, that is PFO_FOUND_UNVERIFIED where
 * host and release are this machine's, and PFO_FOUND_NOTHING where the recording does not say. */
PfoFound pfo_kernel_check_running (const PfoKernelIdentity *kernel);

typedef struct
{
  PfoSymbolTable *table;
  guint64 anchor_address;
} PfoKernelSymbols;

/* From the cache, so release the result with pfo_binary_cache_release(). NULL where there are none; `found` is then
 * PFO_FOUND_NOTHING if the running kernel is the right one but hides them. */
const PfoKernelSymbols *pfo_kernel_symbols_find (const PfoSearchPaths *paths, const PfoKernelIdentity *kernel,
                                                 PfoFound *found);

/* What to add to a recorded address to get the table's: each boot moves the kernel. */
guint64 pfo_kernel_symbols_get_shift (const PfoKernelSymbols *symbols, const PfoKernelIdentity *kernel);

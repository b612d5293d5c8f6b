/* Finds the files that a recording names, on this machine or, when asked to, through debuginfod. */
#pragma once

#include <gio/gio.h>

#include "binary/pfo-binary.h"

typedef struct
{
  const char *sysroot;        /* or NULL */
  const char *const *folders; /* or NULL */
  const char *debuginfod;     /* the path of debuginfod-find; without it nothing uses the network */
  GCancellable *cancellable;  /* stops a download and further searches; or NULL */
} PfoSearchPaths;

typedef enum
{
  PFO_FOUND_NOTHING,
  PFO_FOUND_OTHER_BUILD, /* only files with another build id, which are not used */
  PFO_FOUND_UNVERIFIED,  /* the recording has no build id to check */
  PFO_FOUND_VERIFIED,
} PfoFound;

#define PFO_VDSO_NAME "[vdso]"

/* The binary that was mapped from `path` (or PFO_VDSO_NAME), with its debug file; NULL where there is none. */
PfoBinary *pfo_search_binary (const PfoSearchPaths *paths, const char *path, const PfoBuildId *id, PfoFound *found);

typedef struct
{
  PfoBuildId id;
  const char *release;    /* as uname -r gave it, or NULL */
  const char *anchor;     /* a symbol, such as "_text"; or NULL */
  guint64 anchor_address; /* where it lay during the recording */
} PfoKernelIdentity;

/* The kernel's symbols, or NULL. Adding `shift` to a recorded address gives the table's: each boot moves the kernel. */
PfoSymbolTable *pfo_search_kernel_symbols (const PfoSearchPaths *paths, const PfoKernelIdentity *kernel, guint64 *shift,
                                           PfoFound *found);

/* What the process wrote to /tmp/perf-PID.map, or NULL. */
PfoSymbolTable *pfo_search_jit_symbols (const PfoSearchPaths *paths, gint32 pid);

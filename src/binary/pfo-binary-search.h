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
  gboolean under_this_kernel; /* the recording was made under the running kernel, whose vDSO then needs no build id */
} PfoSearchPaths;

typedef enum
{
  PFO_FOUND_NOTHING,
  PFO_FOUND_OTHER_BUILD, /* only files with another build id, which are not used */
  PFO_FOUND_UNVERIFIED,  /* the recording has no build id to check */
  PFO_FOUND_VERIFIED,
} PfoFound;

#define PFO_VDSO_NAME "[vdso]"

/* The binary that was mapped from `path` (or PFO_VDSO_NAME), with its debug file; NULL where there is none. It is
 * shared, as by pfo_binary_share(). */
PfoBinary *pfo_search_binary (const PfoSearchPaths *paths, const char *path, const PfoBuildId *id, PfoFound *found);

/* What the process wrote to /tmp/perf-PID.map, or NULL. */
PfoSymbolTable *pfo_search_jit_symbols (const PfoSearchPaths *paths, gint32 pid);

/* These append to `candidates` the paths of `name` in each symbol folder, and of `member` in perf's build-id caches. */
void pfo_search_list_in_folders (GPtrArray *candidates, const PfoSearchPaths *paths, const char *name);
void pfo_search_list_cached (GPtrArray *candidates, const PfoSearchPaths *paths, const PfoBuildId *id,
                             const char *member);

/* What the name of an executable or library tells. Every function takes a path or a base name. */
#pragma once

#include <glib.h>

typedef enum
{
  PFO_MODULE_KIND_PROGRAM, /* whatever is none of the others */
  PFO_MODULE_KIND_LIBRARY,
  PFO_MODULE_KIND_KERNEL, /* the kernel or one of its modules */
  PFO_MODULE_KIND_JIT,
  PFO_MODULE_KIND_UNKNOWN, /* NULL, empty, [unknown], [anon] */
} PfoModuleKind;

PfoModuleKind pfo_module_name_classify (const char *module);

/* The name without folder, version, build hash or process id: `libc-2.17.so` and `libc.so.6` give `libc.so`,
 * `bench-dca0ec5bac20c675` gives `bench`, every spelling of the kernel gives `[kernel]`. NULL gives "". */
char *pfo_module_name_key (const char *module);

/* Whether `path`, which may be NULL, lies where the system keeps its programs and libraries. */
gboolean pfo_module_is_installed (const char *path);

/* The files and other stretches of code that a recording maps, and their binaries once found. */
#pragma once

#include "base/pfo-pool.h"
#include "binary/pfo-debug-info.h"
#include "binary/pfo-kernel-symbols.h"
#include "binary/pfo-unwind.h"

/* A module's index in the top 16 bits and an offset into it below: the same in every process that maps it. */
typedef guint64 PfoPerfPlace;

#define PFO_PERF_OFFSET_BITS 48
#define PFO_PERF_MAX_MODULES (1 << 16)
#define PFO_PERF_PLACE_OFFSET(place) ((place) & (((guint64) 1 << PFO_PERF_OFFSET_BITS) - 1))
#define PFO_PERF_PLACE_MODULE(place) ((guint) ((place) >> PFO_PERF_OFFSET_BITS))
#define PFO_PERF_PLACE(module, offset) ((guint64) (module) << PFO_PERF_OFFSET_BITS | PFO_PERF_PLACE_OFFSET (offset))

/* The first two modules hold the addresses that no mapping covers. */
#define PFO_PERF_UNMAPPED_USER 0
#define PFO_PERF_UNMAPPED_KERNEL 1

/* Stands for callers that could not be found. */
#define PFO_PERF_PLACE_UNKNOWN ((PfoPerfPlace) 0)

typedef enum
{
  PFO_PERF_CODE_NAMELESS,
  PFO_PERF_CODE_FILE, /* offsets are into the file; in the other kinds they count from `base` */
  PFO_PERF_CODE_JIT,
  PFO_PERF_CODE_KERNEL,
  PFO_PERF_CODE_KERNEL_MODULE,
  PFO_PERF_CODE_KERNEL_SYMBOL, /* one function, such as a BPF program, that has the module's name */
} PfoPerfCode;

typedef struct
{
  PfoPerfCode kind;
  char *name;
  char *path;
  PfoBuildId id;
  gint32 pid; /* of JIT code */
  guint64 base;
  gboolean in_kernel;
  gboolean is_program;

  /* Set by pfo_perf_modules_open(). */
  gsize opened;
  PfoFound found;
  PfoBinary *binary; /* shared with other runs */

  /* Set by pfo_perf_modules_request(). */
  gboolean is_requested;
  gboolean is_unpacked; /* its DWARF was compressed, and is so no longer */
  const PfoSymbolTable *symbols;
  PfoSymbolTable *own_symbols;
} PfoPerfModule;

typedef struct
{
  GPtrArray *all; /* PfoPerfModule */
  GHashTable *by_key;
  PfoSearchPaths paths; /* valid only while the recording is being read */

  PfoKernelIdentity kernel;
  GStringChunk *strings;
  PfoPool loaders;
  GThread *kernel_reader;
  GThread *unit_reader;
  gboolean units_are_unwanted; /* atomic */
  gsize kernel_loaded;
  const PfoKernelSymbols *kernel_symbols;
  guint64 kernel_shift;
  PfoFound kernel_found;
} PfoPerfModules;

#define pfo_perf_module(modules, index) ((PfoPerfModule *) g_ptr_array_index ((modules)->all, (index)))

PfoPerfModules *pfo_perf_modules_new (const PfoSearchPaths *paths);
void pfo_perf_modules_free (PfoPerfModules *modules);

/* The index of the module like `wanted`, whose strings are copied; -1 past PFO_PERF_MAX_MODULES. */
gint pfo_perf_modules_ensure (PfoPerfModules *modules, const PfoPerfModule *wanted);

/* Finds the binary on first use. Safe from any thread, once no more modules are added. */
const PfoPerfModule *pfo_perf_modules_open (PfoPerfModules *modules, guint index);

/* Starts to read the symbols of `kernel`, which the recording most likely has. The kernel is slow to print them. */
void pfo_perf_modules_expect_kernel (PfoPerfModules *modules);

/* Starts to read the module's symbols on another thread, unless that was done. No more modules may be added. */
void pfo_perf_modules_request (PfoPerfModules *modules, guint index);

/* Waits for all that was started. */
void pfo_perf_modules_wait (PfoPerfModules *modules);

/* Starts reading the units of DWARF that hold `places`, where that was unpacked ahead. Call it after waiting. */
void pfo_perf_modules_expect_units (PfoPerfModules *modules, GArray *places);

/* The address under which the module's symbols and DWARF know an offset. FALSE where it lies outside the binary. */
gboolean pfo_perf_modules_get_address (const PfoPerfModules *modules, PfoPerfPlace place, guint64 *address);

/* Holds the lock of every binary, until the result is freed. It ends the reading ahead. */
GPtrArray *pfo_perf_modules_lock (PfoPerfModules *modules);

/* The modules must be locked. */
PfoDebugInfo *pfo_perf_module_get_debug_info (PfoPerfModule *module);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoPerfModules, pfo_perf_modules_free)

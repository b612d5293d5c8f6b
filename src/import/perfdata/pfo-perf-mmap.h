/* From a record that announces code to a mapping and its module. */
#pragma once

#include "import/perfdata/pfo-perf-format.h"
#include "import/perfdata/pfo-perf-modules.h"
#include "import/perfdata/pfo-perf-space.h"

typedef enum
{
  PFO_PERF_MMAP_USER,
  PFO_PERF_MMAP_KERNEL,
  PFO_PERF_MMAP_IGNORED, /* data, or a guest's */
  PFO_PERF_MMAP_DAMAGED,
  PFO_PERF_MMAP_TOO_MANY,
} PfoPerfMmap;

/* For PERF_RECORD_MMAP, MMAP2 and KSYMBOL, without their stamp. */
PfoPerfMmap pfo_perf_mmap_parse (PfoPerfModules *modules, PfoPerfRecord record, gint32 *pid, PfoPerfMapping *mapping);

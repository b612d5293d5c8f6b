/* Distributions compress their DWARF. libdw would unpack all of it, section by section with zlib, and that is most of
 * the time that a source line costs. */
#pragma once

#include "binary/pfo-binary.h"

/* Unpacks the sections that are read, on all processors, and hides the others from libdw. Safe from any thread, and it
 * does not hold the binary's lock meanwhile. Does nothing past `max_size` unpacked bytes. Returns the buffers, which
 * must outlive the binary's ELF. */
GPtrArray *pfo_debug_sections_unpack (PfoBinary *binary, guint64 max_size);

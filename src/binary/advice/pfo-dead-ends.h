/* Calls of a program's own functions that never return, such as one that reports an error. Code that seems to follow
 * such a call belongs to another path, and falling into it would invent loops. */
#pragma once

#include "binary/pfo-binary.h"
#include "binary/pfo-disassembly.h"

/* Gives those calls the flow PFO_FLOW_STOP. */
void pfo_mark_dead_ends (PfoDisassembly *disassembly, const PfoBinary *binary, const PfoSymbolTable *symbols);

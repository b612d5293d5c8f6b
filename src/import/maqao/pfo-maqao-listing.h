/* ONE View's assembly: upper-case AT&T, with a source position for each instruction and no samples. */
#pragma once

#include "binary/advice/pfo-loop-body.h"
#include "import/maqao/pfo-maqao-csv.h"

/* Appends a PfoInstruction, spelled as the disassembler would, with strings that `store` keeps. `location` is
 * `PATH:LINE`. Returns FALSE for what is no instruction, or does not follow the last one. */
gboolean pfo_maqao_listing_add (GArray *listing, PfoMaqaoSheet *store, const char *address, const char *location,
                                const char *text);

/* The same for each row of a file of static_data/asm. */
void pfo_maqao_listing_add_table (GArray *listing, PfoMaqaoSheet *store, const PfoMaqaoCsv *csv);

/* What the listing's outermost loop does; its steps index the listing. NULL where it has no loop of x86-64 code. */
PfoLoopBody *pfo_maqao_listing_inspect (const GArray *listing);

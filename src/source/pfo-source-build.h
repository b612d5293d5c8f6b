/* What a binary tells of the source files that it was built from. */
#pragma once

#include "binary/pfo-binary.h"
#include "model/pfo-run.h"

/* Notes the time of the build and the checksum of each file that the run's functions and frames name, unless the run
 * has them. `binaries` has the PfoBinary of each of the run's modules, locked, or NULL. The run is not yet shared. */
void pfo_run_note_build (PfoRun *run, PfoBinary *const *binaries);

/* The tables of functions that other profilers print. Each reader takes one table, and leaves the rest of the text to
 * be sniffed again. */
#pragma once

#include "import/pfo-reader.h"

extern const PfoReader pfo_cprofile_reader, pfo_gprofng_reader, pfo_pprof_top_reader;

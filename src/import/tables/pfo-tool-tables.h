/* The tables of functions that other profilers print. Each reader takes one table, and leaves the rest of the text to
 * be sniffed again. */
#pragma once

#include "import/pfo-reader.h"

extern const PfoReader pfo_cprofile_reader, pfo_gprofng_reader, pfo_pprof_top_reader;

/* The name that ends a row, with the next line where a mail program wrapped it. It may lie in `name`, and is empty
 * where the row has none. */
const char *pfo_tool_tables_join_name (PfoLines *lines, const char *start, GString *name);

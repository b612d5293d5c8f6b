#pragma once

#include "import/pfo-reader.h"

/* A plain table of functions and their costs: CSV, TSV, Markdown, or columns parted by spaces. */
extern const PfoReader pfo_sheet_reader;

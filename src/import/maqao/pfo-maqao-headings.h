/* What the headings of MAQAO's tables mean. Their order and wording change between versions. */
#pragma once

#include "import/maqao/pfo-maqao-sheet.h"

/* Adds the runs and columns of headings such as `Coverage m2 (%)` and `(m2) Efficiency`, from cell `first` on. */
void pfo_maqao_add_headings (PfoMaqaoSheet *sheet, const GPtrArray *cells, guint first);

/* The column for a heading that names no run. */
PfoMaqaoColumn pfo_maqao_describe_heading (PfoMaqaoSheet *sheet, const char *heading, guint run);

/* The length of the known metric's title that `text` starts with, or 0. */
gsize pfo_maqao_measure_metric (const char *text);

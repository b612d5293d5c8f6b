/* One run in the sidebar. Its property "item" is a PfoRunItem. It uses the actions of pfo-run-actions.h. */
#pragma once

#include "ui/pfo-pane.h"

#define PFO_TYPE_RUN_ROW (pfo_run_row_get_type ())
G_DECLARE_FINAL_TYPE (PfoRunRow, pfo_run_row, PFO, RUN_ROW, AdwBin)

/* Adds a part to one of a row's lines, which break only between parts. */
void pfo_run_row_add_part (GString *line, const char *format, ...) G_GNUC_PRINTF (2, 3);

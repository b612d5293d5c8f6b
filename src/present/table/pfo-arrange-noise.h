#pragma once

#include "present/table/pfo-table.h"

/* Moves the top rows whose every change is within noise under one new row, which sums their costs. It is for a table
 * that can be unfolded, and must come before anyone else reads the table. Other tables stay as they are. */
void pfo_table_fold_noise (PfoTable *table);

/* From the key cells of a row of `perf report` or `perf diff` to a function of the run. */
#pragma once

#include "import/perf/pfo-perf-layout.h"
#include "model/pfo-run.h"

typedef struct PfoPerfKeys PfoPerfKeys;

PfoPerfKeys *pfo_perf_keys_new (PfoRun *run);
void pfo_perf_keys_free (PfoPerfKeys *keys);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoPerfKeys, pfo_perf_keys_free)

/* Forgets which rows were seen, as another event lists the same functions again. */
void pfo_perf_keys_start_table (PfoPerfKeys *keys);

/* The function of the row that was last cut. Rows that differ in another key, such as the command, give one function;
 * rows that are equal in every key are overloads, and give one each. Returns PFO_NONE for a row of --hierarchy that
 * only sums the rows below it. */
PfoId pfo_perf_keys_resolve (PfoPerfKeys *keys, const PfoPerfLayout *layout);

/* Whether an early row of this table had the symbol of the row that was last cut, and if asked its other keys. */
gboolean pfo_perf_keys_is_repeated (PfoPerfKeys *keys, const PfoPerfLayout *layout, gboolean in_every_key);

/* The first plain name, as C has them, that stood in two rows equal in every key; or NULL. */
const char *pfo_perf_keys_get_doubled (const PfoPerfKeys *keys);

/* The column that names the rows: the symbol, or else the finest key. */
const PfoPerfColumn *pfo_perf_keys_get_name_column (const PfoPerfLayout *layout);

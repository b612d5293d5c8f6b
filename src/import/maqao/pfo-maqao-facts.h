/* What MAQAO says about a run as a whole. Pages, terminal output and the files of a folder each have their own word
 * for one thing. */
#pragma once

#include "import/maqao/pfo-maqao-sheet.h"

/* Records a time, a count of workers, a metric or a fact where `key` is a known one, and passes over any other. */
void pfo_maqao_note (PfoMaqaoSheet *sheet, guint run, const char *key, const char *value);

/* Reads `Number processes: 2Run Command: …`, whose fields a page does not separate. Later runs list only what differs
 * from the first. */
void pfo_maqao_read_description (PfoMaqaoSheet *sheet, const char *run_name, const char *text);

/* Reads the files of one run's folder, shared/run_N. */
void pfo_maqao_read_run_folder (PfoMaqaoSheet *sheet, const char *folder, const PfoJob *job);

/* Reads the rows of the Global page (each a GPtrArray of its filled cells), which has a column for each run. */
void pfo_maqao_note_globals (PfoMaqaoSheet *sheet, const GPtrArray *rows);

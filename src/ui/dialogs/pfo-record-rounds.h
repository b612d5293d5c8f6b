/* The answer so far of a recording that runs until it is clear: a sentence, and the interval as it narrows. */
#pragma once

#include <adwaita.h>

#include "present/charts/pfo-rounds-chart.h"

#define PFO_TYPE_RECORD_ROUNDS (pfo_record_rounds_get_type ())
G_DECLARE_FINAL_TYPE (PfoRecordRounds, pfo_record_rounds, PFO, RECORD_ROUNDS, AdwBin)

/* `results` holds a PfoRoundResult for each round so far, and may be empty. `threshold` is in percent. */
void pfo_record_rounds_show (PfoRecordRounds *self, const char *sentence, const GArray *results, double threshold);

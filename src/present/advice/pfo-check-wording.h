/* The checks of an experiment in words. */
#pragma once

#include "analysis/advice/pfo-summary.h"

/* JSON's key, and the name for people. */
const char *pfo_check_get_key (PfoCheckKind kind);
const char *pfo_check_get_label (PfoCheckKind kind);

/* For a check that fails: a few words for a cell, a sentence about the run, and a sentence that says what to do. */
char *pfo_check_dup_verdict (PfoCheckKind kind, const PfoCheck *check);
char *pfo_check_dup_complaint (PfoCheckKind kind, const PfoCheck *check, const char *run);
const char *pfo_check_get_remedy (PfoCheckKind kind, const PfoCheck *check);

/* Of a check that only the report makes, by the report's name for it. */
const char *pfo_reported_check_get_label (const char *name);

/* Reading the views that advise on loops. */
#pragma once

#include "support/test-views.h"

/* Asserts that each input opens. */
PfoStudy *test_study_open (const char *input, ...) G_GNUC_NULL_TERMINATED;

/* NULL where the column or the text is absent. */
const char *test_text (const PfoView *view, guint32 row, const char *id, int run);

/* The first row whose name holds `words`, or PFO_NO_ROW. */
guint32 test_find_sentence (const PfoView *view, const char *words);

#define test_assert_says(view, words) g_assert_cmpuint (test_find_sentence ((view), (words)), !=, PFO_NO_ROW)
#define test_assert_never_says(view, words) g_assert_cmpuint (test_find_sentence ((view), (words)), ==, PFO_NO_ROW)

/* The figure of the summary with that key, or NAN. */
double test_summary_figure (const PfoStudy *study, const char *key, int run);

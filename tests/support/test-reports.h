/* Importing test inputs, and reading figures from the result. */
#pragma once

#include "import/pfo-import.h"

/* Each asserts that the input opens. */
PfoReport *test_import_fixture (const char *name);
PfoReport *test_import_data (const void *data, gssize length);
#define test_import_text(text) test_import_data ((text), -1)

/* Asserts that the input is refused with that code, and with a message that names the input and holds `words`. */
void test_assert_refused (const void *data, gssize length, PfoError code, const char *words);

#define test_run(report, index) ((const PfoRun *) g_ptr_array_index ((report)->runs, (index)))

/* The sum over the functions of that symbol, or NAN. A NULL `event` is the default. */
double test_sum_figure (const PfoRun *run, const char *event, const char *symbol, PfoRole role);

#define test_assert_figure(run, symbol, role, want) \
  g_assert_cmpfloat_with_epsilon (test_sum_figure ((run), NULL, (symbol), (role)), (want), 0.006)

gboolean test_warns (const PfoReport *report, const char *words);

/* Every listed function with its module and shares, and every counter, to tell whether two reports say the same. */
char *test_describe_report (const PfoReport *report);

/* The paths of all files under tests/fixtures, sorted. */
GPtrArray *test_list_fixtures (void);

GBytes *test_gzip (const void *data, gsize length);

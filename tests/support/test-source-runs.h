/* Runs whose samples lie on chosen lines of a chosen source text. */
#pragma once

#include "support/test-views.h"

/* Adds `n_repeats` repeats of the run `name`, which differ by a few parts in a thousand. `text` is written to the
 * scratch file FOLDER/app.c, unless it is NULL; a function is declared on the first line that has "NAME (".
 *
 * `stacks` reads "main:9>work:3=40; …", in milliseconds. A frame that begins with "~" is inlined, and one that ends
 * with "@3-5" is in a machine loop with those lines. An item such as "work:3#divsd=40" is also the next
 * instruction of its function. */
void test_study_add_source_run (PfoStudy *study, const char *name, guint n_repeats, const char *folder,
                                const char *text, const char *stacks);

/* Two versions of one program, in which three lines were added at the top, and one slow line, 10, in blend(). */
PfoStudy *test_study_new_edited (void);

#define TEST_SLOW_LINE "y = y / 1.2 + f (\"<b>&\");"

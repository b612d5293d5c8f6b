/* Where tests find their inputs and put their outputs. */
#pragma once

#include <glib.h>

/* The path of tests/fixtures/`name`. */
char *test_fixture_path (const char *name);

/* The content of that file. */
GString *test_fixture_text (const char *name);

/* The path of `name` in the reference material (PERFOLIO_CORPUS, by default ../shared). Where that is absent, marks
 * the test as skipped and returns NULL. */
char *test_corpus_path (const char *name);

/* A path in a folder that is removed when the test program ends. Parent folders are made. */
char *test_scratch_path (const char *name);

/* Writes a scratch file and returns its path. A negative `length` means a string. */
char *test_scratch_file (const char *name, const void *content, gssize length);

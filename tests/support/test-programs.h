/* Builds and records the programs of tests/fixtures/programs. Where a tool is missing or perf may not record, a
 * function marks the test as skipped and returns NULL. */
#pragma once

#include <glib.h>

/* Runs a command line, split as a shell would, and returns what it printed; NULL, without skipping, if it fails. */
char *test_try_command (const char *format, ...) G_GNUC_PRINTF (1, 2);

/* `compiler` includes its flags. Returns the path of the scratch file `name`. */
char *test_build_program (const char *compiler, const char *source, const char *name);

/* Returns the path of a new recording of cpu-clock. */
char *test_record_program (const char *program, const char *options);

/* The line of `source` that holds `mark`. */
guint test_find_line (const char *source, const char *mark);

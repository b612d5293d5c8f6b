/* Reads a stretch of samples without stacks on two threads: one cuts and parses the lines, the other adds them up. */
#pragma once

#include "import/pfo-lines.h"
#include "import/stacks/pfo-script-line.h"

typedef struct PfoScriptPlain PfoScriptPlain;

/* Is called in the order of the lines, on any thread, while later lines are read. FALSE ends the stretch early. */
typedef gboolean (*PfoScriptPlainFunc) (const PfoScriptSample *sample, gpointer data);

PfoScriptPlain *pfo_script_plain_new (PfoLines *lines, PfoScriptPlainFunc func, gpointer data);
void pfo_script_plain_free (PfoScriptPlain *plain);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoScriptPlain, pfo_script_plain_free)

/* Takes lines while pfo_script_parse_plain_sample() finds a valid sample of `event` in them. */
void pfo_script_plain_read (PfoScriptPlain *plain, const char *event);

/* The ways in which the user says where a run's source is. `owner` is a PfoPane. */
#pragma once

#include "ui/pfo-pane.h"

/* `file` is the path that the report gives. */
void pfo_source_use_file (gpointer owner, const char *file, const char *path);
void pfo_source_ask_for_file (gpointer owner, const char *file);
void pfo_source_ask_for_folder (gpointer owner);
void pfo_source_ask_for_revision (gpointer owner, const char *run);

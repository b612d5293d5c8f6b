/* NVIDIA's tools print several tables for one run: kernels, copies, calls of the API. Each adds up to 100%. */
#pragma once

#include <glib.h>

gboolean pfo_sheet_is_nvidia_heading (const char *heading);

/* The name of the table under `heading`, where `title` is the last line of prose above it. Or NULL. */
char *pfo_sheet_dup_section (const char *title, const char *heading);

gboolean pfo_sheet_is_section_of_kernels (const char *section);

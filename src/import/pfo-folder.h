#pragma once

#include "import/pfo-reader.h"

/* The reader that takes the whole folder as one report, or NULL. */
const PfoReader *pfo_folder_find_reader (const char *path);

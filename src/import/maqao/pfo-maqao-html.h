#pragma once

#include "import/maqao/pfo-maqao-sheet.h"

/* The sheet of a page of functions. */
PfoMaqaoSheet *pfo_maqao_html_read_sheet (GBytes *html, PfoReading *reading, GError **error);

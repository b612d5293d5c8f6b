/* The readers of MAQAO's reports. */
#pragma once

#include "import/pfo-reader.h"

extern const PfoReader pfo_maqao_text_reader;
extern const PfoReader pfo_maqao_html_reader;
extern const PfoReader pfo_maqao_csv_reader;
extern const PfoReader pfo_maqao_terminal_reader;
extern const PfoReader pfo_maqao_folder_reader;

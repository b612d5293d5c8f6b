#pragma once

#include "import/maqao/pfo-maqao-sheet.h"

/* Text keeps the order of a page's rows and loses their indentation. Finds each loop's parent from the figures. */
void pfo_maqao_recover_nests (PfoMaqaoSheet *sheet);

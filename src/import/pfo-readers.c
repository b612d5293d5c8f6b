#include "import/pfo-reader.h"

#include "import/maqao/pfo-maqao.h"

/* Of readers with equal scores, the earlier one reads. */
static const PfoReader *const readers[] = {
  &pfo_maqao_html_reader,
  &pfo_maqao_text_reader,
  NULL,
};

const PfoReader *const *
pfo_readers_get_all (void)
{
  return readers;
}

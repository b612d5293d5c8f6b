#include "import/pfo-reader.h"

/* Of readers with equal scores, the earlier one reads. */
static const PfoReader *const readers[] = {
  NULL,
};

const PfoReader *const *
pfo_readers_get_all (void)
{
  return readers;
}

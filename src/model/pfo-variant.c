#include "model/pfo-variant.h"

GVariant *
pfo_variant_freeze (GVariant *value)
{
  g_variant_get_data (value);
  return value;
}

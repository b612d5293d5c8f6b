#include "binary/advice/pfo-effect.h"

#include <string.h>

guint
pfo_effect_split (char *text, char **mnemonic, char *operands[PFO_MAX_OPERANDS])
{
  guint count = 0;
  int depth = 0;

  /* A target's name may hold commas. */
  text[strcspn (text, "<")] = '\0';
  do
    {
      *mnemonic = text;
      text += strcspn (text, " \t");
      if (*text != '\0')
        *text++ = '\0';
    }
  while (*text != '\0' && pfo_mnemonic_is (*mnemonic, "lock rep* notrack bnd data16"));

  while (*text != '\0' && count < PFO_MAX_OPERANDS)
    {
      char *start = text;

      for (; *text != '\0' && (*text != ',' || depth > 0); text++)
        depth += (*text == '(' || *text == '[' || *text == '{') - (*text == ')' || *text == ']' || *text == '}');
      if (*text != '\0')
        *text++ = '\0';
      operands[count++] = g_strstrip (start);
    }
  return count;
}

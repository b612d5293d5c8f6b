#include "import/pfo-cells.h"

#include <string.h>

#include "import/pfo-scan.h"

void
pfo_cells_split (GPtrArray *cells, char *line, char separator)
{
  g_ptr_array_set_size (cells, 0);
  for (char *end; (end = strchr (line, separator)) != NULL; line = end + 1)
    {
      *end = '\0';
      g_ptr_array_add (cells, pfo_trim (line));
    }
  g_ptr_array_add (cells, pfo_trim (line));
}

/* Moves the content of the quotes at `start` to `*out`, and returns what follows them, or NULL where they stay open. */
static char *
unquote (char *start, char **out)
{
  for (char *p = start + 1; *p != '\0'; p++)
    {
      if (*p == '"' && *++p != '"')
        return p;
      *(*out)++ = *p;
    }
  return NULL;
}

gboolean
pfo_cells_split_quoted (GPtrArray *cells, char *line, char separator)
{
  g_ptr_array_set_size (cells, 0);
  for (char *p = line;; p++)
    {
      while (*p == ' ' && separator != ' ')
        p++;

      char *cell = p, *out = p;

      if (*p == '"')
        p = unquote (p, &out);
      while (p != NULL && *p != '\0' && *p != separator)
        *out++ = *p++;

      gboolean last = p == NULL || *p == '\0';

      *out = '\0';
      g_ptr_array_add (cells, pfo_trim (cell));
      if (last)
        return p != NULL;
    }
}

void
pfo_cells_split_spaced (GPtrArray *cells, char *line, guint gap)
{
  g_ptr_array_set_size (cells, 0);
  for (char *p = pfo_skip_blanks (line); *p != '\0';)
    {
      char *end;

      g_ptr_array_add (cells, p);
      do
        {
          end = pfo_skip_word (p);
          p = pfo_skip_blanks (end);
        }
      while (*p != '\0' && (gsize) (p - end) < gap && memchr (end, '\t', p - end) == NULL);
      *end = '\0';
    }
}

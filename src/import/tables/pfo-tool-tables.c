#include "import/tables/pfo-tool-tables.h"

#include "import/pfo-scan.h"

const char *
pfo_tool_tables_join_name (PfoLines *lines, const char *start, GString *name)
{
  gboolean is_open = *start == '{' && strchr (start, '}') == NULL;
  PfoLine next;

  if (*start != '\0' && !is_open)
    return start;
  g_string_assign (name, start);
  if (!pfo_lines_next (lines, &next))
    return name->str;

  const char *rest = pfo_trim (next.text);

  if (*rest == '\0' || g_ascii_isdigit (*rest) || (is_open && strchr (rest, '}') == NULL))
    pfo_lines_unread (lines);
  else
    g_string_append (g_string_append (name, is_open ? " " : ""), rest);
  return name->str;
}

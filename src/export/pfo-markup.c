#include "export/pfo-markup.h"

#include <math.h>

static gboolean
is_allowed (gunichar character)
{
  return character == '\t' || character == '\n'
         || (character >= ' ' && character < 0x110000 && character != 0xfffe && character != 0xffff);
}

void
pfo_markup_append_text (GString *out, const char *text)
{
  while (*text != '\0')
    {
      gunichar character = g_utf8_get_char_validated (text, -1);

      text = character < 0x110000 ? g_utf8_next_char (text) : text + 1;
      if (character == '<')
        g_string_append (out, "&lt;");
      else if (character == '>')
        g_string_append (out, "&gt;");
      else if (character == '&')
        g_string_append (out, "&amp;");
      else if (character == '"')
        g_string_append (out, "&quot;");
      else
        g_string_append_unichar (out, is_allowed (character) ? character : 0xfffd);
    }
}

void
pfo_markup_append_element (GString *out, const char *tag, const char *css_class, const char *text)
{
  if (text == NULL)
    return;
  g_string_append_printf (out, "<%s", tag);
  if (css_class != NULL)
    pfo_markup_append_attribute (out, "class", css_class);
  g_string_append_c (out, '>');
  pfo_markup_append_text (out, text);
  g_string_append_printf (out, "</%s>", tag);
}

void
pfo_markup_append_attribute (GString *out, const char *name, const char *text)
{
  g_string_append_printf (out, " %s=\"", name);
  pfo_markup_append_text (out, text);
  g_string_append_c (out, '"');
}

void
pfo_markup_append_length (GString *out, const char *name, double length)
{
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  pfo_markup_append_attribute (out, name, g_ascii_formatd (number, sizeof number, "%.9g", round (length * 100) / 100));
}

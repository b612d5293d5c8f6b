#include "import/pfo-web-page.h"

#include "base/lazy/pfo-libxml2.h"

#define CHUNK_BYTES ((gsize) 64 << 10)

typedef struct
{
  GString *text;
  gboolean in_row;
  guint n_cells; /* of that row so far */
  gboolean in_cell;
} Page;

gboolean
pfo_web_page_sniff (const char *data, gsize length)
{
  static const char *const openings[] = { "<!doctype html", "<html", "<pre", "<table", "<body", "<div" };
  gsize start = 0;

  while (start < length && g_ascii_isspace (data[start]))
    start++;
  for (guint i = 0; i < G_N_ELEMENTS (openings); i++)
    if (length - start >= strlen (openings[i])
        && g_ascii_strncasecmp (data + start, openings[i], strlen (openings[i])) == 0)
      return TRUE;
  return FALSE;
}

static gboolean
is_cell (const xmlChar *name)
{
  return g_str_equal (name, "td") || g_str_equal (name, "th");
}

static void
end_block (Page *page, const xmlChar *name)
{
  static const char *const blocks[] = { "br", "p", "div", "pre", "tr", "li", "h1", "h2", "h3", "h4", "title", NULL };

  if (!page->in_cell && page->text->len > 0 && page->text->str[page->text->len - 1] != '\n'
      && g_strv_contains (blocks, (const char *) name))
    g_string_append_c (page->text, '\n');
}

static void
start_element (void *data, const xmlChar *name, const xmlChar **attributes)
{
  Page *page = data;

  if (g_str_equal (name, "tr") || g_str_equal (name, "pre"))
    *page = (Page){ .text = page->text, .in_row = *name == 't' };
  end_block (page, name);
  if (is_cell (name))
    {
      if (page->n_cells++ > 0)
        g_string_append_c (page->text, '\t');
      page->in_cell = TRUE;
    }
}

static void
end_element (void *data, const xmlChar *name)
{
  Page *page = data;

  page->in_cell &= !is_cell (name);
  page->in_row &= !g_str_equal (name, "tr");
  end_block (page, name);
}

static void
add_text (void *data, const xmlChar *text, int length)
{
  Page *page = data;

  if (!page->in_row || page->in_cell)
    g_string_append_len (page->text, (const char *) text, length);
}

/* Scripts and styles come here. */
static void
ignore_text (void *data, const xmlChar *text, int length)
{
}

GBytes *
pfo_web_page_to_text (GBytes *html, const PfoJob *job, GError **error)
{
  htmlSAXHandler handler = {
    .startElement = start_element,
    .endElement = end_element,
    .characters = add_text,
    .ignorableWhitespace = add_text,
    .cdataBlock = ignore_text,
  };
  g_autoptr (GString) text = g_string_new (NULL);
  Page page = { .text = text };
  gsize length;
  const char *data = g_bytes_get_data (html, &length);
  htmlParserCtxtPtr parser = htmlCreatePushParserCtxt (&handler, &page, NULL, 0, NULL, XML_CHAR_ENCODING_UTF8);
  gboolean going = TRUE;

  htmlCtxtUseOptions (parser, HTML_PARSE_RECOVER | HTML_PARSE_NONET | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING);
  for (gsize at = 0; at < length && (going = pfo_job_check (job, error)); at += CHUNK_BYTES)
    htmlParseChunk (parser, data + at, MIN (CHUNK_BYTES, length - at), length - at <= CHUNK_BYTES);
  htmlFreeParserCtxt (parser);
  return going ? g_string_free_to_bytes (g_steal_pointer (&text)) : NULL;
}

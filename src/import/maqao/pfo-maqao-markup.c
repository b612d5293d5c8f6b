/* ONE View's pages are static: every figure is in the markup. They are streamed, as they can reach many megabytes. */
#include "import/maqao/pfo-maqao-markup.h"

#include "base/lazy/pfo-libxml2.h"
#include "import/pfo-scan.h"

#include <glib/gi18n.h>
#include <string.h>

#define MAX_COLSPAN 64

typedef struct
{
  PfoMaqaoLineFunc func;
  gpointer data;
  const PfoJob *job;
  PfoMaqaoLine line;
  GString *text;
  char *table;
  guint colspan; /* of the open cell; 0 outside cells */
  gboolean in_code;
} Walker;

static Walker *
get_walker (void *context)
{
  return ((htmlParserCtxtPtr) context)->_private;
}

static const char *
attribute (const xmlChar **attributes, const char *name)
{
  for (; attributes != NULL && attributes[0] != NULL; attributes += 2)
    if (attributes[1] != NULL && g_str_equal ((const char *) attributes[0], name))
      return (const char *) attributes[1];
  return "";
}

static gboolean
is_among (const xmlChar *tag, const char *const *tags)
{
  return g_strv_contains (tags, (const char *) tag);
}

static void
end_cell (Walker *walker)
{
  char *text = g_utf8_make_valid (walker->text->str, (gssize) walker->text->len);

  g_ptr_array_add (walker->line.cells, g_strstrip (g_strdelimit (text, "\t\r\n", ' ')));
  for (; walker->colspan > 1; walker->colspan--)
    g_ptr_array_add (walker->line.cells, g_strdup (""));
  walker->colspan = 0;
  g_string_truncate (walker->text, 0);
}

static void
end_line (Walker *walker, const char *table)
{
  walker->line.table = table;
  if (walker->line.cells->len > 0)
    walker->func (&walker->line, walker->data);
  g_ptr_array_set_size (walker->line.cells, 0);
  walker->line.depth = 0;
  walker->line.exact_share = NAN;
}

static void
end_prose (Walker *walker)
{
  if (walker->colspan > 0 || walker->text->str[strspn (walker->text->str, " \t\r\n")] == '\0')
    return;
  g_ptr_array_set_size (walker->line.cells, 0);
  end_cell (walker);
  end_line (walker, NULL);
}

/* A row's id is its path in the tree: _tr_17_3 is a function, _tr_17_3_1 its first loop. */
static void
start_row (Walker *walker, const xmlChar **attributes)
{
  const char *id = attribute (attributes, "id");

  g_ptr_array_set_size (walker->line.cells, 0);
  walker->line.depth = 0;
  if (pfo_scan_literal (&id, "_tr_"))
    for (; *id != '\0'; id++)
      walker->line.depth += *id == '_';
  if (!pfo_parse_decimal (attribute (attributes, "data-__inc_cov_0"), &walker->line.exact_share))
    walker->line.exact_share = NAN;
}

static const char *const code_tags[] = { "script", "style", NULL };
static const char *const cell_tags[] = { "td", "th", NULL };
static const char *const block_tags[] = { "title", "h1", "h2", "h3", "h4", "div", "p", "table", "body", NULL };

static void
start_element (void *context, const xmlChar *tag, const xmlChar **attributes)
{
  Walker *walker = get_walker (context);
  guint64 colspan;

  walker->in_code = is_among (tag, code_tags);
  if (is_among (tag, block_tags))
    end_prose (walker);
  if (xmlStrEqual (tag, BAD_CAST "table"))
    {
      g_free (walker->table);
      walker->table = g_strdup (attribute (attributes, "id"));
      walker->colspan = 0;
    }
  else if (xmlStrEqual (tag, BAD_CAST "tr"))
    start_row (walker, attributes);
  else if (is_among (tag, cell_tags))
    {
      g_string_truncate (walker->text, 0);
      walker->colspan =
          pfo_parse_u64 (attribute (attributes, "colspan"), &colspan) ? CLAMP (colspan, 1, MAX_COLSPAN) : 1;
    }
  else if (xmlStrEqual (tag, BAD_CAST "br"))
    g_string_append_c (walker->text, ' ');
  else if (xmlStrEqual (tag, BAD_CAST "li"))
    end_prose (walker);
}

static void
end_element (void *context, const xmlChar *tag)
{
  Walker *walker = get_walker (context);

  walker->in_code = FALSE;
  if (is_among (tag, cell_tags) && walker->colspan > 0)
    end_cell (walker);
  else if (xmlStrEqual (tag, BAD_CAST "tr"))
    end_line (walker, walker->table != NULL ? walker->table : "");
  else if (is_among (tag, block_tags))
    end_prose (walker);
  if (!pfo_job_check (walker->job, NULL))
    xmlStopParser (context);
}

static void
add_text (void *context, const xmlChar *text, int length)
{
  Walker *walker = get_walker (context);

  if (!walker->in_code)
    g_string_append_len (walker->text, (const char *) text, length);
}

/* The parser closes whatever a cut-off page leaves open, which would pass half a number for a whole one. */
static gsize
length_of_whole_rows (const char *html, gsize length)
{
  const gsize tag_length = strlen ("</tr>");

  for (gsize end = length; end >= tag_length; end--)
    {
      if (g_ascii_strncasecmp (html + end - tag_length, "</tr>", tag_length) == 0)
        return end;
      if (g_ascii_strncasecmp (html + end - tag_length, "able>", tag_length) == 0)
        break;
    }
  return length;
}

static gpointer
init_libxml (gpointer unused)
{
  xmlInitParser ();
  return NULL;
}

gboolean
pfo_maqao_markup_walk (GBytes *html, PfoMaqaoLineFunc func, gpointer data, const PfoJob *job, GError **error)
{
  static GOnce once = G_ONCE_INIT;
  gsize length;
  const char *markup = g_bytes_get_data (html, &length);

  if (length > PFO_LIMIT_DOCUMENT_BYTES)
    {
      g_set_error (error, PFO_ERROR, PFO_ERROR_LIMIT, _ ("The page is past the limit of %u MiB"),
                   (guint) (PFO_LIMIT_DOCUMENT_BYTES >> 20));
      return FALSE;
    }
  g_once (&once, init_libxml, NULL);

  g_autoptr (GPtrArray) cells = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GString) text = g_string_new (NULL);
  Walker walker = { func, data, job, { .cells = cells, .exact_share = NAN }, text };
  htmlParserCtxtPtr parser = htmlNewParserCtxt ();

  *parser->sax = (xmlSAXHandler){
    .startElement = start_element, .endElement = end_element, .characters = add_text, .ignorableWhitespace = add_text
  };
  parser->_private = &walker;
  xmlFreeDoc (htmlCtxtReadMemory (parser, markup, (int) length_of_whole_rows (markup, length), NULL, "UTF-8",
                                  HTML_PARSE_RECOVER | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_NONET
                                      | HTML_PARSE_IGNORE_ENC));
  htmlFreeParserCtxt (parser);
  g_free (walker.table);
  return pfo_job_check (job, error);
}

void
pfo_maqao_markup_walk_file (const char *folder, const char *name, PfoMaqaoLineFunc func, gpointer data,
                            const PfoJob *job)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_autoptr (GBytes) html = g_file_test (path, G_FILE_TEST_IS_REGULAR) ? pfo_load_decoded (path, NULL, NULL) : NULL;

  if (html != NULL)
    pfo_maqao_markup_walk (html, func, data, job, NULL);
}

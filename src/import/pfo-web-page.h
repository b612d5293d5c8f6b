/* A report that was saved together with the web page around it, or a table saved as HTML. */
#pragma once

#include "model/pfo-error.h"

gboolean pfo_web_page_sniff (const char *data, gsize length);

/* The page's text: a line for each block and table row, with tabs between cells. */
GBytes *pfo_web_page_to_text (GBytes *html, const PfoJob *job, GError **error);

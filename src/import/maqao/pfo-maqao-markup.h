#pragma once

#include "import/maqao/pfo-maqao-page.h"

typedef void (*PfoMaqaoLineFunc) (const PfoMaqaoLine *line, gpointer data);

/* Gives each table row, heading and run of prose in a page as a line. Scripts and styles are passed over. */
gboolean pfo_maqao_markup_walk (GBytes *html, PfoMaqaoLineFunc func, gpointer data, const PfoJob *job, GError **error);

/* The same for a page that a folder may lack. */
void pfo_maqao_markup_walk_file (const char *folder, const char *name, PfoMaqaoLineFunc func, gpointer data,
                                 const PfoJob *job);

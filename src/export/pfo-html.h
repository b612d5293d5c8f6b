/* One page that needs no network. */
#pragma once

#include "present/deck/pfo-deck.h"

typedef struct
{
  const char *title;
  const GPtrArray *views;  /* PfoView; of several, the first gives the page its heading */
  const GPtrArray *pinned; /* PfoDeckSlide, or NULL */
  GHashTable *notes;       /* row key to text */
  guint top;               /* the most rows of a table; 0 for the default */
} PfoHtmlReport;

GBytes *pfo_html_write (const PfoHtmlReport *report, const PfoJob *job, GError **error);

#pragma once

#include "chart/pfo-theme.h"
#include "present/source/pfo-source-listing.h"

/* A source listing as a table, whose text can be selected and searched. */
void pfo_html_append_source (GString *out, const PfoSourceListing *listing, const PfoTheme *theme);

/* The larger parts of the HTML page. html/report.js gives them their behaviour. */
#pragma once

#include "chart/pfo-theme.h"
#include "present/pfo-view.h"

void pfo_html_append_table (GString *out, const PfoView *view, GHashTable *notes, guint top, const PfoTheme *theme);

/* The data and controls of a flame graph that can be zoomed and searched. */
void pfo_html_append_flame (GString *out, const PfoView *view, const PfoChartSpec *chart, const PfoTheme *theme);

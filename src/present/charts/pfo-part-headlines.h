/* What a breakdown shows, in a sentence. Each puts the focus of `treemap` on the tile that it names, and returns NULL
 * where it has nothing to say. */
#pragma once

#include "present/charts/pfo-parts.h"

char *pfo_parts_name_largest (const PfoParts *parts, guint run, PfoChartSpec *treemap);
char *pfo_parts_name_most_changed (const PfoParts *parts, guint run, PfoBasis basis, PfoChartSpec *treemap);

/* For the deck's story, whose next slide names the functions: a part whose change is that of one function adds nothing.
 * Where no part changed, it names the largest. */
char *pfo_parts_tell_change (const PfoParts *parts, guint run, PfoBasis basis, gboolean only_rises,
                             PfoChartSpec *treemap);

/* Of the outermost tiles of a treemap of changes; PFO_CHART_NONE where all are within noise. */
guint32 pfo_treemap_find_most_changed (const PfoChartSpec *treemap);

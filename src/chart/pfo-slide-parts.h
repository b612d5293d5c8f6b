/* The bodies of slides that show no chart. Private to this layer. */
#pragma once

#include "chart/pfo-scene-build.h"
#include "present/deck/pfo-deck.h"

void pfo_slide_add_table (PfoScene *scene, const PfoDeckSlide *slide, const char *selected_key, PfoRect area);

/* The runs of a table, one to a line, each with its main facts. */
void pfo_slide_add_runs (PfoScene *scene, const PfoTable *table, PfoRect area);

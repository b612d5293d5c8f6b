/* The bodies of slides that show no chart. Private to this layer. */
#pragma once

#include "chart/pfo-scene-build.h"
#include "present/deck/pfo-deck.h"

void pfo_slide_add_table (PfoScene *scene, const PfoDeckSlide *slide, const char *selected_key, PfoRect area);

/* The rows as a list: with a column "doubt", checks that pass or do not; else numbered, each over its "reason". */
void pfo_slide_add_sentences (PfoScene *scene, const PfoDeckSlide *slide, PfoRect area);

/* The names of a table's runs, each beside its colour. */
void pfo_slide_add_runs (PfoScene *scene, const PfoTable *table, PfoRect area);

/* A page's headline stands alone. In the story a slide follows others, and its title must not repeat their figures. */
#pragma once

#include "present/deck/pfo-deck.h"

/* Gives a slide of a chart its title in the story. `changes` is the waterfall before it, or NULL; `is_of_step` says
 * that a history came before. Returns FALSE where the slide would add nothing. */
gboolean pfo_story_retitle (PfoDeckSlide *slide, const PfoChartSpec *changes, gboolean is_of_step);

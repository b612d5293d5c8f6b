/* A card that shows a view with a column of text for each run, such as the summary. The property "view" names it. */
#pragma once

#include "ui/pfo-pane.h"

#define PFO_TYPE_FACTS_CARD (pfo_facts_card_get_type ())
G_DECLARE_FINAL_TYPE (PfoFactsCard, pfo_facts_card, PFO, FACTS_CARD, PfoPane)

/* Asking for the words of a slide. */
#pragma once

#include "present/deck/pfo-deck.h"
#include "ui/pfo-pane.h"

/* Asks for a title and notes, then pins the view in front with the runs, baseline and event that it has now. */
void pfo_slides_ask_to_pin (GtkWindow *parent, PfoSession *session);

/* Runs where the user accepts. */
typedef void (*PfoWordsFunc) (GtkWidget *owner, const PfoSlideWords *words);

void pfo_slides_ask_to_edit (GtkWidget *owner, const PfoDeckSlide *slide, PfoWordsFunc accepted);

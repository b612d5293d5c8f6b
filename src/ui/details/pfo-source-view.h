/* A listing as highlighted text, with the cost of each line and the loops in its gutter. */
#pragma once

#include <gtksourceview/gtksource.h>

#include "present/table/pfo-listing.h"

#define PFO_TYPE_SOURCE_VIEW (pfo_source_view_get_type ())
G_DECLARE_FINAL_TYPE (PfoSourceView, pfo_source_view, PFO, SOURCE_VIEW, GtkSourceView)

/* More runs than this would leave no room for the text. */
#define PFO_SOURCE_VIEW_MAX_COLUMNS 8

/* Takes `listing`, which has a text. */
void pfo_source_view_set_listing (PfoSourceView *self, PfoListing *listing);
const PfoListing *pfo_source_view_get_listing (PfoSourceView *self);

/* Tints the lines from `first` to `last`; 0 tints none. */
void pfo_source_view_mark_range (PfoSourceView *self, guint first, guint last);

/* Moves the cursor there and scrolls to it. Lines count from 1. */
void pfo_source_view_go_to_line (PfoSourceView *self, guint line);
guint pfo_source_view_get_line (PfoSourceView *self);

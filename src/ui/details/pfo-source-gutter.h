/* The two kinds of gutter beside a listing. Each borrows from the listing, and must leave the view before it goes. */
#pragma once

#include <gtksourceview/gtksource.h>

#include "present/table/pfo-listing.h"

#define PFO_TYPE_SOURCE_GUTTER (pfo_source_gutter_get_type ())
G_DECLARE_FINAL_TYPE (PfoSourceGutter, pfo_source_gutter, PFO, SOURCE_GUTTER, GtkSourceGutterRenderer)

/* Each line's share in one run, on a ground that is hotter the higher the share. */
GtkSourceGutterRenderer *pfo_source_gutter_new_heat (const PfoListing *listing, guint column);

/* A bracket along each loop. */
GtkSourceGutterRenderer *pfo_source_gutter_new_loops (const PfoListing *listing);

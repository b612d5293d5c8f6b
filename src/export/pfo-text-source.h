#pragma once

#include "present/source/pfo-source-listing.h"

/* A source listing for a terminal, as a unified diff with the gutters of both sides. With `most` above 0, only so many
 * rows around what matters. */
void pfo_text_append_source (GString *out, const PfoSourceListing *listing, guint most);

/* Syntax colours for one side of a listing, found a few hundred rows at a time as they come into view. */
#pragma once

#include <pango/pango.h>

#include "present/source/pfo-source-listing.h"

typedef struct PfoSourceSyntax PfoSourceSyntax;

PfoSourceSyntax *pfo_source_syntax_new (void);
void pfo_source_syntax_free (PfoSourceSyntax *syntax);

/* Forgets all colours, and takes the present style. `listing`, which may be NULL, must live until the next call. */
void pfo_source_syntax_reset (PfoSourceSyntax *syntax, const PfoSourceListing *listing, guint side);

/* Never NULL. */
PangoAttrList *pfo_source_syntax_dup_attributes (PfoSourceSyntax *syntax, guint row);

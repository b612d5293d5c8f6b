/* What a view tells the deck about itself. */
#pragma once

#include <glib.h>

/* The deck tells its story in this order. */
typedef enum
{
  PFO_DECK_PART_NONE,
  PFO_DECK_PART_RESULT,
  PFO_DECK_PART_ORIGIN,
  PFO_DECK_PART_CAUSE,
  PFO_DECK_PART_CERTAINTY,
  PFO_DECK_PART_NEXT,
  PFO_DECK_PART_APPENDIX,
} PfoDeckPart;

/* A story is of one run, of changes between runs, or of a series of worker counts. */
typedef enum
{
  PFO_DECK_NOT_ALONE = 1 << 0,
  PFO_DECK_NOT_FOR_CHANGES = 1 << 1,
  PFO_DECK_NOT_IN_SERIES = 1 << 2,
  PFO_DECK_WITH_TABLE = 1 << 3,   /* the appendix opens with the first such table of the story */
  PFO_DECK_ONLY_TO_READ = 1 << 4, /* it is in the HTML report, and on no slide */
  PFO_DECK_ONLY_TO_SHOW = 1 << 5, /* the reverse */
  PFO_DECK_IN_HISTORY = 1 << 6,   /* only of commits or nights; the rest of the story is about its first link's runs */
  PFO_DECK_ALSO_BY_LOOP = 1 << 7, /* by loop, it can play the cause */
  PFO_DECK_IF_HEADED = 1 << 8,    /* it is worth a slide only where it has a headline */
  PFO_DECK_OPENS_PART = 1 << 9,   /* it is the widest view of its part, and is shown first whatever its rank */
  PFO_DECK_ONLY_TABLE = PFO_DECK_NOT_ALONE | PFO_DECK_NOT_FOR_CHANGES | PFO_DECK_NOT_IN_SERIES | PFO_DECK_WITH_TABLE,
} PfoDeckFlags;

/* A view plays its part with its headline and its first chart. Any other chart with a `deck_part` plays that one. */
typedef struct
{
  PfoDeckPart part;
  guint rank; /* of the views that can play a part, the lowest goes first; the appendix takes one of each rank */
  PfoDeckFlags flags;
} PfoDeckRole;

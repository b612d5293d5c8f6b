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
  PFO_DECK_WITH_TABLE = 1 << 3,   /* its table goes to the appendix of every story that it can fill */
  PFO_DECK_ONLY_TO_READ = 1 << 4, /* it is in the HTML report, and on no slide */
  PFO_DECK_ONLY_TO_SHOW = 1 << 5, /* the reverse */
} PfoDeckFlags;

/* A view plays its part with its headline and its first chart. Any other chart with a `deck_part` plays that one. */
typedef struct
{
  PfoDeckPart part;
  guint rank; /* of the views that can play a part, the lowest goes first */
  PfoDeckFlags flags;
} PfoDeckRole;

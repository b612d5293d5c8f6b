/* A function's source in one run or in two, side by side, with what the gutters show. It is what the Source page, its
 * slide and its part of the HTML draw. It borrows from its view. */
#pragma once

#include "analysis/compare/pfo-compare.h"
#include "present/pfo-view.h"
#include "present/table/pfo-cell.h"
#include "source/pfo-line-map.h"
#include "source/pfo-source-file.h"

typedef enum
{
  PFO_LISTING_LINE,
  PFO_LISTING_HEADING, /* names the file of the lines below it */
  PFO_LISTING_INSTRUCTION,
} PfoListingKind;

/* Leads to the source of another function. */
typedef struct
{
  const char *key, *name;
  const char *figure; /* its cost or change, or NULL */
} PfoListingLink;

/* One side of a row. */
typedef struct
{
  gboolean is_present; /* else this side has a blank, to stay level with the other */
  const char *text;    /* ready to draw, without tabs; NULL where unknown */
  const PfoSourceFile *source;
  guint line;
  guint64 address; /* of an instruction */
  const char *key; /* of a line's row in the table */
  PfoEdit edit;
  guint edit_start, edit_end;   /* the bytes of a changed line that differ */
  double cost;                  /* NAN where no sample fell */
  double total;                 /* with callees; NAN unless the line calls */
  const PfoListingLink *callee; /* where most of that goes, or NULL */
  PfoChange change;             /* on the right, unless only the left has the line; else its delta is NAN */
  gboolean is_change_total;     /* the change is that of `total` */
  guint8 n_loops;               /* around the line, and how many of them begin and end on it */
  guint8 n_starting, n_ending;
} PfoListingCell;

typedef struct
{
  PfoListingKind kind;
  PfoListingCell cells[2];
  gboolean is_notable; /* edited, or with a cost or change worth a look */
} PfoListingRow;

typedef struct
{
  guint run; /* in the table */
  const char *name;
  guint colour;
  const PfoSourceFile *source; /* the file that defines the function, or NULL */
  double cost;                 /* the function's own; NAN where the run does not have it */
  guint8 max_loops;
  guint max_line;
} PfoListingSide;

typedef struct PfoSourceListing
{
  const char *function;
  const char *changed; /* the function whose change is explained: that one, or one that it calls */
  const char *gist;    /* which line explains it, in words without figures */
  guint n_sides;
  PfoListingSide sides[2];
  GArray *rows;  /* PfoListingRow */
  GArray *stops; /* guint: the first row of each edit or change; where there is none, each hot line */
  gboolean stops_are_changes;
  GPtrArray *others;   /* PfoListingLink: the functions most worth a look */
  GHashTable *callees; /* private */
  guint focus;         /* the row to open at */
  gboolean has_text;
  gboolean has_instructions; /* some run has them, whether or not they are among the rows */
  PfoUnit unit, change_unit;
  double max_cost, max_total, time_step;
  GStringChunk *strings;
} PfoSourceListing;

PfoSourceListing *pfo_source_listing_new (void);
void pfo_source_listing_free (PfoSourceListing *listing);

/* NULL where the view, which may be NULL, has none. */
const PfoSourceListing *pfo_view_get_listing (const PfoView *view);

#define pfo_listing_row(listing, index) (&g_array_index ((listing)->rows, PfoListingRow, (index)))

/* The row of the line with that key, which may be NULL; else PFO_NONE. */
guint pfo_source_listing_find_key (const PfoSourceListing *listing, const char *key);

/* The function's own cost on one side, for its heading. */
char *pfo_source_listing_dup_side_cost (const PfoSourceListing *listing, guint side);

/* The texts of the gutter; "" where there is nothing to show. */
typedef struct
{
  char cost[64], total[72], change[80];
  PfoTone change_tone;
  double heat;      /* 0 to 1 */
  const char *mark; /* of the edit: "+", "−", "~" or "" */
} PfoListingGutter;

PfoListingGutter pfo_source_listing_get_gutter (const PfoSourceListing *listing, const PfoListingCell *cell);

/* All that is known of a cell, for a tooltip or a screen reader. */
char *pfo_source_listing_describe (const PfoSourceListing *listing, guint row, guint side);

/* Rows that are shown, or `count` rows that are folded away. */
typedef struct
{
  guint row;
  guint count; /* 0 for a row that is shown */
} PfoListingSlot;

/* The rows as PfoListingSlot, with long stretches that have no cost or edit folded if there are more than `most`.
 */
GArray *pfo_source_listing_fold (const PfoSourceListing *listing, guint most);

/* No more than `most` slots: what lies around the focus, and around the next most notable rows. */
GArray *pfo_source_listing_excerpt (const PfoSourceListing *listing, guint most);

char *pfo_listing_slot_dup_label (const PfoListingSlot *slot);

/* Makes the listing of a function from its aligned lines. */
#pragma once

#include "analysis/lines/pfo-line-alignment.h"
#include "analysis/lines/pfo-line-changes.h"
#include "present/pfo-view-builder.h"
#include "present/source/pfo-source-listing.h"

typedef struct
{
  PfoViewBuilder *builder; /* whose table has a row for each of the lines */
  const PfoLineCosts *costs;
  const PfoLineTest *test; /* of the two sides, which may be one run */
  const GArray *lines;     /* PfoAlignedLine */
  guint32 group;
  PfoLineId focus; /* or no line */
  gboolean with_instructions;
} PfoListingInput;

/* The builder's table keeps the listing. */
PfoSourceListing *pfo_source_list (const PfoListingInput *input);

/* The listing owns it. */
const PfoListingLink *pfo_source_link_callee (const PfoListingInput *input, PfoSourceListing *listing, guint32 group);
void pfo_source_link_others (const PfoListingInput *input, PfoSourceListing *listing);

/* A function's machine code in one run, by source line. */
typedef struct
{
  const PfoInstruction *instruction;
  double cost;
  guint line;         /* an index into the aligned lines; their number where it has none */
  gboolean is_paired; /* the other side has the same operation at this point of the line */
} PfoListedInstruction;

/* In the order of their lines, and then of their addresses. */
GArray *pfo_source_list_instructions (const PfoListingInput *input, guint run);

/* Gives them to the table's rows too, as a column that only JSON shows in full. */
void pfo_source_pair_instructions (GArray *before, GArray *after);
void pfo_source_add_instruction_column (const PfoListingInput *input, guint run, const GArray *listed);

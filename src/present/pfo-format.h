#pragma once

#include "analysis/pfo-options.h"
#include "present/pfo-table.h"

/* A figure for people, in their locale. Returned by value, so that `pfo_format (x, unit).text` can be an argument. */
typedef struct
{
  char text[64];
} PfoFigure;

/* "19.10%", "455.7 s", "12.5 ms", "1.25 G", "28.9×"; "–" for NAN. */
PfoFigure pfo_format (double value, PfoUnit unit);

/* With the unit and the decimals that suit a column whose largest figure is `scale`, so that its digits line up. */
PfoFigure pfo_format_in_column (double value, PfoUnit unit, double scale);

/* With fewer digits, for a sentence or a chart's label: "19.1%", "456 s". */
PfoFigure pfo_format_brief (double value, PfoUnit unit);

/* Brief, and always with a sign: "+0.6 s", "−5.1%". */
PfoFigure pfo_format_signed (double value, PfoUnit unit);

/* JSON's word for a verdict, and the translated one. */
const char *pfo_verdict_to_string (PfoVerdict verdict);
const char *pfo_verdict_get_label (PfoVerdict verdict);

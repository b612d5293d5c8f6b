#pragma once

#include "analysis/pfo-options.h"
#include "present/table/pfo-table.h"

/* A figure for people, in their locale. Returned by value, so that `pfo_format (x, unit).text` can be an argument. */
typedef struct
{
  char text[64];
} PfoFigure;

/* "19.10%", "455.7 s", "12.5 ms", "1.25 G", "28.9×"; "–" for NAN. */
PfoFigure pfo_format (double value, PfoUnit unit);

/* With fewer digits, for a sentence or a chart's label: "19.1%", "456 s". */
PfoFigure pfo_format_brief (double value, PfoUnit unit);

/* Brief, and always with a sign: "+0.6 s", "−5.1%". */
PfoFigure pfo_format_signed (double value, PfoUnit unit);

/* Zero is the default of every member. */
typedef struct
{
  double scale; /* times take the unit and decimals that suit this figure, so that a column's digits line up */
  double step;  /* times show no digit finer than this, which is what the reports can tell */
  gboolean is_brief;
  gboolean is_signed;
} PfoFigureStyle;

PfoFigure pfo_format_styled (double value, PfoUnit unit, PfoFigureStyle style);
#define pfo_format_with(value, unit, ...) pfo_format_styled ((value), (unit), (PfoFigureStyle){ __VA_ARGS__ })

/* JSON's word for a verdict, and the translated one. */
const char *pfo_verdict_to_string (PfoVerdict verdict);
const char *pfo_verdict_get_label (PfoVerdict verdict);

/* The colours of a source listing, wherever it is drawn. Red and green mean slower and faster, so edits have neither:
 * they share one tint, and their marks tell them apart. */
#pragma once

#include "chart/pfo-theme.h"
#include "present/source/pfo-source-listing.h"

/* Behind an edited line, or `is_strong` behind the words of it that differ. */
static inline PfoColor
pfo_source_get_edit_color (const PfoTheme *theme, gboolean is_strong)
{
  const PfoColor yellow = { 0.96F, 0.76F, 0.07F, 1 };

  return pfo_color_mix (theme->background, yellow, (is_strong ? 0.42 : 0.16) * (theme->is_dark ? 0.7 : 1));
}

/* Of the bar behind a line's cost. */
static inline PfoColor
pfo_source_get_cost_color (const PfoTheme *theme, guint run_colour)
{
  return pfo_color_mix (theme->background, pfo_theme_paint (theme, PFO_PAINT (RUN, run_colour)), 0.4);
}

static inline PfoColor
pfo_source_get_tone_color (const PfoTheme *theme, PfoTone tone)
{
  return tone == PFO_TONE_WORSE    ? pfo_theme_paint (theme, PFO_PAINT (SLOWER, 0))
         : tone == PFO_TONE_BETTER ? pfo_theme_paint (theme, PFO_PAINT (FASTER, 0))
         : tone == PFO_TONE_MUTED  ? theme->dim_text
                                   : theme->text;
}

#pragma once

#include "chart/pfo-scene.h"

/* Appends an <svg> element, which is also a whole SVG file. Text stays text, and regions become tooltips; cairo's own
 * SVG surface would give outlines. */
void pfo_svg_append (GString *out, const PfoScene *scene, const char *description);

/* The timeline under every page of a recording. Dragging over a range filters. */
#pragma once

#include "ui/pfo-pane.h"

#define PFO_TYPE_TIMELINE_DOCK (pfo_timeline_dock_get_type ())
G_DECLARE_FINAL_TYPE (PfoTimelineDock, pfo_timeline_dock, PFO, TIMELINE_DOCK, PfoPane)

/* Threads over time; dragging a range filters every page. Takes no room for runs without time stamps. */
#pragma once

#include "ui/pfo-session.h"

#include <adwaita.h>

#define PFO_TYPE_TIMELINE_DOCK (pfo_timeline_dock_get_type ())
G_DECLARE_FINAL_TYPE (PfoTimelineDock, pfo_timeline_dock, PFO, TIMELINE_DOCK, AdwBin)

GtkWidget *pfo_timeline_dock_new (PfoSession *session);

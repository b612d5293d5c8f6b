/* A dot in the colour of a run. Its property "colour" is the run's place in the palette. */
#pragma once

#include <gtk/gtk.h>

#define PFO_TYPE_RUN_DOT (pfo_run_dot_get_type ())
G_DECLARE_FINAL_TYPE (PfoRunDot, pfo_run_dot, PFO, RUN_DOT, GtkWidget)

GtkWidget *pfo_run_dot_new (guint colour);

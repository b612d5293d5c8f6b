/* Lays a widget's children out in lines, as words are, so that a toolbar grows a line where it would be cut. */
#pragma once

#include <gtk/gtk.h>

#define PFO_TYPE_WRAP_LAYOUT (pfo_wrap_layout_get_type ())
G_DECLARE_FINAL_TYPE (PfoWrapLayout, pfo_wrap_layout, PFO, WRAP_LAYOUT, GtkLayoutManager)

/* Replaces the layout of `box`. `spacing` is that within a line. A last child that expands takes the rest of its
 * line, and a child that is not child-visible takes no room. */
void pfo_box_wrap (gpointer box, int spacing);

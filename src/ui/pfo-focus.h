/* Where the keyboard's focus goes in a window: into an area on request, from one area to the next, and back into an
 * area when the widget that had it goes away. */
#pragma once

#include <gtk/gtk.h>

typedef struct PfoFocus PfoFocus;

/* `areas` lie in the order of F6, and end with NULL. The first that shows gets a focus that has nowhere else to go. */
PfoFocus *pfo_focus_new (GtkWindow *window, GtkWidget *const *areas);
void pfo_focus_free (PfoFocus *self);

/* Focuses the area's main widget, as soon as that has something to show, or else its first. */
void pfo_focus_enter (PfoFocus *self, GtkWidget *area);
void pfo_focus_cycle (PfoFocus *self, gboolean backwards);
/* Finds a place for the focus if it has none. */
void pfo_focus_recover (PfoFocus *self);

/* Makes `widget` a main widget of the area that holds it. Of several, the first that takes the focus has it. A
 * template does the same with the style class "main-focus". */
void pfo_focus_prefer (gpointer widget);

/* Small pieces that pages share. */
#pragma once

#include "ui/pfo-session.h"

/* Sets the accessible name. */
void pfo_widget_set_name (gpointer widget, const char *name);

/* Sets the accessible name and the tooltip, as a button with only an icon needs. */
void pfo_widget_describe (gpointer widget, const char *name);

/* Plain text that wraps, aligned to the start. `css_class` may be NULL. */
GtkWidget *pfo_paragraph_new (const char *text, const char *css_class);

void pfo_box_clear (GtkBox *box);

/* Says why a view could not be built. The text can be selected, since it may hold a command. */
GtkWidget *pfo_error_page_new (const char *title, const GError *error);

/* A dot in the colour of a run. */
GtkWidget *pfo_run_dot_new (guint colour);

/* That colour, for the present style. */
GdkRGBA pfo_run_get_rgba (guint colour);

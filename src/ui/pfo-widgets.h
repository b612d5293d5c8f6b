/* Small pieces that pages share. */
#pragma once

#include "chart/pfo-theme.h"
#include "ui/pfo-session.h"

/* Sets the accessible name. */
void pfo_widget_set_name (gpointer widget, const char *name);

/* Sets the accessible name and the tooltip, as a button with only an icon needs. */
void pfo_widget_describe (gpointer widget, const char *name);

/* Plain text that wraps, aligned to the start. `css_class` may be NULL. */
GtkWidget *pfo_paragraph_new (const char *text, const char *css_class);

/* Hides the label while `text` is NULL or empty. */
void pfo_label_show_text (GtkLabel *label, const char *text);

/* A check button that the arrow keys leave; in GTK 4.8 they would toggle it. */
GtkWidget *pfo_check_new (const char *label, gboolean has_mnemonic);

void pfo_box_clear (GtkBox *box);
/* Removes the rows after the first `length`. */
void pfo_list_box_truncate (GtkListBox *list, guint length);

/* Says why a view could not be built. The text can be selected, since it may hold a command. */
GtkWidget *pfo_error_page_new (const char *title, const GError *error);

/* A dot in the colour of a run. */
GtkWidget *pfo_run_dot_new (guint colour);

/* The colours of charts in the present style. */
void pfo_theme_init_for_style (PfoTheme *theme);
/* Likewise, with `widget`'s font. */
void pfo_theme_init_for_widget (PfoTheme *theme, GtkWidget *widget);
GdkRGBA pfo_color_to_rgba (PfoColor color);

/* For a menu label: doubles the underscores. */
char *pfo_escape_mnemonics (const char *text);

/* Pops up at a point of `parent`, and goes for good when it closes. */
void pfo_popover_show_once (GtkPopover *popover, GtkWidget *parent, double x, double y);

/* The section belongs to `menu`. */
GMenu *pfo_menu_add_section (GMenu *menu);

/* Small pieces that pages share. */
#pragma once

#include "chart/pfo-theme.h"
#include "ui/pfo-pane.h"

/* Sets the accessible name. */
void pfo_widget_set_name (gpointer widget, const char *name);

/* Sets the accessible name and the tooltip, as a button with only an icon needs. */
void pfo_widget_describe (gpointer widget, const char *name);

/* Plain text that wraps, aligned to the start. `css_class` may be NULL. */
GtkWidget *pfo_paragraph_new (const char *text, const char *css_class);

/* Forbids a line break within the first `length` bytes of any option in `text`, such as "--call-graph". */
void pfo_attributes_join_options (PangoAttrList *attributes, const char *text, guint length);
/* Likewise, for all of an option of ordinary length in the label's present text. */
void pfo_label_keep_options_whole (GtkLabel *label);

/* Hides the label while `text` is NULL or empty. */
void pfo_label_show_text (GtkLabel *label, const char *text);

/* Likewise, for sentences (char *) in a row. `sentences` may be NULL. */
void pfo_label_show_sentences (GtkLabel *label, const GPtrArray *sentences);

/* A check button that the arrow keys leave; in GTK 4.8 they would toggle it. */
GtkWidget *pfo_check_new (const char *label, gboolean has_mnemonic);

/* Lets the controls within `widget` bind to `options` through the actions "options.NAME". */
void pfo_widget_use_options (gpointer widget, PfoViewOptions *options);

void pfo_box_clear (GtkBox *box);

/* The first mapped widget of that type within `root`, or NULL. */
gpointer pfo_widget_find (GtkWidget *root, GType type);

/* Fills `list` with a row for each item of `model`. `resource` is a builder file with the object "row", whose
 * bindings look up properties of the item; its callbacks are in `scope`, which may be NULL. */
void pfo_list_box_bind (GtkListBox *list, GListModel *model, const char *resource, GtkBuilderScope *scope);

/* Says why a view could not be built. The text can be selected, since it may hold a command. */
GtkWidget *pfo_error_page_new (const char *title, const GError *error);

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

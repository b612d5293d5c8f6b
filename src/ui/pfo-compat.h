/* What the toolkit has deprecated since the oldest supported version, and what that version offers only through the
 * private children of its widgets. It is kept here so that it is replaced in one place. */
#pragma once

#include <adwaita.h>

/* Questions to the user. A callback runs at most once, and only while `owner`, a widget of the parent window, lives. */

typedef enum
{
  PFO_CHOOSE_FILES,
  PFO_CHOOSE_FOLDER,
  PFO_CHOOSE_SAVE,
} PfoChooseKind;

/* `paths` holds at least one path. Not called when the user cancels. */
typedef void (*PfoChosenFunc) (GtkWidget *owner, const char *const *paths, gpointer data);

/* `name` is the suggested file name of PFO_CHOOSE_SAVE. `free_data` may be NULL. */
void pfo_choose (GtkWidget *owner, PfoChooseKind kind, const char *title, const char *name, PfoChosenFunc chosen,
                 gpointer data, GDestroyNotify free_data);

typedef struct
{
  const char *id;
  const char *label; /* with a mnemonic */
  AdwResponseAppearance appearance;
} PfoAnswer;

/* `extra` is the widget that was given to pfo_ask(). */
typedef void (*PfoAnsweredFunc) (GtkWidget *owner, const char *id, GtkWidget *extra, gpointer data);

typedef struct
{
  const char *heading;
  const char *body;     /* plain text, or NULL */
  GtkWidget *extra;     /* shown under the body, or NULL */
  PfoAnswer answers[4]; /* Escape gives the first and Enter the last; a NULL id ends them */
} PfoQuestion;

void pfo_ask (GtkWidget *owner, const PfoQuestion *question, PfoAnsweredFunc answered, gpointer data,
              GDestroyNotify free_data);

/* A message with a Close button. */
void pfo_tell (GtkWidget *owner, const char *heading, const char *body);

/* A side pane at the start of `content`. The stateful `action`, a boolean, is told whether it shows. */
GtkWidget *pfo_split_new (GtkWidget *side, GtkWidget *content, GSimpleAction *action);
void pfo_split_set_shown (GtkWidget *split, gboolean shown);
/* Whether the side pane slides over the content, instead of taking room from it. */
void pfo_split_set_overlaid (GtkWidget *split, gboolean overlaid);

/* `pages` end with NULL. */
GtkWindow *pfo_preferences_window_new (GtkWindow *parent, const char *title, AdwPreferencesPage *const *pages);

/* Takes the properties of the toolkit's About window, ended by NULL. */
GtkWindow *pfo_about_window_new (const char *first_property, ...) G_GNUC_NULL_TERMINATED;

/* Shows accelerators, which spaces part, as key caps. */
GtkWidget *pfo_shortcut_label_new (const char *keys);

/* Makes the bar appear at once: keys that are typed before a sliding bar's first frame would be lost. */
void pfo_search_bar_skip_transition (GtkSearchBar *bar);

/* List and column views. `content` is the widget that a factory made. */

/* The row that holds a cell's content, or NULL. */
GtkWidget *pfo_cell_get_row (GtkWidget *content);

/* The content of the first cell of the row that has the focus, or NULL. */
GtkWidget *pfo_column_view_get_focused_content (GtkColumnView *view);

void pfo_column_view_scroll_to (GtkColumnView *view, guint position);

/* The button that heads each column, in order. */
GPtrArray *pfo_column_view_list_headings (GtkColumnView *view);
/* A column's title is only a string, so colour and alignment are set on the label that shows it. May be NULL. */
GtkLabel *pfo_heading_get_label (GtkWidget *heading);

/* Makes a column's heading clickable, without sorting the model. */
void pfo_column_make_sortable (GtkColumnViewColumn *column);
/* Of such columns, the one that has the arrow, or NULL. */
GtkColumnViewColumn *pfo_column_view_get_sorted (GtkColumnView *view, gboolean *ascending);

/* Gives the focus to the row of a list view after or before that of `content`. */
void pfo_list_view_focus_neighbour (GtkWidget *content, gboolean is_after);

GdkRGBA pfo_widget_get_text_color (GtkWidget *widget);

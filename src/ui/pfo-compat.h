/* What the toolkit has deprecated since the oldest supported version, kept here so that it is replaced in one place. */
#pragma once

#include <adwaita.h>

/* Questions to the user. A callback runs at most once, and only while `owner`, a widget of the parent window, lives. */

typedef enum
{
  PFO_CHOOSE_FILES,
  PFO_CHOOSE_FOLDER,
  PFO_CHOOSE_SAVE,
} PfoChoice;

/* `paths` holds at least one path. Not called when the user cancels. */
typedef void (*PfoChosenFunc) (GtkWidget *owner, const char *const *paths, gpointer data);

/* `name` is the suggested file name of PFO_CHOOSE_SAVE. `free_data` may be NULL. */
void pfo_choose (GtkWidget *owner, PfoChoice choice, const char *title, const char *name, PfoChosenFunc chosen,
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

/* For a header bar: the pages of `stack`, or where they do not fit the title, and the pages in `bar`. */
GtkWidget *pfo_switcher_new (AdwViewStack *stack, AdwViewSwitcherBar *bar);
void pfo_switcher_update (GtkWidget *switcher, const char *title, gboolean has_pages);

GdkRGBA pfo_widget_get_text_color (GtkWidget *widget);

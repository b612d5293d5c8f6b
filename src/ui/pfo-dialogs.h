/* Questions to the user. The toolkit has replaced these calls since the oldest supported version, so they stand here
 * alone. Each call's callback runs at most once, and only while `owner`, a widget of the parent window, is alive. */
#pragma once

#include <adwaita.h>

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

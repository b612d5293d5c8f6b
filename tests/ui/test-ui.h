/* Drives real windows from within the test program. Run it through tests/ui/on-display; warnings are fatal. */
#pragma once

#include "support/test-files.h"
#include "ui/window/pfo-window.h"

/* In place of g_test_init(). */
void test_ui_init (int *argc, char ***argv);

/* A settled window of 1280×800, with inputs as on a command line. */
PfoWindow *test_ui_open (const char *input, ...) G_GNUC_NULL_TERMINATED;
PfoWindow *test_ui_open_empty (void);

/* Closes it without saving, and checks that it is freed. */
void test_ui_close (PfoWindow *window);

/* Runs the main loop until no work is left and all is drawn. */
void test_ui_settle (void);

/* Runs the main loop until `condition` holds, for what comes from a timer, a file monitor or another process. */
#define test_ui_wait_until(condition)                                   \
  G_STMT_START                                                          \
  {                                                                     \
    gint64 deadline = g_get_monotonic_time () + 2 * G_TIME_SPAN_MINUTE; \
    while (!(condition))                                                \
      {                                                                 \
        g_assert_cmpint (g_get_monotonic_time (), <, deadline);         \
        if (!g_main_context_iteration (NULL, FALSE))                    \
          g_usleep (10 * G_TIME_SPAN_MILLISECOND);                      \
      }                                                                 \
  }                                                                     \
  G_STMT_END

/* Each settles afterwards. `target` is in GVariant's text form, or NULL. */
void test_ui_activate (gpointer widget, const char *action, const char *target);
void test_ui_show_view (PfoWindow *window, const char *view);

/* Presses the button, or menu item, that shows `text` or has it as its tooltip. */
void test_ui_click (gpointer root, const char *text);

/* Answers the open message dialog, after typing `text` into its field unless that is NULL. */
void test_ui_answer (const char *id, const char *text);

/* The first mapped widget of that type, or NULL. */
gpointer test_ui_find (gpointer root, GType type);

/* The newest visible window of that type, or NULL. */
gpointer test_ui_find_window (GType type);

/* The text of every mapped label and table cell, a line each. */
char *test_ui_dup_text (gpointer root);
gboolean test_ui_shows (gpointer root, const char *text);

#define test_ui_assert_shows(root, text)                                              \
  G_STMT_START                                                                        \
  {                                                                                   \
    if (!test_ui_shows ((root), (text)))                                              \
      g_error ("%s: “%s” is not in:\n%s", G_STRLOC, (text), test_ui_dup_text (root)); \
  }                                                                                   \
  G_STMT_END

/* Adds inputs to a session, off the main thread. What fails is named in the window's banner, and the rest stays. */
#pragma once

#include "ui/pfo-pane.h"

/* Files and folders. They join the recent files. */
void pfo_open_paths (PfoSession *session, const char *const *paths);

/* As on a command line: also "-" and NAME=FILE. */
void pfo_open_arguments (PfoSession *session, const char *const *arguments);

/* `label` names the run. */
void pfo_open_bytes (PfoSession *session, GBytes *bytes, const char *label);

/* Copied files, or a report's text. */
void pfo_open_clipboard (PfoSession *session, GdkClipboard *clipboard);

/* Lets files and text be dropped on `widget`. */
void pfo_open_accept_drops (PfoSession *session, GtkWidget *widget);

/* The pages of the window, and the views that each shows. */
#pragma once

#include "ui/pfo-session.h"

typedef struct
{
  const char *name;  /* that of its first view */
  const char *title; /* untranslated */
  const char *icon;
  GtkWidget *(*create) (PfoSession *session);
  const char *other_views[3];
} PfoPage;

#define PFO_N_PAGES 6
extern const PfoPage pfo_pages[PFO_N_PAGES];

/* The index of the page that shows `view`; the first page for a view that none shows. */
guint pfo_pages_find (const char *view);

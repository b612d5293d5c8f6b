/* The pages of the window. A page is the view whose descriptor gives it a title; the views that name it as their host
 * are its tabs. */
#pragma once

#include "ui/pfo-pane.h"

typedef enum
{
  PFO_PAGE_OWN = 1 << 0,          /* it has a widget of its own */
  PFO_PAGE_NO_SEARCH = 1 << 1,    /* a search leads to the functions */
  PFO_PAGE_WHOLE_WINDOW = 1 << 2, /* it hides the timeline, and the details do not open by themselves */
  PFO_PAGE_WIDE = 1 << 3,         /* the runs make way for it, unless the window is wide */
} PfoPageFlags;

/* In order; NULL past the last. */
const PfoViewType *pfo_page_get (guint index);

/* The first page for a view that none shows. */
const PfoViewType *pfo_page_of (const PfoViewType *view);

PfoPageFlags pfo_page_get_flags (const PfoViewType *page);

/* The digit that leads to it together with Alt, or 0. */
guint pfo_page_get_digit (const PfoViewType *page);
/* Those keys, as GTK names them; NULL where it has none. */
char *pfo_page_dup_accelerator (const PfoViewType *page);

GtkWidget *pfo_page_new (const PfoViewType *page, PfoSession *session);

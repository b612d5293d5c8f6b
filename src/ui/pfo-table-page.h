/* A page that shows one of a few views: its controls, headline, charts, table and notes.
 *
 *   "view-shown" (PfoView *)
 *   "key-activated" (const char *key)    a row, or its part of a chart; returns TRUE where that led somewhere
 */
#pragma once

#include "ui/pfo-table-view.h"

typedef struct
{
  const char *name;  /* of the view */
  const char *label; /* untranslated */
  gboolean has_charts;
} PfoPageView;

#define PFO_TYPE_TABLE_PAGE (pfo_table_page_get_type ())
G_DECLARE_FINAL_TYPE (PfoTablePage, pfo_table_page, PFO, TABLE_PAGE, AdwBin)

/* `views` is static, and ends with a NULL name. */
PfoTablePage *pfo_table_page_new (PfoSession *session, const PfoPageView *views);

/* The control shows with that view only. */
void pfo_table_page_add_control (PfoTablePage *self, const char *view, GtkWidget *control);

PfoTableView *pfo_table_page_get_table (PfoTablePage *self);

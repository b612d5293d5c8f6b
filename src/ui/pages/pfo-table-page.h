/* The ordinary page: the tabs and controls of its views, then the headline, charts, table and notes of one. */
#pragma once

#include "ui/pfo-pane.h"

#define PFO_TYPE_TABLE_PAGE (pfo_table_page_get_type ())
G_DECLARE_FINAL_TYPE (PfoTablePage, pfo_table_page, PFO, TABLE_PAGE, PfoPane)

GtkWidget *pfo_table_page_new (PfoSession *session, const PfoViewType *page);

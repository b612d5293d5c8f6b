/* The user's choice of columns and of their widths. It holds for a view and a column's id, so for all runs alike, and
 * is kept in the settings. */
#pragma once

#include "present/pfo-view.h"

/* By the user's choice, or else by the view's. */
gboolean pfo_columns_is_shown (const PfoView *view, const PfoTableColumn *column);
/* Whether it must show even where room is short. */
gboolean pfo_columns_is_required (const PfoView *view, const PfoTableColumn *column);
/* Of PfoTableColumn, in the table's order. */
GPtrArray *pfo_columns_list_shown (const PfoView *view);
void pfo_columns_set_shown (const PfoView *view, const char *id, gboolean shown);

/* 0 unless the user has resized it. */
int pfo_columns_get_width (const PfoView *view, const PfoTableColumn *column);
void pfo_columns_remember_width (const PfoView *view, const PfoTableColumn *column, int width);

/* Forgets the view's choices and widths. */
void pfo_columns_reset (const PfoView *view);

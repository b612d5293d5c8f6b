/* Works out which rows a table shows, on any thread. */
#pragma once

#include "present/pfo-view.h"

typedef struct
{
  /* Asked, all owned. */
  PfoView *view;
  const PfoTableColumn *sort;
  gboolean ascending;
  char *search;
  GBytes *open; /* a byte for each row; NULL: as `open_all` says, and the rows of `open_keys` */
  gboolean open_all;
  GStrv open_keys; /* or NULL */
  char *selection; /* the key of the row to select, where `selected` is PFO_NO_ROW */
  gboolean reveal; /* open the selected row's ancestors */

  /* Answered, as are `open` and `selected`. */
  guint32 selected;
  GArray *rows;   /* guint32 */
  guint position; /* of `selected`, or G_MAXUINT */
} PfoRowOrder;

gboolean pfo_row_order_compute (PfoRowOrder *order, const PfoJob *job, GError **error);
void pfo_row_order_free (PfoRowOrder *order);

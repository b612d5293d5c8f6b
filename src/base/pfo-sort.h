/* Stable sorting by 64-bit keys, in time linear in the number of items. */
#pragma once

#include <glib.h>

typedef struct
{
  guint64 key;
  guint32 index;
} PfoSortItem;

/* Above the key of every number. */
#define PFO_SORT_ABSENT (G_MAXUINT64 - 1)

/* NAN gives PFO_SORT_ABSENT in either direction. */
guint64 pfo_sort_key (double value, gboolean ascending);

void pfo_sort_items (PfoSortItem *items, guint n);

/* Sorts by `texts[item.index]` without regard to ASCII case. No text may be NULL, and the keys are overwritten. */
void pfo_sort_items_by_text (PfoSortItem *items, guint n, const char *const *texts, gboolean ascending);

/* The indices (guint32) of the weights that are not NAN, the largest first. */
GArray *pfo_rank (const double *weights, guint n);

/* `n` doubles, all NAN. */
double *pfo_absent_new (gsize n);

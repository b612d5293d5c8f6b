/* Breaks a program down into a tree of parts: namespaces, or folders and files. A function lies in the same part in
 * all runs, or a comparison would show changes that are none. */
#pragma once

#include "analysis/compare/pfo-buckets.h"

/* Gives empty buckets their `names`, which are whole paths, and their `parents`, and puts each function in its
 * innermost part. The functions that have no part share a bucket whose name is NULL. */
void pfo_breakdown_fill_namespaces (PfoBuckets *buckets, const PfoMatching *matching);
void pfo_breakdown_fill_files (PfoBuckets *buckets, const PfoMatching *matching);

/* These take any named buckets; modules and categories are trees of one level. */

/* PFO_NONE at the top. */
guint32 pfo_part_get_parent (const PfoBuckets *buckets, guint32 part);
/* Whether `part` is `outer` or lies in it. Every part lies in PFO_NONE. */
gboolean pfo_part_is_within (const PfoBuckets *buckets, guint32 part, guint32 outer);
/* What a part's name adds to that of one which holds it: `vector` for `std::vector`. */
const char *pfo_part_get_name_within (const PfoBuckets *buckets, guint32 part, guint32 outer);
/* For each function of a repeat, the part at that depth which holds it, or PFO_NONE. NULL below the deepest part. */
guint32 *pfo_parts_dup_level (const PfoBuckets *buckets, guint repeat, guint depth);

/* ONE View's nested files, which are Lua tables up to 2.15 and after that JSON, mostly with commas that JSON forbids.
 * One lenient reader takes both. */
#pragma once

#include <glib.h>

typedef struct
{
  char *key;           /* NULL in a list */
  char *text;          /* of a string or a word */
  double number;       /* or NAN */
  GPtrArray *children; /* PfoMaqaoNode; empty for a plain value */
} PfoMaqaoNode;

/* NULL where the brackets do not close, or the file is too deep or too large. */
PfoMaqaoNode *pfo_maqao_tree_parse (GBytes *bytes);
void pfo_maqao_node_free (PfoMaqaoNode *node);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoMaqaoNode, pfo_maqao_node_free)

/* Never NULL: what is not there is an empty node. */
const PfoMaqaoNode *pfo_maqao_node_get (const PfoMaqaoNode *node, const char *key);
guint pfo_maqao_node_count (const PfoMaqaoNode *node);
#define pfo_maqao_node_at(node, index) ((const PfoMaqaoNode *) g_ptr_array_index ((node)->children, (index)))

#include "import/maqao/pfo-maqao-tree.h"

#include <math.h>

#define MAX_DEPTH 32
#define MAX_BYTES (16 << 20)

void
pfo_maqao_node_free (PfoMaqaoNode *node)
{
  g_free (node->key);
  g_free (node->text);
  g_clear_pointer (&node->children, g_ptr_array_unref);
  g_free (node);
}

static PfoMaqaoNode *
add_node (PfoMaqaoNode *parent, char **key)
{
  PfoMaqaoNode *node = g_new (PfoMaqaoNode, 1);

  *node = (PfoMaqaoNode){ g_steal_pointer (key), .number = NAN };
  if (parent->children == NULL)
    parent->children = g_ptr_array_new_with_free_func ((GDestroyNotify) pfo_maqao_node_free);
  g_ptr_array_add (parent->children, node);
  return node;
}

static gboolean
read_nodes (GScanner *scanner, PfoMaqaoNode *root)
{
  PfoMaqaoNode *open[MAX_DEPTH] = { root };
  g_autofree char *key = NULL;
  guint depth = 0;

  for (GTokenType token; (token = g_scanner_get_next_token (scanner)) != G_TOKEN_EOF;)
    if (token == G_TOKEN_LEFT_CURLY || token == G_TOKEN_LEFT_BRACE)
      {
        if (++depth == MAX_DEPTH)
          return FALSE;
        open[depth] = add_node (open[depth - 1], &key);
      }
    else if (token == G_TOKEN_RIGHT_CURLY || token == G_TOKEN_RIGHT_BRACE)
      {
        if (depth-- == 0)
          return FALSE;
      }
    else if (token == G_TOKEN_FLOAT)
      add_node (open[depth], &key)->number = scanner->value.v_float;
    else if (token == G_TOKEN_STRING)
      {
        char *text = g_utf8_make_valid (scanner->value.v_string, -1);
        int next = (int) g_scanner_peek_next_token (scanner);

        if (key == NULL && (next == ':' || next == '='))
          key = text;
        else
          add_node (open[depth], &key)->text = text;
      }
    else if (token == G_TOKEN_ERROR)
      return FALSE;
  return depth == 0 && root->children != NULL;
}

PfoMaqaoNode *
pfo_maqao_tree_parse (GBytes *bytes)
{
  g_autoptr (PfoMaqaoNode) root = g_new0 (PfoMaqaoNode, 1);
  gsize length;
  const char *text = g_bytes_get_data (bytes, &length);
  GScanner *scanner;
  gboolean is_whole;

  if (length == 0 || length > MAX_BYTES)
    return NULL;
  scanner = g_scanner_new (NULL);
  scanner->config->identifier_2_string = scanner->config->int_2_float = scanner->config->scan_identifier_1char = TRUE;
  scanner->config->scan_octal = FALSE;
  g_scanner_input_text (scanner, text, (guint) length);
  is_whole = read_nodes (scanner, root);
  g_scanner_destroy (scanner);
  if (!is_whole)
    return NULL;
  /* JSON wraps in braces what Lua writes as `name = { … }`. */
  if (pfo_maqao_node_at (root, 0)->key == NULL)
    return g_ptr_array_steal_index (root->children, 0);
  return g_steal_pointer (&root);
}

guint
pfo_maqao_node_count (const PfoMaqaoNode *node)
{
  return node->children != NULL ? node->children->len : 0;
}

const PfoMaqaoNode *
pfo_maqao_node_get (const PfoMaqaoNode *node, const char *key)
{
  static const PfoMaqaoNode empty = { .number = NAN };

  for (guint i = 0; i < pfo_maqao_node_count (node); i++)
    if (g_strcmp0 (pfo_maqao_node_at (node, i)->key, key) == 0)
      return pfo_maqao_node_at (node, i);
  return &empty;
}

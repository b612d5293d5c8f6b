#include "analysis/filter/pfo-stack-edit.h"

#include "symbols/pfo-module-name.h"
#include "symbols/pfo-symbol-key.h"
#include "symbols/pfo-symbol.h"

/* How far up a stack a recursive call is looked for, so that very deep stacks stay linear. */
#define RECURSION_REACH 1000

/* Nodes keep their ids while steps run. A node is live while it is its own heir, and a live node's parent is live. */
typedef struct
{
  const PfoRun *run;
  PfoId *parent;
  PfoId *heir; /* the live node that takes this one's samples, or PFO_NONE */
} Edit;

static gboolean
module_fits (const char *wanted, const char *name, gboolean any_program)
{
  g_autofree char *wanted_key = pfo_module_name_key (wanted);
  g_autofree char *key = pfo_module_name_key (name);

  return g_str_equal (wanted_key, key)
         || (any_program && pfo_module_name_classify (wanted) == PFO_MODULE_KIND_PROGRAM
             && pfo_module_name_classify (name) == PFO_MODULE_KIND_PROGRAM);
}

static gboolean
symbol_fits (const char *name, const PfoSymbolKey *wanted, const char *symbol)
{
  g_auto (PfoSymbolKey) key = { 0 };
  g_autofree char *decoded = pfo_symbol_decode (symbol);
  g_autofree char *merged_name = NULL;

  if (g_str_equal (name, symbol) || g_strcmp0 (name, decoded) == 0)
    return TRUE;
  pfo_symbol_key_init (&key, symbol);
  if (key.kind == PFO_SYMBOL_FUNCTION && wanted->kind == PFO_SYMBOL_FUNCTION)
    return g_str_equal (key.base, wanted->base)
           && (key.parameters == NULL || wanted->parameters == NULL
               || g_str_equal (key.parameters, wanted->parameters));
  merged_name = pfo_symbol_key_to_name (&key);
  return g_str_equal (name, merged_name);
}

guint8 *
pfo_stack_edit_mark_targets (const PfoRun *run, const PfoFilterStep *step)
{
  gboolean whole_module = step->kind == PFO_FILTER_COLLAPSE_MODULE;
  guint8 *marks = g_new0 (guint8, run->functions->len + 1);
  g_autofree guint8 *modules = g_new0 (guint8, run->modules->len + 1);
  g_auto (PfoSymbolKey) wanted = { 0 };
  gboolean named = FALSE;

  if (whole_module ? step->module == NULL : step->name == NULL)
    return marks;
  /* A run that lacks the program may have it under another name. */
  for (guint pass = 0; pass < 2 && !named; pass++)
    for (guint m = 0; m < run->modules->len; m++)
      named |= modules[m] = step->module == NULL || module_fits (step->module, pfo_run_module (run, m)->name, pass);
  if (!whole_module)
    pfo_symbol_key_init (&wanted, step->name);
  for (guint f = 0; f < run->functions->len; f++)
    {
      const PfoFunction *function = pfo_run_function (run, f);

      if (function->module == PFO_NONE ? !whole_module : modules[function->module])
        marks[f] = whole_module || symbol_fits (step->name, &wanted, function->symbol);
    }
  return marks;
}

static PfoId
function_of (const Edit *edit, PfoId node)
{
  return pfo_run_frame (edit->run, pfo_run_node (edit->run, node)->frame)->function;
}

/* A recursive call takes the place of the outer one, and so keeps its own line and address. */
static void
fold_recursion (Edit *edit, PfoId node)
{
  PfoId function = function_of (edit, node), up = edit->parent[node];

  for (guint i = 0; i < RECURSION_REACH && up != PFO_NONE; i++, up = edit->parent[up])
    if (function_of (edit, up) == function)
      {
        edit->parent[node] = edit->parent[up];
        return;
      }
}

static void
apply_to_node (Edit *edit, PfoFilterKind kind, const guint8 *marks, PfoId node)
{
  gboolean had_parent = edit->parent[node] != PFO_NONE;
  PfoId parent = had_parent ? edit->heir[edit->parent[node]] : PFO_NONE;
  gboolean marked = marks[function_of (edit, node)];
  gboolean parent_marked = parent != PFO_NONE && marks[function_of (edit, parent)];

  edit->parent[node] = parent;
  switch (kind)
    {
    case PFO_FILTER_FOCUS:
      if (parent == PFO_NONE && !marked)
        edit->heir[node] = PFO_NONE;
      break;
    case PFO_FILTER_EXCLUDE:
      if (marked || (had_parent && parent == PFO_NONE))
        edit->heir[node] = PFO_NONE;
      break;
    case PFO_FILTER_MERGE:
      /* A root has no caller to take its own cost, so it stays, without its callees. */
      if (marked && parent != PFO_NONE)
        edit->heir[node] = parent;
      else if (parent_marked)
        edit->parent[node] = PFO_NONE;
      break;
    case PFO_FILTER_COLLAPSE_MODULE:
      if (marked && parent_marked)
        edit->heir[node] = parent;
      break;
    default:
      fold_recursion (edit, node);
    }
}

static void
apply_step (Edit *edit, const PfoFilterStep *step)
{
  g_autofree guint8 *marks = pfo_stack_edit_mark_targets (edit->run, step);

  for (PfoId node = 0; node < edit->run->nodes->len; node++)
    if (edit->heir[node] == node)
      apply_to_node (edit, step->kind, marks, node);
    else if (edit->heir[node] != PFO_NONE)
      edit->heir[node] = edit->heir[edit->heir[node]];
}

PfoId *
pfo_stack_edit_apply (const PfoFilter *filter, const PfoRun *run, PfoRun *derived)
{
  guint n_nodes = run->nodes->len;
  g_autofree PfoId *parent = g_new (PfoId, n_nodes + 1);
  g_autofree PfoId *heir = g_new (PfoId, n_nodes + 1);
  PfoId *map = g_new (PfoId, n_nodes + 1);
  Edit edit = { run, parent, heir };

  for (PfoId node = 0; node < n_nodes; node++)
    {
      parent[node] = pfo_run_node (run, node)->parent;
      heir[node] = node;
    }
  for (guint i = 0; i < pfo_filter_get_n_steps (filter); i++)
    if (pfo_filter_get_step (filter, i)->kind >= PFO_FILTER_FOCUS)
      apply_step (&edit, pfo_filter_get_step (filter, i));

  g_array_set_size (derived->nodes, 0);
  for (PfoId node = 0; node < n_nodes; node++)
    if (heir[node] == node)
      {
        PfoNode kept = { parent[node] != PFO_NONE ? map[parent[node]] : PFO_NONE, pfo_run_node (run, node)->frame };
        PfoFrame frame = *pfo_run_frame (run, kept.frame);

        /* Nothing holds a root. */
        if (kept.parent == PFO_NONE && frame.inlined)
          {
            frame.inlined = FALSE;
            kept.frame = pfo_run_ensure_frame (derived, &frame);
          }
        map[node] = derived->nodes->len;
        g_array_append_val (derived->nodes, kept);
      }
    else
      map[node] = heir[node] != PFO_NONE ? map[heir[node]] : PFO_NONE;
  return map;
}

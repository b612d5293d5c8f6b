/* Lays a run's machine code on the lines of a listing. */
#include "present/source/pfo-source-lister.h"

#include <glib/gi18n.h>

static int
compare_instructions (gconstpointer a, gconstpointer b)
{
  const PfoListedInstruction *x = a, *y = b;

  return x->line != y->line ? (x->line > y->line) - (x->line < y->line)
                            : (x->instruction > y->instruction) - (x->instruction < y->instruction);
}

/* The functions that hold the group's code in a repeat: its own, and those that it was inlined into. */
static guint8 *
mark_holders (const PfoMatching *matching, guint repeat, guint32 group)
{
  const PfoRun *run = matching->scope->repeats[repeat].data;
  guint8 *holders = g_new0 (guint8, run->functions->len + 1);
  g_autofree PfoId *symbols = g_new (PfoId, run->nodes->len + 1);

  for (PfoId id = 0; id < run->nodes->len; id++)
    {
      const PfoNode *node = pfo_run_node (run, id);
      const PfoFrame *frame = pfo_run_frame (run, node->frame);
      gboolean shares_address =
          node->parent != PFO_NONE && frame->address != 0
          && pfo_run_frame (run, pfo_run_node (run, node->parent)->frame)->address == frame->address;

      symbols[id] = shares_address ? symbols[node->parent] : frame->function;
      holders[symbols[id]] |= matching->group_of[repeat][frame->function] == group;
    }
  return holders;
}

static void
add_repeat (const PfoListingInput *input, guint repeat, GHashTable *index_of, GArray *listed)
{
  const PfoMatching *matching = input->costs->matching;
  const PfoScopeRepeat *data = &matching->scope->repeats[repeat];
  g_autofree guint8 *holders = mark_holders (matching, repeat, input->group);
  guint previous = input->lines->len;

  for (guint i = 0; i < data->profile->instructions->len; i++)
    {
      const PfoInstruction *instruction = &g_array_index (data->profile->instructions, PfoInstruction, i);
      gboolean is_own = matching->group_of[repeat][instruction->function] == input->group;

      if (!is_own && !holders[instruction->function])
        continue;

      const char *file =
          instruction->file != NULL ? instruction->file : pfo_run_function (data->data, instruction->function)->file;
      PfoLineId id = pfo_line_matching_identify (input->costs->lines, input->group, data->run, file, instruction->line);
      guint line = GPOINTER_TO_UINT (g_hash_table_lookup (index_of, &id)) - 1;

      if (!is_own && (line == PFO_NONE || !g_array_index (input->lines, PfoAlignedLine, line).is_own))
        continue;
      /* Code from a place that is not listed, such as a system header, goes with the code before it. */
      previous = line != PFO_NONE ? line : previous;
      g_array_append_vals (listed, &(PfoListedInstruction){ instruction, 0, previous }, 1);
    }
}

/* Repeats of one build have the same instruction at each address. */
static void
add_costs (const PfoListingInput *input, guint run, GArray *listed)
{
  const PfoScope *scope = input->costs->matching->scope;
  g_autoptr (GHashTable) by_address = g_hash_table_new (g_int64_hash, g_int64_equal);
  guint n_repeats = scope->runs[run].n_repeats;

  for (guint i = 0; i < listed->len; i++)
    {
      PfoListedInstruction *entry = &g_array_index (listed, PfoListedInstruction, i);

      /* Some reports print no addresses. */
      if (entry->instruction->address == 0)
        entry->cost = entry->instruction->share / 100 * input->test->lines[run != input->test->lines[0]->run]->total;
      else
        g_hash_table_insert (by_address, (gpointer) &entry->instruction->address, entry);
    }
  for (const PfoScopeRepeat *repeat = pfo_scope_first_repeat (scope, run);
       repeat < pfo_scope_first_repeat (scope, run) + n_repeats; repeat++)
    for (guint i = 0; i < repeat->profile->instructions->len; i++)
      {
        const PfoInstruction *instruction = &g_array_index (repeat->profile->instructions, PfoInstruction, i);
        PfoListedInstruction *entry =
            instruction->share > 0 ? g_hash_table_lookup (by_address, &instruction->address) : NULL;

        if (entry != NULL && g_strcmp0 (entry->instruction->text, instruction->text) == 0)
          entry->cost += instruction->share / 100 * pfo_basis_total (repeat, input->test->pair.basis) / n_repeats;
      }
}

GArray *
pfo_source_list_instructions (const PfoListingInput *input, guint run)
{
  const PfoScopeRun *repeats = &input->costs->matching->scope->runs[run];
  g_autoptr (GHashTable) index_of = g_hash_table_new (pfo_line_id_hash_func, pfo_line_id_equal_func);
  GArray *listed = g_array_new (FALSE, FALSE, sizeof (PfoListedInstruction));

  for (guint i = 0; i < input->lines->len; i++)
    g_hash_table_insert (index_of, &g_array_index (input->lines, PfoAlignedLine, i).id, GUINT_TO_POINTER (i + 1));
  for (guint r = 0; r < repeats->n_repeats && listed->len == 0; r++)
    add_repeat (input, repeats->first_repeat + r, index_of, listed);
  add_costs (input, run, listed);
  g_array_sort (listed, compare_instructions);
  return listed;
}

/* A line of text for each instruction, with its source line and its operation. Operands differ in any two builds. */
static PfoSourceText *
spell_operations (const GArray *listed)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < listed->len; i++)
    {
      const PfoListedInstruction *entry = &g_array_index (listed, PfoListedInstruction, i);
      const char *words = entry->instruction->text != NULL ? entry->instruction->text : "";

      g_string_append_printf (text, "%u_%.*s\n", entry->line, (int) strcspn (words, " \t\r\n"), words);
    }
  return pfo_source_text_new (text->str, (gssize) text->len);
}

void
pfo_source_pair_instructions (GArray *before, GArray *after)
{
  g_autoptr (PfoSourceText) from = spell_operations (before);
  g_autoptr (PfoSourceText) to = spell_operations (after);
  g_autoptr (PfoLineMap) map = from != NULL && to != NULL ? pfo_line_map_new (from, to) : NULL;

  for (guint i = 0, last = 0; map != NULL && i < before->len; i++)
    {
      PfoListedInstruction *entry = &g_array_index (before, PfoListedInstruction, i);
      guint other = pfo_line_map_forward (map, i + 1);

      /* Rows cannot cross, as blocks that were moved do. */
      if (other <= last || g_array_index (after, PfoListedInstruction, other - 1).line != entry->line)
        continue;
      entry->is_paired = g_array_index (after, PfoListedInstruction, other - 1).is_paired = TRUE;
      last = other;
    }
}

void
pfo_source_add_instruction_column (const PfoListingInput *input, guint run, const GArray *listed)
{
  PfoTable *table = input->builder->table;
  PfoTableColumn *column =
      pfo_table_add_column (table, "instructions", _ ("Instructions"), (int) run, PFO_UNIT_TEXT, PFO_COLUMN_HIDDEN);
  GPtrArray *nodes = g_ptr_array_new_with_free_func ((GDestroyNotify) json_node_unref);

  for (guint32 row = 0; row < table->n_rows; row++)
    g_ptr_array_add (nodes, json_node_new (JSON_NODE_ARRAY));
  pfo_table_keep (table, nodes, (GDestroyNotify) g_ptr_array_unref);
  column->nodes = (JsonNode *const *) nodes->pdata;
  for (guint i = 0; i < listed->len && g_array_index (listed, PfoListedInstruction, i).line < table->n_rows;)
    {
      guint row = g_array_index (listed, PfoListedInstruction, i).line;
      g_autoptr (GString) text = g_string_new (NULL);
      JsonArray *array = json_array_new ();

      for (; i < listed->len && g_array_index (listed, PfoListedInstruction, i).line == row; i++)
        {
          const PfoListedInstruction *entry = &g_array_index (listed, PfoListedInstruction, i);
          g_autofree char *address = g_strdup_printf ("%" G_GINT64_MODIFIER "x", entry->instruction->address);
          const char *words = entry->instruction->text != NULL ? entry->instruction->text : "";
          JsonObject *object = json_object_new ();

          json_object_set_string_member (object, "address", address);
          json_object_set_string_member (object, "text", words);
          json_object_set_double_member (object, "cost", entry->cost);
          json_array_add_object_element (array, object);
          g_string_append_printf (text, "%s%s", text->len > 0 ? "; " : "", words);
        }
      json_node_take_array (nodes->pdata[row], array);
      column->texts[row] = pfo_table_intern (table, text->str);
    }
}

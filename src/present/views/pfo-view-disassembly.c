/* Cost by instruction. */
#include "present/views/pfo-views.h"

#include <glib/gi18n.h>

static GPtrArray *
list_instructions (const PfoViewBuilder *builder, guint run, const guint8 *subject)
{
  GArray *all = builder->scope->repeats[run].profile->instructions;
  GPtrArray *listing = g_ptr_array_new ();

  for (guint i = 0; i < all->len; i++)
    if (subject[builder->matching->group_of[run][g_array_index (all, PfoInstruction, i).function]])
      g_ptr_array_add (listing, &g_array_index (all, PfoInstruction, i));
  return listing;
}

static void
add_listing (PfoViewBuilder *builder, guint run, const GPtrArray *listing)
{
  PfoTable *table = builder->table;
  PfoTableColumn *addresses, *shares;
  /* Some listings print no addresses. */
  gboolean has_addresses = ((const PfoInstruction *) g_ptr_array_index (listing, listing->len - 1))->address != 0;

  for (guint i = 0; i < listing->len; i++)
    {
      const PfoInstruction *instruction = g_ptr_array_index (listing, i);
      guint32 group = builder->matching->group_of[run][instruction->function];
      PfoRowKey key = pfo_matching_get_key (builder->matching, group);
      PfoRow *row = pfo_table_add_row (table, PFO_ROW_INSTRUCTION, PFO_NO_ROW, instruction->text);

      key.kind = PFO_ROW_INSTRUCTION;
      key.part.place = has_addresses ? instruction->address : i;
      row->key = pfo_table_intern_key (table, &key);
      row->group = group;
      row->file = instruction->file;
      row->line = instruction->line;
    }
  addresses = pfo_table_add_column (table, "address", _ ("Address"), PFO_NO_RUN, PFO_UNIT_TEXT, 0);
  pfo_table_add_column (table, "name", _ ("Instruction"), PFO_NO_RUN, PFO_UNIT_NAME, 0);
  shares = pfo_table_add_column (table, "share", _ ("Share"), (int) builder->scope->repeats[run].run, PFO_UNIT_PERCENT,
                                 PFO_COLUMN_BAR);
  pfo_table_add_column (table, "file", _ ("Source"), PFO_NO_RUN, PFO_UNIT_SOURCE, 0);
  for (guint i = 0; i < listing->len; i++)
    {
      const PfoInstruction *instruction = g_ptr_array_index (listing, i);

      addresses->texts[i] =
          has_addresses ? pfo_table_printf (table, "%" G_GINT64_MODIFIER "x", instruction->address) : NULL;
      if (instruction->share > 0)
        shares->numbers[i] = instruction->share;
    }
}

/* Addresses mean nothing in another build, so this shows one run: the chosen one, else the next that has the code. */
static gboolean
build (PfoViewBuilder *builder, GError **error)
{
  const PfoScope *scope = builder->scope;
  guint first = scope->runs[pfo_view_get_chosen_run (builder, scope->baseline)].first_repeat;
  guint32 group;
  g_autofree guint8 *subject = pfo_view_mark_subject (builder, &group, error);

  if (subject == NULL)
    return FALSE;
  for (guint i = 0; i < scope->n_repeats; i++)
    {
      guint repeat = (first + i) % scope->n_repeats;
      const PfoScopeRun *run = &scope->runs[scope->repeats[repeat].run];
      g_autoptr (GPtrArray) listing = list_instructions (builder, repeat, subject);

      if (listing->len == 0)
        continue;
      add_listing (builder, repeat, listing);
      pfo_view_set_headline (builder->view, _ ("The machine code of %s in %s"), builder->matching->groups[group].name,
                             run->name);
      if (run->n_repeats > 1)
        pfo_view_add_note (builder->view, _ ("The shares are those of one repeat."));
      return TRUE;
    }
  g_set_error (error, PFO_ERROR, PFO_ERROR_NO_DATA,
               _ ("No machine code is known for this function. Open perf.data where its binaries are, or the output of "
                  "“perf annotate --stdio”."));
  return FALSE;
}

const PfoViewType pfo_disassembly_view = {
  .name = "disassembly",
  .title = N_ ("Disassembly"),
  .summary = N_ ("List the machine code of one function"),
  .flags = PFO_VIEW_OF_SELECTION,
  .options = PFO_OPTIONS ({ "function", PFO_OPTION_TEXT, N_ ("The function to show") },
                          { "run", PFO_OPTION_RUN, N_ ("The run whose code is shown") }),
  .build = build,
  .detail = PFO_SCOPE_FULL,
};

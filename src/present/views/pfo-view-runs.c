/* The facts of the runs: all of them, or the settings that differ. */
#include "present/views/pfo-views.h"

#include <glib/gi18n.h>

#include "present/wording/pfo-run-facts.h"

static void
fill_table (PfoTable *table, const GPtrArray *facts)
{
  for (guint i = 0; i < facts->len; i++)
    pfo_table_add_row (table, PFO_ROW_FACT, PFO_NO_ROW, ((const PfoRunFact *) g_ptr_array_index (facts, i))->label);
  pfo_table_add_column (table, "name", _ ("Run"), PFO_NO_RUN, PFO_UNIT_NAME, 0);
  for (guint run = 0; run < table->n_runs; run++)
    {
      PfoTableColumn *column = pfo_table_add_column (table, "text", "", (int) run, PFO_UNIT_TEXT, 0);

      for (guint i = 0; i < facts->len; i++)
        column->texts[i] = ((const PfoRunFact *) g_ptr_array_index (facts, i))->texts[run];
    }
}

static GPtrArray *
collect (PfoViewBuilder *builder)
{
  GPtrArray *facts = pfo_run_facts_collect (builder->scope);

  pfo_table_keep (builder->table, facts, (GDestroyNotify) g_ptr_array_unref);
  return facts;
}

gboolean
pfo_build_runs (PfoViewBuilder *builder, GError **error)
{
  fill_table (builder->table, collect (builder));
  return TRUE;
}

/* A fact that only some reports state is not known to differ. */
static gboolean
differs (const PfoRunFact *fact)
{
  const char *first = NULL;

  for (guint i = 0; i < fact->n_texts; i++)
    if (first == NULL)
      first = fact->texts[i];
    else if (fact->texts[i] != NULL && !g_str_equal (first, fact->texts[i]))
      return TRUE;
  return FALSE;
}

static void
drop_common_words (PfoRunFact *fact)
{
  g_autoptr (GPtrArray) lists = g_ptr_array_new_with_free_func ((GDestroyNotify) g_strfreev);

  for (guint i = 0; i < fact->n_texts; i++)
    g_ptr_array_add (lists, fact->texts[i] != NULL ? g_strsplit (fact->texts[i], " ", -1) : NULL);
  for (guint i = 0; i < fact->n_texts; i++)
    {
      char **words = g_ptr_array_index (lists, i);
      GString *own;

      if (words == NULL)
        continue;
      own = g_string_new (NULL);
      for (; *words != NULL; words++)
        {
          gboolean is_common = TRUE;

          for (guint j = 0; is_common && j < lists->len; j++)
            is_common = g_ptr_array_index (lists, j) == NULL || g_strv_contains (g_ptr_array_index (lists, j), *words);
          if (!is_common)
            g_string_append_printf (own, "%s%s", own->len > 0 ? " " : "", *words);
        }
      g_free (fact->texts[i]);
      fact->texts[i] = g_string_free (own->len > 0 ? own : g_string_append (own, _ ("(only the common ones)")), FALSE);
    }
}

gboolean
pfo_build_differences (PfoViewBuilder *builder, GError **error)
{
  GPtrArray *facts = collect (builder);

  for (guint i = facts->len; i-- > 0;)
    {
      PfoRunFact *fact = g_ptr_array_index (facts, i);

      if (!fact->is_setting || !differs (fact))
        g_ptr_array_remove_index (facts, i);
      else if (fact->is_flags)
        drop_common_words (fact);
    }
  fill_table (builder->table, facts);
  if (facts->len == 0)
    pfo_view_set_headline (builder->view, _ ("The reports show no difference in how these runs were built or run"));
  return TRUE;
}

/* How the runs were built or run differently. */
#include "present/views/pfo-views.h"

#include <glib/gi18n.h>

#include "present/wording/pfo-run-facts.h"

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

static gboolean
build (PfoViewBuilder *builder, GError **error)
{
  GPtrArray *facts = pfo_run_facts_collect (builder->scope);

  for (guint i = facts->len; i-- > 0;)
    {
      PfoRunFact *fact = g_ptr_array_index (facts, i);

      if (!fact->is_setting || !differs (fact))
        g_ptr_array_remove_index (facts, i);
      else if (fact->is_flags)
        drop_common_words (fact);
    }
  pfo_run_facts_fill_table (facts, builder->table);
  if (facts->len == 0)
    pfo_view_set_headline (builder->view, _ ("The reports show no difference in how these runs were built or run"));
  return TRUE;
}

const PfoViewType pfo_differences_view = {
  .name = "differences",
  .title = N_ ("What else differs"),
  .summary = N_ ("Show how the runs were built or run differently"),
  .build = build,
  .detail = PFO_SCOPE_SOURCES,
  .page = { .host = &pfo_compare_view, .tab = N_ ("What Else Differs") },
  .deck = { PFO_DECK_PART_APPENDIX, 3, PFO_DECK_NOT_ALONE | PFO_DECK_NOT_IN_SERIES },
};

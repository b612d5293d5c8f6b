#include "analysis/compare/pfo-buckets.h"

#include "analysis/breakdown/pfo-breakdown.h"
#include "symbols/pfo-category.h"

/* The heading under which a reader keeps the report's own category of a function. */
#define REPORTED_CATEGORY "Category"

PfoBuckets *
pfo_buckets_new (const PfoScope *scope, gboolean of_loops)
{
  PfoBuckets *buckets = g_new0 (PfoBuckets, 1);

  buckets->scope = scope;
  buckets->of_loops = of_loops;
  buckets->of = g_new (guint32 *, scope->n_repeats);
  for (guint r = 0; r < scope->n_repeats; r++)
    {
      guint n = of_loops ? scope->repeats[r].data->loops->len : scope->repeats[r].data->functions->len;

      buckets->of[r] = g_new (guint32, n + 1);
      memset (buckets->of[r], 0xff, n * sizeof (guint32));
    }
  return buckets;
}

void
pfo_buckets_free (PfoBuckets *buckets)
{
  for (guint r = 0; !buckets->borrows && r < buckets->scope->n_repeats; r++)
    g_free (buckets->of[r]);
  if (!buckets->borrows)
    g_free (buckets->of);
  g_clear_pointer (&buckets->names, g_ptr_array_unref);
  g_clear_pointer (&buckets->parents, g_array_unref);
  g_free (buckets);
}

const PfoColumn *
pfo_columns_find_other (const PfoColumns *columns, const char *title)
{
  for (guint i = 0; i < columns->all->len; i++)
    {
      const PfoColumn *column = g_ptr_array_index (columns->all, i);

      if (column->role == PFO_ROLE_OTHER && g_strcmp0 (column->title, title) == 0)
        return column;
    }
  return NULL;
}

static void
fill_modules (PfoBuckets *buckets, const PfoMatching *matching)
{
  for (guint m = 0; m < matching->modules->groups->len; m++)
    g_ptr_array_add (buckets->names, (gpointer) pfo_module_group (matching->modules, m)->name);
  for (guint r = 0; r < matching->scope->n_repeats; r++)
    {
      const PfoRun *data = matching->scope->repeats[r].data;

      for (PfoId f = 0; f < data->functions->len; f++)
        buckets->of[r][f] = pfo_module_matching_get (matching->modules, r, pfo_run_function (data, f)->module);
    }
}

/* A function is in one category in all runs, or a comparison would show changes that are none. */
static const char *
classify (PfoCategorizer *categorizer, const PfoMatching *matching, guint32 group, const PfoColumn **reported_by_repeat)
{
  const char *reported = NULL, *module = NULL;

  for (guint i = 0; i < matching->groups[group].n_members && (reported == NULL || module == NULL); i++)
    {
      const PfoMember *member = pfo_matching_member (matching, group, i);

      if (reported == NULL && reported_by_repeat[member->repeat] != NULL)
        reported = pfo_column_get_text (reported_by_repeat[member->repeat], member->function);
      if (module == NULL)
        module = pfo_member_module (matching, member);
      if (module == NULL && (pfo_member_function (matching, member)->flags & PFO_FUNCTION_KERNEL))
        module = "[kernel]";
    }
  return pfo_categorizer_classify (categorizer, matching->groups[group].name, module, reported);
}

static void
fill_categories (PfoBuckets *buckets, const PfoMatching *matching, const GPtrArray *rules)
{
  g_autofree const char **rule_list = g_new0 (const char *, (rules != NULL ? rules->len : 0) + 1);
  g_autofree const PfoColumn **reported = g_new (const PfoColumn *, matching->scope->n_repeats);
  g_autoptr (GHashTable) ids = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (PfoCategorizer) categorizer = NULL;

  for (guint i = 0; rules != NULL && i < rules->len; i++)
    rule_list[i] = g_ptr_array_index (rules, i);
  categorizer = pfo_categorizer_new (rule_list);
  for (guint r = 0; r < matching->scope->n_repeats; r++)
    reported[r] = pfo_columns_find_other (&matching->scope->repeats[r].profile->functions, REPORTED_CATEGORY);

  for (guint32 group = 0; group < matching->n_groups; group++)
    {
      const char *category = classify (categorizer, matching, group, reported);
      gpointer id;

      if (!g_hash_table_lookup_extended (ids, category, NULL, &id))
        {
          id = GUINT_TO_POINTER (buckets->names->len);
          g_hash_table_insert (ids, (gpointer) category, id);
          g_ptr_array_add (buckets->names, (gpointer) category);
        }
      for (guint i = 0; i < matching->groups[group].n_members; i++)
        {
          const PfoMember *member = pfo_matching_member (matching, group, i);

          buckets->of[member->repeat][member->function] = GPOINTER_TO_UINT (id);
        }
    }
}

PfoBuckets *
pfo_buckets_new_by (const PfoMatching *matching, PfoGrouping by, const GPtrArray *category_rules)
{
  PfoBuckets *buckets;

  if (by == PFO_BY_FUNCTION)
    return g_memdup2 (&(PfoBuckets){ matching->scope, matching->n_groups, matching->group_of, .borrows = TRUE,
                                     .matching = matching, .doubts = matching->doubts },
                      sizeof (PfoBuckets));

  buckets = pfo_buckets_new (matching->scope, FALSE);
  buckets->names = g_ptr_array_new ();
  if (by == PFO_BY_MODULE)
    fill_modules (buckets, matching);
  else if (by == PFO_BY_NAMESPACE)
    pfo_breakdown_fill_namespaces (buckets, matching);
  else if (by == PFO_BY_FILE)
    pfo_breakdown_fill_files (buckets, matching);
  else
    fill_categories (buckets, matching, category_rules);
  buckets->n = buckets->names->len;
  return buckets;
}

guint32
pfo_buckets_of_group (const PfoBuckets *buckets, const PfoMatching *matching, guint32 group)
{
  const PfoMember *member = pfo_matching_member (matching, group, 0);

  return buckets->of[member->repeat][member->function];
}

const PfoColumns *
pfo_buckets_get_columns (const PfoBuckets *buckets, guint repeat)
{
  const PfoProfile *profile = buckets->scope->repeats[repeat].profile;

  return buckets->columns != NULL ? &buckets->columns[repeat]
         : buckets->of_loops      ? &profile->loops
                                  : &profile->functions;
}

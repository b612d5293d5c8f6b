#include "present/costs/pfo-cost-table.h"

#include <glib/gi18n.h>

#include "base/pfo-sort.h"
#include "present/advice/pfo-advice-wording.h"
#include "present/charts/pfo-part-words.h"
#include "present/source/pfo-line-table.h"
#include "symbols/pfo-category.h"

/* Less than this many percent is what rounding leaves. */
#define LEAST_UNLISTED 0.005

static gboolean
unfolds (const PfoMatching *matching, guint32 group)
{
  return matching->groups[group].is_merged || pfo_matching_is_folded (matching, group);
}

/* One bucket for each spelling of each group that unfolds. */
static PfoBuckets *
member_buckets_new (const PfoMatching *matching)
{
  PfoBuckets *buckets = pfo_buckets_new (matching->scope, FALSE);

  for (guint32 group = 0; group < matching->n_groups; group++)
    {
      g_autoptr (GHashTable) ids = NULL;

      if (!unfolds (matching, group))
        continue;
      ids = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
      for (guint i = 0; i < matching->groups[group].n_members; i++)
        {
          const PfoMember *member = pfo_matching_member (matching, group, i);
          g_autofree char *spelling = g_strconcat (pfo_member_function (matching, member)->symbol, "\t",
                                                   pfo_member_module (matching, member), NULL);
          gpointer id;

          if (!g_hash_table_lookup_extended (ids, spelling, NULL, &id))
            {
              id = GUINT_TO_POINTER (buckets->n++);
              g_hash_table_insert (ids, g_steal_pointer (&spelling), id);
            }
          buckets->of[member->repeat][member->function] = GPOINTER_TO_UINT (id);
        }
    }
  return buckets;
}

static void
row_set_init (PfoRowSet *set, const PfoBuckets *buckets)
{
  if (buckets->n == 0)
    return;
  set->buckets = buckets;
  set->row_of = g_new (guint32, buckets->n);
  memset (set->row_of, 0xff, buckets->n * sizeof *set->row_of);
}

void
pfo_cost_table_init (PfoCostTable *self, PfoViewBuilder *builder, PfoGrouping by, PfoNesting nesting)
{
  *self = (PfoCostTable){ .builder = builder, .table = builder->table, .by = by, .unlisted_row = PFO_NO_ROW };
  self->lines = by == PFO_BY_LINE || by == PFO_BY_LOOP ? pfo_cost_table_sum_lines (self) : NULL;
  self->main = self->lines != NULL ? self->lines->buckets
                                   : pfo_buckets_new_by (builder->matching, by, builder->study->category_rules);
  row_set_init (&self->sets[PFO_SET_MAIN], self->main);
  if (by == PFO_BY_FUNCTION && (nesting & PFO_NEST_MEMBERS))
    row_set_init (&self->sets[PFO_SET_MEMBERS], self->members = member_buckets_new (builder->matching));
  if (by == PFO_BY_FUNCTION && (nesting & PFO_NEST_LOOPS))
    {
      self->loops = pfo_loop_matching_new (builder->matching);
      row_set_init (&self->sets[PFO_SET_LOOPS], self->loops->buckets);
    }
}

void
pfo_cost_table_clear (PfoCostTable *self)
{
  for (guint i = 0; i < PFO_N_SETS; i++)
    g_clear_pointer (&self->sets[i].row_of, g_free);
  if (self->lines == NULL)
    g_clear_pointer (&self->main, pfo_buckets_free);
  g_clear_pointer (&self->lines, pfo_line_costs_free);
  g_clear_pointer (&self->members, pfo_buckets_free);
  g_clear_pointer (&self->loops, pfo_loop_matching_free);
}

static void
add_member_rows (PfoCostTable *self, guint32 group, guint32 parent)
{
  const PfoMatching *matching = self->builder->matching;
  g_autoptr (GPtrArray) spellings = pfo_matching_list_spellings (matching, group);
  PfoRowKey key = pfo_matching_get_key (matching, group);

  key.kind = PFO_ROW_MEMBER;
  for (guint i = 0; i < spellings->len; i++)
    {
      const PfoMember *member = g_ptr_array_index (spellings, i);
      const PfoFunction *function = pfo_member_function (matching, member);
      PfoRow *row = pfo_table_add_row (self->table, PFO_ROW_MEMBER, parent, function->symbol);

      row->group = group;
      row->module = pfo_member_module (matching, member);
      row->file = function->file;
      row->line = function->line;
      row->last_line = function->last_line;
      key.part.name = row->name;
      key.part.module = row->module;
      row->key = pfo_table_intern_key (self->table, &key);
      self->sets[PFO_SET_MEMBERS].row_of[self->members->of[member->repeat][member->function]] = self->table->n_rows - 1;
    }
}

void
pfo_cost_table_add_loop_row (PfoCostTable *self, guint32 id, guint32 parent)
{
  const PfoLoopGroup *loop = pfo_loop_group (self->loops, id);
  guint32 *row_of = self->sets[PFO_SET_LOOPS].row_of;
  g_autofree char *title = pfo_loop_dup_title (loop->loop);
  g_autofree char *key = pfo_loop_dup_key (self->loops, self->builder->matching, id);
  PfoRow *row = pfo_table_add_group_row (self->table, PFO_ROW_LOOP,
                                         loop->parent != PFO_NONE ? row_of[loop->parent] : parent, loop->group);

  row->name = pfo_table_intern (self->table, title);
  row->file = loop->loop->file;
  row->line = loop->loop->line;
  row->last_line = loop->loop->last_line;
  row->key = pfo_table_intern (self->table, key);
  row_of[id] = self->table->n_rows - 1;
}

static void
add_loop_rows (PfoCostTable *self, guint32 group, guint32 parent)
{
  for (guint32 id = pfo_loop_matching_first (self->loops, group); id != PFO_NONE;
       id = pfo_loop_matching_next (self->loops, id))
    pfo_cost_table_add_loop_row (self, id, parent);
}

char *
pfo_bucket_dup_key (const PfoMatching *matching, const PfoBuckets *buckets, PfoGrouping by, guint32 bucket)
{
  if (by == PFO_BY_FUNCTION)
    return pfo_matching_dup_key (matching, bucket);
  if (by == PFO_BY_MODULE)
    return pfo_row_key_dup (PFO_ROW_MODULE, pfo_module_group (matching->modules, bucket)->key);
  return pfo_row_key_dup (pfo_grouping_get_words (by)->kind,
                          buckets->names->pdata[bucket] != NULL ? buckets->names->pdata[bucket] : "");
}

const char *
pfo_bucket_get_label (const PfoBuckets *buckets, PfoGrouping by, guint32 bucket)
{
  const char *name = g_ptr_array_index (buckets->names, bucket);

  return by == PFO_BY_CATEGORY ? pfo_category_label (name)
         : name != NULL        ? name
                               : _ (pfo_grouping_get_words (by)->unnamed);
}

PfoGrouping
pfo_key_get_grouping (const char *key)
{
  PfoRowKind kind = pfo_row_key_get_kind (key);

  for (PfoGrouping by = PFO_BY_MODULE; by <= PFO_BY_FILE; by++)
    if (pfo_grouping_get_words (by)->kind == kind)
      return by;
  return PFO_BY_FUNCTION;
}

guint32
pfo_buckets_find_key (const PfoMatching *matching, const PfoBuckets *buckets, PfoGrouping by, const char *key)
{
  if (by == PFO_BY_FUNCTION)
    return pfo_matching_find_key (matching, key);
  for (guint32 bucket = 0; bucket < buckets->n; bucket++)
    {
      g_autofree char *own = pfo_bucket_dup_key (matching, buckets, by, bucket);

      if (g_str_equal (own, key))
        return bucket;
    }
  return PFO_NONE;
}

static void
add_bucket_row (PfoCostTable *self, guint32 bucket)
{
  g_autofree char *key = pfo_bucket_dup_key (self->builder->matching, self->main, self->by, bucket);
  PfoRow *row = pfo_table_add_row (self->table, pfo_grouping_get_words (self->by)->kind, PFO_NO_ROW,
                                   pfo_table_intern (self->table, pfo_bucket_get_label (self->main, self->by, bucket)));

  row->key = pfo_table_intern (self->table, key);
  if (self->by == PFO_BY_MODULE)
    row->module = g_ptr_array_index (self->main->names, bucket);
}

void
pfo_cost_table_add_rows (PfoCostTable *self, const double *weights)
{
  g_autoptr (GArray) ranks = pfo_rank (weights, self->main->n);

  pfo_table_reserve (self->table, ranks->len + 1);
  for (guint i = 0; i < ranks->len; i++)
    {
      guint32 bucket = g_array_index (ranks, guint32, i), row = self->table->n_rows;

      self->sets[PFO_SET_MAIN].row_of[bucket] = row;
      if (self->by != PFO_BY_FUNCTION)
        {
          (self->lines != NULL ? pfo_cost_table_add_line_row : add_bucket_row) (self, bucket);
          continue;
        }
      pfo_table_add_group_row (self->table, PFO_ROW_FUNCTION, PFO_NO_ROW, bucket);
      if (self->sets[PFO_SET_MEMBERS].buckets != NULL && unfolds (self->builder->matching, bucket))
        add_member_rows (self, bucket, row);
      if (self->sets[PFO_SET_LOOPS].buckets != NULL)
        add_loop_rows (self, bucket, row);
    }
}

void
pfo_cost_table_add_unlisted_row (PfoCostTable *self)
{
  self->unlisted_row = self->table->n_rows;
  pfo_table_add_row (self->table, PFO_ROW_UNLISTED, PFO_NO_ROW, _ ("Not listed"))->key =
      pfo_table_intern_key (self->table, &(PfoRowKey){ PFO_ROW_UNLISTED });
}

double
pfo_scope_get_unlisted (const PfoScope *scope, guint run)
{
  double rest = 100 - scope->runs[run].listed;

  if (pfo_scope_first_repeat (scope, run)->profile->functions.by_role[PFO_ROLE_SHARE] == NULL)
    return NAN;
  return rest >= LEAST_UNLISTED ? rest : 0;
}

gboolean
pfo_scope_has_unlisted (const PfoScope *scope)
{
  for (guint run = 0; run < scope->n_runs; run++)
    if (pfo_scope_get_unlisted (scope, run) > 0)
      return TRUE;
  return FALSE;
}

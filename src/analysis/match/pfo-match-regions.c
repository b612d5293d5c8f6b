/* Smart matching of OpenMP regions, which every compiler names and counts in its own way. The source position decides
 * where both sides have one, else the region's rank in its parent. Two regions of one run are never one. */
#include "analysis/match/pfo-spellings.h"

/* Compilers put a region on its directive or on the statement after it. */
#define LINE_SLACK 3

/* Bounds the pairs that are tried; no real function has so many regions. */
#define MAX_CANDIDATES 256

typedef struct
{
  guint32 spelling;
  guint32 module;
  const char *symbol;
  const char *file; /* interned, or NULL */
  guint line;
  PfoSymbolKey key;
  guint8 *runs;        /* by run, whether it has this spelling */
  guint8 *united_runs; /* the same with the spellings united with it; kept up to date in the earliest */
} Region;

typedef struct
{
  PfoSpellings *spellings;
  Region **region_of; /* by spelling; NULL for other functions */
  guint n_runs;
} Regions;

static guint8 *
runs_of (Regions *self, const Region *region)
{
  return self->region_of[pfo_spellings_find (self->spellings, region->spelling)]->united_runs;
}

static gboolean
occur_together (Regions *self, const Region *a, const Region *b)
{
  const guint8 *runs_a = runs_of (self, a), *runs_b = runs_of (self, b);

  for (guint r = 0; r < self->n_runs; r++)
    if (runs_a[r] && runs_b[r])
      return TRUE;
  return FALSE;
}

static void
unite (Regions *self, const Region *a, const Region *b, PfoMatchReason reasons)
{
  guint8 *runs_a = runs_of (self, a), *runs_b = runs_of (self, b);

  for (guint r = 0; r < self->n_runs; r++)
    runs_a[r] = runs_b[r] = runs_a[r] | runs_b[r];
  pfo_spellings_unite (self->spellings, a->spelling, b->spelling, reasons);
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int
compare_parents (gconstpointer pa, gconstpointer pb)
{
  const Region *a = *(Region *const *) pa, *b = *(Region *const *) pb;

  return a->module != b->module ? COMPARE (a->module, b->module) : strcmp (a->key.base, b->key.base);
}

static int
compare_sources (gconstpointer pa, gconstpointer pb)
{
  const Region *a = *(Region *const *) pa, *b = *(Region *const *) pb;

  return a->module != b->module ? COMPARE (a->module, b->module) : COMPARE (a->line, b->line);
}

static gboolean
parents_fit (const Region *a, const Region *b)
{
  if (a->key.base[0] == '\0' || b->key.base[0] == '\0')
    return a->file != NULL && a->file == b->file;
  return g_str_equal (a->key.base, b->key.base) && (a->file == NULL || b->file == NULL || a->file == b->file)
         && (a->key.parameters == NULL || b->key.parameters == NULL
             || g_str_equal (a->key.parameters, b->key.parameters));
}

/* The same region under another module name, and the cold part or clone of a region. */
static void
unite_copies (Regions *self, Region **family, guint n)
{
  for (guint i = 0; i < n; i++)
    for (guint j = i + 1; j < n; j++)
      {
        const Region *a = family[i], *b = family[j];

        if (self->spellings->all[a->spelling].qualifier == self->spellings->all[b->spelling].qualifier
            && g_str_equal (a->symbol, b->symbol))
          unite (self, a, b, PFO_MATCH_NONE);
        else if (((a->key.reasons | b->key.reasons) & PFO_MATCH_CLONE) && a->key.ordinal == b->key.ordinal
                 && a->key.line == b->key.line && parents_fit (a, b) && occur_together (self, a, b))
          unite (self, a, b, PFO_MATCH_NONE);
      }
}

static void
unite_by_source (Regions *self, Region **on_line, guint n)
{
  for (guint i = 0; i < n && on_line[0]->line != 0; i++)
    for (guint j = i + 1; j < n; j++)
      if (parents_fit (on_line[i], on_line[j]) && !occur_together (self, on_line[i], on_line[j]))
        unite (self, on_line[i], on_line[j], PFO_MATCH_SOURCE);
}

static gboolean
differ_in_digits_only (const char *a, const char *b)
{
  for (;; a++, b++)
    {
      a += strspn (a, "0123456789");
      b += strspn (b, "0123456789");
      if (*a != *b || *a == '\0')
        return *a == *b;
    }
}

/* A report lists only the regions above its threshold, so equal ranks are not proof against other evidence. */
static gboolean
rank_may_decide (const Region *a, const Region *b)
{
  if (!parents_fit (a, b))
    return FALSE;
  if (strstr (a->symbol, "_omp_fn.") != NULL && strstr (b->symbol, "_omp_fn.") != NULL)
    return a->key.ordinal == b->key.ordinal;
  return a->line == 0 || b->line == 0 || MAX (a->line, b->line) - MIN (a->line, b->line) <= LINE_SLACK
         || differ_in_digits_only (a->symbol, b->symbol);
}

static int
compare_ordinals (gconstpointer pa, gconstpointer pb)
{
  const Region *a = *(Region *const *) pa, *b = *(Region *const *) pb;

  return a->key.line != b->key.line ? COMPARE (a->key.line, b->key.line) : COMPARE (a->key.ordinal, b->key.ordinal);
}

static int
compare_lines (gconstpointer pa, gconstpointer pb)
{
  return COMPARE ((*(Region *const *) pa)->line, (*(Region *const *) pb)->line);
}

/* The regions of one parent that a run has, under that run's own spellings and in source order. */
static GPtrArray *
list_in_run (Regions *self, Region **family, guint n, guint run)
{
  GPtrArray *list = g_ptr_array_new ();
  gboolean all_have_lines = TRUE;

  for (guint i = 0; i < n; i++)
    {
      gboolean is_new = family[i]->runs[run];

      for (guint j = 0; is_new && j < list->len; j++)
        is_new = runs_of (self, g_ptr_array_index (list, j)) != runs_of (self, family[i]);
      if (is_new)
        {
          g_ptr_array_add (list, family[i]);
          all_have_lines &= family[i]->line != 0;
        }
    }
  g_ptr_array_sort (list, all_have_lines ? compare_lines : compare_ordinals);
  return list;
}

/* Ranks are compared between runs that have equally many regions in the parent. */
static void
unite_by_rank (Regions *self, Region **family, guint n)
{
  g_autoptr (GHashTable) first_by_count = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref);

  for (guint run = 0; run < self->n_runs && family[0]->key.base[0] != '\0'; run++)
    {
      g_autoptr (GPtrArray) list = list_in_run (self, family, n, run);
      GPtrArray *first = g_hash_table_lookup (first_by_count, GUINT_TO_POINTER (list->len));

      if (first == NULL)
        g_hash_table_insert (first_by_count, GUINT_TO_POINTER (list->len), g_ptr_array_ref (list));
      for (guint i = 0; first != NULL && i < list->len; i++)
        {
          const Region *a = g_ptr_array_index (first, i), *b = g_ptr_array_index (list, i);

          if (rank_may_decide (a, b) && !occur_together (self, a, b))
            unite (self, a, b, PFO_MATCH_NONE);
        }
    }
}

/* Applies a rule to each set of regions that compare as equal. */
static void
apply_rule (Regions *self, GPtrArray *regions, GCompareFunc compare, void (*rule) (Regions *, Region **, guint))
{
  Region **sorted = (Region **) regions->pdata;

  g_ptr_array_sort (regions, compare);
  for (guint start = 0, end = 0; start < regions->len; start = end)
    {
      while (end < regions->len && compare (&sorted[start], &sorted[end]) == 0)
        end++;
      if (end - start > 1 && end - start <= MAX_CANDIDATES)
        rule (self, sorted + start, end - start);
    }
}

static void
region_free (gpointer data)
{
  Region *region = data;

  pfo_symbol_key_clear (&region->key);
  g_free (region->runs);
  g_free (region->united_runs);
  g_free (region);
}

static Region *
region_new (Regions *self, guint32 spelling)
{
  Region *region = g_new0 (Region, 1);

  region->spelling = spelling;
  region->symbol = self->spellings->all[spelling].symbol;
  region->module = pfo_spellings_get_module (self->spellings, spelling);
  region->runs = g_new0 (guint8, self->n_runs);
  region->united_runs = g_new0 (guint8, self->n_runs);
  pfo_symbol_key_init (&region->key, region->symbol);
  region->line = region->key.line;
  return region;
}

static void
note_runs_and_sources (Regions *self)
{
  const PfoMatching *matching = self->spellings->matching;

  for (guint r = 0; r < self->n_runs; r++)
    for (PfoId f = 0; f < matching->scope->repeats[r].data->functions->len; f++)
      {
        const PfoFunction *function = pfo_run_function (matching->scope->repeats[r].data, f);
        Region *region = self->region_of[matching->group_of[r][f]];

        if (region == NULL)
          continue;
        region->runs[r] = region->united_runs[r] = TRUE;
        if (region->file == NULL && function->file != NULL)
          {
            region->file = pfo_spellings_intern_file (self->spellings, function->file);
            region->line = function->line != 0 ? function->line : region->line;
          }
      }
}

void
pfo_spellings_unite_regions (PfoSpellings *spellings, const GArray *ids)
{
  g_autoptr (GPtrArray) regions = g_ptr_array_new_with_free_func (region_free);
  g_autofree Region **region_of = g_new0 (Region *, spellings->n);
  Regions self = { spellings, region_of, spellings->matching->scope->n_repeats };

  for (guint i = 0; i < ids->len; i++)
    {
      guint32 id = g_array_index (ids, guint32, i);

      region_of[id] = region_new (&self, id);
      g_ptr_array_add (regions, region_of[id]);
    }
  note_runs_and_sources (&self);
  apply_rule (&self, regions, compare_parents, unite_copies);
  apply_rule (&self, regions, compare_sources, unite_by_source);
  apply_rule (&self, regions, compare_parents, unite_by_rank);
}

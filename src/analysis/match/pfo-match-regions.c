/* Smart matching of OpenMP regions, which every compiler names and counts in its own way. The source position decides
 * where both sides have one, else the region's rank in its parent. Two regions of one run are never one. */
#include "analysis/match/pfo-match-rules.h"

/* Compilers put a region on its directive or on the statement after it. */
#define LINE_SLACK 3

/* Without the texts, a region with no parent in its name is believed to have moved this far at most. */
#define MAX_BLIND_SHIFT 20

/* Bounds the pairs that are tried; no real function has so many regions. */
#define MAX_CANDIDATES 256

typedef struct
{
  guint32 spelling;
  guint32 module;
  const char *symbol;
  const char *file; /* interned, or NULL */
  guint line;       /* in the first version of the file that has the region */
  guint own_line;
  const PfoSourceText *version; /* that `line` counts in; NULL where the text is unknown */
  PfoSymbolKey key;
  guint8 *repeats;        /* by repeat, whether it has this spelling */
  guint8 *united_repeats; /* the same with the spellings united with it; kept up to date in the earliest */
} Region;

typedef struct
{
  PfoSpellings *spellings;
  Region **region_of; /* by spelling; NULL for other functions */
  guint n_repeats;
} Regions;

static guint8 *
repeats_of (Regions *self, const Region *region)
{
  return self->region_of[pfo_spellings_find (self->spellings, region->spelling)]->united_repeats;
}

static gboolean
occur_together (Regions *self, const Region *a, const Region *b)
{
  const guint8 *repeats_a = repeats_of (self, a), *repeats_b = repeats_of (self, b);

  for (guint r = 0; r < self->n_repeats; r++)
    if (repeats_a[r] && repeats_b[r])
      return TRUE;
  return FALSE;
}

static void
unite (Regions *self, const Region *a, const Region *b, PfoMatchReason reasons)
{
  guint8 *repeats_a = repeats_of (self, a), *repeats_b = repeats_of (self, b);

  for (guint r = 0; r < self->n_repeats; r++)
    repeats_a[r] = repeats_b[r] = repeats_a[r] | repeats_b[r];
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

static int
compare_symbols (gconstpointer pa, gconstpointer pb)
{
  const Region *a = *(Region *const *) pa, *b = *(Region *const *) pb;

  return a->module != b->module ? COMPARE (a->module, b->module) : strcmp (a->symbol, b->symbol);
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

static gboolean
have_one_symbol (const Regions *self, const Region *a, const Region *b)
{
  return self->spellings->all[a->spelling].qualifier == self->spellings->all[b->spelling].qualifier
         && g_str_equal (a->symbol, b->symbol);
}

/* The same region under another module name, and the cold part or clone of a region. */
static void
unite_copies (Regions *self, Region **family, guint n)
{
  for (guint i = 0; i < n; i++)
    for (guint j = i + 1; j < n; j++)
      {
        const Region *a = family[i], *b = family[j];

        if (have_one_symbol (self, a, b)
            && self->spellings->all[a->spelling].line == self->spellings->all[b->spelling].line)
          unite (self, a, b, PFO_MATCH_NONE);
        else if (((a->key.reasons | b->key.reasons) & PFO_MATCH_CLONE) && a->key.ordinal == b->key.ordinal
                 && a->key.line == b->key.line && parents_fit (a, b) && occur_together (self, a, b))
          unite (self, a, b, PFO_MATCH_NONE);
      }
}

/* With the text to go by, the parent may have been renamed, or have other parameters. */
static gboolean
are_on_one_line (const Region *a, const Region *b)
{
  if (a->version == NULL || b->version == NULL)
    return parents_fit (a, b);
  return a->version == b->version
         && (parents_fit (a, b) || (strchr (a->key.base, '<') == NULL && strchr (b->key.base, '<') == NULL));
}

static void
unite_by_source (Regions *self, Region **on_line, guint n)
{
  for (guint i = 0; i < n && on_line[0]->line != 0; i++)
    for (guint j = i + 1; j < n; j++)
      if (are_on_one_line (on_line[i], on_line[j]) && !occur_together (self, on_line[i], on_line[j]))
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
  if (a->version != NULL && a->version == b->version)
    return MAX (a->line, b->line) - MIN (a->line, b->line) <= LINE_SLACK;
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
list_in_repeat (Regions *self, Region **family, guint n, guint repeat)
{
  GPtrArray *list = g_ptr_array_new ();
  gboolean all_have_lines = TRUE;

  for (guint i = 0; i < n; i++)
    {
      gboolean is_new = family[i]->repeats[repeat];

      for (guint j = 0; is_new && j < list->len; j++)
        is_new = repeats_of (self, g_ptr_array_index (list, j)) != repeats_of (self, family[i]);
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

  for (guint repeat = 0; repeat < self->n_repeats && family[0]->key.base[0] != '\0'; repeat++)
    {
      g_autoptr (GPtrArray) list = list_in_repeat (self, family, n, repeat);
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

static void
unite_by_symbol (Regions *self, Region **family, guint n)
{
  for (guint i = 0; i < n; i++)
    for (guint j = i + 1; j < n; j++)
      {
        const Region *a = family[i], *b = family[j];
        gboolean is_plausible =
            a->version == NULL || b->version == NULL
                ? a->key.base[0] != '\0' || a->own_line == 0 || b->own_line == 0
                      || MAX (a->own_line, b->own_line) - MIN (a->own_line, b->own_line) <= MAX_BLIND_SHIFT
                : a->key.base[0] != '\0' && a->version != b->version;

        if (have_one_symbol (self, a, b) && is_plausible && !occur_together (self, a, b))
          unite (self, a, b, PFO_MATCH_NONE);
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
  g_free (region->repeats);
  g_free (region->united_repeats);
  g_free (region);
}

static Region *
region_new (Regions *self, guint32 spelling)
{
  Region *region = g_new0 (Region, 1);

  region->spelling = spelling;
  region->symbol = self->spellings->all[spelling].symbol;
  region->module = pfo_spellings_get_module (self->spellings, spelling);
  region->repeats = g_new0 (guint8, self->n_repeats);
  region->united_repeats = g_new0 (guint8, self->n_repeats);
  pfo_symbol_key_init (&region->key, region->symbol);
  region->line = region->key.line;
  return region;
}

static void
note_repeats_and_sources (Regions *self)
{
  const PfoMatching *matching = self->spellings->matching;

  for (guint r = 0; r < self->n_repeats; r++)
    for (PfoId f = 0; f < matching->scope->repeats[r].data->functions->len; f++)
      {
        const PfoFunction *function = pfo_run_function (matching->scope->repeats[r].data, f);
        Region *region = self->region_of[matching->group_of[r][f]];

        if (region == NULL)
          continue;
        region->repeats[r] = region->united_repeats[r] = TRUE;
        if (region->file == NULL && function->file != NULL)
          {
            region->file = pfo_spellings_intern_file (self->spellings, function->file);
            region->own_line = function->line != 0 ? function->line : region->line;

            PfoLineOrigin origin = pfo_spellings_trace_line (self->spellings, r, function->file, region->own_line);

            region->line = origin.line;
            region->version = origin.version;
          }
      }
}

void
pfo_match_regions (PfoSpellings *spellings, const GArray *ids)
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
  note_repeats_and_sources (&self);
  apply_rule (&self, regions, compare_parents, unite_copies);
  apply_rule (&self, regions, compare_sources, unite_by_source);
  apply_rule (&self, regions, compare_symbols, unite_by_symbol);
  apply_rule (&self, regions, compare_parents, unite_by_rank);
}

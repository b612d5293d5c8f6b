#include "config.h"

#include "present/table/pfo-listing.h"

#include <string.h>

typedef struct
{
  PfoListing *listing;
  const PfoStudy *study;
  PfoSourceFinder *finder;
  const PfoJob *job;
  char *base_name;
  GHashTable *verdicts; /* a file of the run at hand to whether it is the listing's */
  GHashTable *loops_seen;
} Builder;

GStrv
pfo_listing_find_file (const PfoStudy *study, PfoSourceFinder *finder, const char *file, const PfoJob *job)
{
  const char *choice = g_hash_table_lookup (study->source_choices, file);

  if (choice && g_path_is_absolute (choice) && g_file_test (choice, G_FILE_TEST_IS_REGULAR))
    return g_strdupv ((GStrv) (const char *[]){ choice, NULL });
  if (g_path_is_absolute (file) && g_file_test (file, G_FILE_TEST_IS_REGULAR))
    return g_strdupv ((GStrv) (const char *[]){ file, NULL });
  return pfo_source_finder_find (finder, file, job ? job->cancellable : NULL);
}

/* Repeats are runs of one build, so the text of any serves for all. */
char *
pfo_listing_dup_kept_text (const PfoStudy *study, const PfoScopeRun *run, const char *file)
{
  for (guint i = 0; i < study->runs->len; i++)
    {
      g_autoptr (PfoRun) repeat =
          run == NULL || run->index == i
              ? pfo_run_get_detailed (pfo_study_run_repeat (pfo_study_run (study, i), 0), PFO_DETAIL_FULL, NULL, NULL)
              : NULL;
      const PfoSourceFile *source = repeat != NULL ? pfo_run_get_source (repeat, file) : NULL;

      if (source != NULL && source->text != NULL)
        return g_strdup (source->text->content);
    }
  return NULL;
}

static char *
read_text (const char *path, GError **error)
{
  gint64 modified;
  g_autoptr (GBytes) bytes = pfo_source_path_read (path, &modified, error);

  return bytes != NULL ? g_utf8_make_valid (g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes)) : NULL;
}

static char *
dup_base_name (const char *file)
{
  g_autofree char *original = pfo_source_original_path (file);

  return g_path_get_basename (original);
}

/* Two builds may share a path and differ in text, or the other way round. */
static gboolean
has_same_text (const Builder *builder, const PfoScopeRun *run, const char *file)
{
  g_autofree char *base_name = dup_base_name (file);
  g_autofree char *text = NULL;
  g_auto (GStrv) paths = NULL;

  if (!g_str_equal (base_name, builder->base_name))
    return FALSE;
  text = pfo_listing_dup_kept_text (builder->study, run, file);
  if (!text && g_str_equal (file, builder->listing->file))
    return TRUE;
  if (!text)
    {
      paths = pfo_listing_find_file (builder->study, builder->finder, file, builder->job);
      text = g_strv_length (paths) == 1 ? read_text (paths[0], NULL) : NULL;
    }
  return g_strcmp0 (text, builder->listing->text) == 0;
}

static gboolean
is_listed_file (Builder *builder, const PfoScopeRun *run, const char *file)
{
  gpointer verdict;

  if (!file)
    return FALSE;
  if (!g_hash_table_lookup_extended (builder->verdicts, file, NULL, &verdict))
    {
      verdict = GINT_TO_POINTER (has_same_text (builder, run, file));
      g_hash_table_insert (builder->verdicts, (gpointer) file, verdict);
    }
  return GPOINTER_TO_INT (verdict);
}

static void
add_costs (Builder *builder, const PfoScopeRun *run, const PfoScopeRepeat *repeat, double **shares)
{
  PfoListing *listing = builder->listing;

  for (guint i = 0; i < repeat->profile->lines->len; i++)
    {
      const PfoLineCost *cost = &g_array_index (repeat->profile->lines, PfoLineCost, i);

      if (cost->line == 0 || !(cost->share > 0) || !is_listed_file (builder, run, cost->file))
        continue;
      if (cost->line > listing->n_lines)
        {
          listing->is_outgrown = TRUE;
          continue;
        }
      if (!*shares)
        *shares = g_new0 (double, listing->n_lines + 1);
      (*shares)[cost->line] += cost->share / run->n_repeats;
      listing->max_share = MAX (listing->max_share, (*shares)[cost->line]);
    }
}

/* A compiler makes several loops of one (peeled, vectorised, remainder), and each run has them all again. */
static void
add_loops (Builder *builder, const PfoScopeRun *run, const PfoRun *repeat)
{
  for (guint i = 0; i < repeat->loops->len; i++)
    {
      const PfoLoop *loop = pfo_run_loop (repeat, i);
      PfoListingLoop range = { loop->line, MIN (MAX (loop->line, loop->last_line), builder->listing->n_lines) };

      if (range.line > 0 && range.line <= range.last_line && is_listed_file (builder, run, loop->file)
          && g_hash_table_add (builder->loops_seen, g_strdup_printf ("%u-%u", range.line, range.last_line)))
        g_array_append_val (builder->listing->loops, range);
    }
}

static int
compare_loops (gconstpointer a, gconstpointer b)
{
  const PfoListingLoop *x = a, *y = b;

  if (x->line != y->line)
    return x->line < y->line ? -1 : 1;
  return (x->last_line < y->last_line) - (x->last_line > y->last_line);
}

static void
nest_loops (GArray *loops)
{
  g_autoptr (GArray) ends = g_array_new (FALSE, FALSE, sizeof (guint));

  g_array_sort (loops, compare_loops);
  for (guint i = 0; i < loops->len; i++)
    {
      PfoListingLoop *loop = &g_array_index (loops, PfoListingLoop, i);

      while (ends->len > 0 && g_array_index (ends, guint, ends->len - 1) < loop->line)
        g_array_set_size (ends, ends->len - 1);
      loop->depth = ends->len;
      g_array_append_val (ends, loop->last_line);
    }
}

static void
annotate (Builder *builder, const PfoScope *scope)
{
  builder->base_name = dup_base_name (builder->listing->file);
  builder->verdicts = g_hash_table_new (g_str_hash, g_str_equal);
  builder->loops_seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (guint e = 0; e < scope->n_runs && pfo_job_check (builder->job, NULL); e++)
    {
      const PfoScopeRun *run = &scope->runs[e];
      PfoListingColumn column = { .colour = run->colour };

      g_hash_table_remove_all (builder->verdicts);
      for (guint r = run->first_repeat; r < run->first_repeat + run->n_repeats; r++)
        {
          add_costs (builder, run, &scope->repeats[r], &column.shares);
          add_loops (builder, run, scope->repeats[r].data);
        }
      if (column.shares)
        {
          column.name = g_strdup (run->name);
          g_array_append_val (builder->listing->columns, column);
        }
    }
  nest_loops (builder->listing->loops);
  g_hash_table_unref (builder->loops_seen);
  g_hash_table_unref (builder->verdicts);
  g_free (builder->base_name);
}

static guint
count_lines (const char *text)
{
  guint count = 0;

  for (const char *p = text; *p; p++)
    count += *p == '\n' || p[1] == '\0';
  return count;
}

static void
column_clear (gpointer data)
{
  PfoListingColumn *column = data;

  g_free (column->name);
  g_free (column->shares);
}

PfoListing *
pfo_listing_new (const PfoStudy *study, const PfoScope *scope, PfoSourceFinder *finder, const char *file, guint run,
                 const PfoJob *job, GError **error)
{
  g_autoptr (PfoListing) listing = g_new0 (PfoListing, 1);

  listing->file = g_strdup (file);
  listing->columns = g_array_new (FALSE, FALSE, sizeof (PfoListingColumn));
  g_array_set_clear_func (listing->columns, column_clear);
  listing->loops = g_array_new (FALSE, FALSE, sizeof (PfoListingLoop));
  listing->candidates = pfo_listing_find_file (study, finder, file, job);
  listing->text = pfo_listing_dup_kept_text (study, scope && run < scope->n_runs ? &scope->runs[run] : NULL, file);
  listing->is_kept = listing->text != NULL;

  if (!listing->text && g_strv_length (listing->candidates) == 1
      && !(listing->text = read_text (listing->candidates[0], error)))
    return NULL;
  if (listing->text)
    listing->n_lines = count_lines (listing->text);
  if (listing->text && scope)
    annotate (&(Builder){ listing, study, finder, job }, scope);
  return pfo_job_check (job, error) ? g_steal_pointer (&listing) : NULL;
}

void
pfo_listing_free (PfoListing *listing)
{
  g_free (listing->file);
  g_strfreev (listing->candidates);
  g_free (listing->text);
  g_array_unref (listing->columns);
  g_array_unref (listing->loops);
  g_free (listing);
}

guint
pfo_listing_get_hottest_line (const PfoListing *listing, guint first, guint last)
{
  double best = 0;
  guint hottest = 0;

  for (guint c = 0; c < listing->columns->len; c++)
    {
      const double *shares = g_array_index (listing->columns, PfoListingColumn, c).shares;

      for (guint line = MAX (first, 1); line <= MIN (last, listing->n_lines); line++)
        if (shares[line] > best)
          {
            best = shares[line];
            hottest = line;
          }
    }
  return hottest;
}

/* Times the reading of `perf script` text in wall time, and shows that memory does not grow with the samples. */
#include <stdio.h>
#include <sys/resource.h>

#include "import/pfo-import.h"
#include "support/test-files.h"

#define N_FUNCTIONS 4000
#define N_STACKS 20000
#define N_THREADS 8
#define ROUNDS 3

static void
append_frame (GString *text, guint function, guint offset)
{
  g_string_append_printf (text, "%16x solver::stage_%u::update_cells+0x%x (/usr/lib/x86_64-linux-gnu/libsolver%u.so)\n",
                          0x401000 + function * 256 + offset, function, offset, function % 7);
}

/* Stacks are 8 to 31 frames deep, and branch more towards the leaf. */
static GPtrArray *
make_stacks (GRand *random, gboolean with_callers)
{
  GPtrArray *stacks = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < N_STACKS; i++)
    {
      guint depth = with_callers ? 8 + i % 24 : 1;
      GString *text = g_string_new (with_callers ? "\n" : " ");

      for (guint level = 0; level < depth; level++)
        {
          g_string_append (text, with_callers ? "\t" : "");
          append_frame (text, (i >> MIN (level, 20)) * 31 % N_FUNCTIONS + depth - level,
                        level == 0 ? (guint) g_rand_int_range (random, 0, 256) : 16);
        }
      g_string_append (text, with_callers ? "\n" : "");
      g_ptr_array_add (stacks, g_string_free (text, FALSE));
    }
  return stacks;
}

static double
write_script (const char *path, gboolean with_callers, guint n_samples)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GPtrArray) stacks = make_stacks (random, with_callers);
  FILE *file = fopen (path, "w");
  double size;

  g_assert_nonnull (file);
  for (guint i = 0; i < n_samples; i++)
    {
      /* A few stacks are hot, as in a real profile. */
      guint stack = (guint) (N_STACKS * pow (g_rand_double (random), 4));

      fprintf (file, "%*s %5u %5u.%06u:     250000 cpu-clock: %s", with_callers ? 0 : 16, "solver",
               4100 + stack % N_THREADS, 1000 + i / 4000, i % 4000 * 250,
               (const char *) g_ptr_array_index (stacks, stack));
    }
  size = (double) ftell (file);
  g_assert_cmpint (fclose (file), ==, 0);
  return size;
}

static double
peak_megabytes (void)
{
  struct rusage usage;

  getrusage (RUSAGE_SELF, &usage);
  return (double) usage.ru_maxrss / 1024;
}

static void
measure (gboolean with_callers, guint n_samples)
{
  g_autofree char *path = test_scratch_path ("script.txt");
  double size = write_script (path, with_callers, n_samples), best = INFINITY;

  for (guint round = 0; round < ROUNDS; round++)
    {
      g_autoptr (GError) error = NULL;
      gint64 start = g_get_monotonic_time ();
      g_autoptr (PfoReport) report = pfo_import_path (path, NULL, NULL, &error);

      best = fmin (best, (double) (g_get_monotonic_time () - start) / G_USEC_PER_SEC);
      g_assert_no_error (error);
      g_assert_cmpfloat (pfo_run_find_profile (g_ptr_array_index (report->runs, 0), NULL)->n_samples, ==, n_samples);
    }
  g_print ("%-14s %8u samples %5.0f MB %6.2f s %5.0f MB/s, peak memory so far %.0f MB\n",
           with_callers ? "with stacks" : "without stacks", n_samples, size / 1e6, best, size / 1e6 / best,
           peak_megabytes ());
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  measure (TRUE, 40000);
  measure (TRUE, 400000);
  measure (FALSE, 2000000);
  return 0;
}

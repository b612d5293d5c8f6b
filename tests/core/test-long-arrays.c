/* The long arrays of a .perfolio file: every cell comes back, and damage does not. */
#include <math.h>
#include <string.h>

#include "study/pfo-array-writer.h"
#include "study/pfo-long-arrays.h"
#include "study/pfo-study-file.h"

/* More than one block, and no whole number of tiles. */
#define N_ROWS 140003

typedef struct
{
  guint32 id;
  guint64 time;
  double figure;
} Row;

static GString *
write_arrays (PfoArrayWriter *arrays)
{
  GString *frames = g_string_new (NULL);

  g_assert_true (pfo_array_writer_append_to (arrays, frames, NULL, NULL));
  return frames;
}

static GVariant *
take (PfoLongArrays *arrays, gint32 index, const char *type)
{
  g_autoptr (GVariant) handle = g_variant_ref_sink (g_variant_new_handle (index));

  return pfo_long_arrays_take (arrays, handle, G_VARIANT_TYPE (type));
}

static PfoArrayWriter *
add_rows (const Row *rows, guint n_rows)
{
  PfoArrayWriter *arrays = pfo_array_writer_new (1);

  g_variant_unref (pfo_array_writer_add (arrays, G_VARIANT_TYPE ("au"), &rows->id, sizeof *rows, n_rows, NULL));
  g_variant_unref (pfo_array_writer_add (arrays, G_VARIANT_TYPE ("at"), &rows->time, sizeof *rows, n_rows, NULL));
  g_variant_unref (pfo_array_writer_add (arrays, G_VARIANT_TYPE ("ad"), &rows->figure, sizeof *rows, n_rows, NULL));
  return arrays;
}

static void
test_cells_come_back (void)
{
  g_autofree Row *rows = g_new (Row, N_ROWS);

  for (guint i = 0; i < N_ROWS; i++)
    rows[i] = (Row){ g_test_rand_int (), (guint64) g_test_rand_int () << 32 | i, i % 7 == 0 ? (double) NAN : i / -3.0 };

  g_autoptr (PfoArrayWriter) saved = add_rows (rows, N_ROWS);
  g_autoptr (GVariant) description = g_variant_ref_sink (pfo_array_writer_describe (saved));
  g_autoptr (GString) frames = write_arrays (saved);
  g_autoptr (PfoLongArrays) loaded = pfo_long_arrays_open (description, frames->str, frames->len);
  g_autoptr (GVariant) ids = take (loaded, 0, "au");
  g_autoptr (GVariant) times = take (loaded, 1, "at");
  g_autoptr (GVariant) figures = take (loaded, 2, "ad");

  g_assert_cmpuint (g_variant_n_children (times), ==, N_ROWS);
  for (guint i = 0; i < N_ROWS; i++)
    {
      g_assert_cmpuint (((const guint32 *) g_variant_get_data (ids))[i], ==, rows[i].id);
      g_assert_cmpuint (((const guint64 *) g_variant_get_data (times))[i], ==, rows[i].time);
      g_assert_cmpmem ((const double *) g_variant_get_data (figures) + i, 8, (const char *) &rows[i].figure, 8);
    }
}

/* A block leaves out the high bytes that no cell uses, and all figures but one where they are equal. */
static void
test_short_blocks (void)
{
  for (guint bits = 0; bits < 64; bits += 3)
    {
      guint64 times[200] = { [130] = (guint64) 1 << bits };
      guint32 ids[G_N_ELEMENTS (times)] = { [199] = (guint32) times[130] };
      double figures[G_N_ELEMENTS (times)];
      const struct
      {
        const char *type;
        gconstpointer cells;
        gsize size;
      } cases[] = { { "au", ids, sizeof ids }, { "at", times, sizeof times }, { "ad", figures, sizeof figures } };

      for (guint i = 0; i < G_N_ELEMENTS (times); i++)
        {
          times[i] = times[MIN (i, 130)];
          figures[i] = i == bits * 7 ? 1 : 250000;
        }
      for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
        {
          g_autoptr (PfoArrayWriter) saved = pfo_array_writer_new (1);

          g_variant_unref (pfo_array_writer_add (saved, G_VARIANT_TYPE (cases[i].type), cases[i].cells,
                                                 cases[i].size / G_N_ELEMENTS (times), G_N_ELEMENTS (times), NULL));

          g_autoptr (GVariant) description = g_variant_ref_sink (pfo_array_writer_describe (saved));
          g_autoptr (GString) frames = write_arrays (saved);
          g_autoptr (PfoLongArrays) loaded = pfo_long_arrays_open (description, frames->str, frames->len);
          g_autoptr (GVariant) cells = take (loaded, 0, cases[i].type);

          g_assert_cmpmem (g_variant_get_data (cells), g_variant_get_size (cells), cases[i].cells, cases[i].size);
        }
    }
}

static void
test_damage_is_refused (void)
{
  static const Row rows[] = { { 1, 2, 3 }, { 4, 5, 6 } };
  g_autoptr (PfoArrayWriter) saved = add_rows (rows, G_N_ELEMENTS (rows));
  g_autoptr (GVariant) description = g_variant_ref_sink (pfo_array_writer_describe (saved));
  g_autoptr (GVariant) longer = g_variant_ref_sink (g_variant_new_parsed ("@a(yu) [(0x75, 3), (0x74, 2), (0x64, 2)]"));
  g_autoptr (GString) frames = write_arrays (saved);

  for (gsize length = 0; length < frames->len; length++)
    g_assert_null (pfo_long_arrays_open (description, frames->str, length));
  g_assert_null (pfo_long_arrays_open (longer, frames->str, frames->len));
  g_assert_null (pfo_long_arrays_open (NULL, frames->str, frames->len));

  /* The last cell, before the checksum. */
  frames->str[frames->len - 5] ^= 1;

  g_autoptr (PfoLongArrays) loaded = pfo_long_arrays_open (description, frames->str, frames->len);
  g_autoptr (GVariant) ids = take (loaded, 0, "au");

  g_assert_nonnull (ids);
  g_assert_null (take (loaded, 0, "au"));
  g_assert_null (take (loaded, 1, "ad"));
  g_assert_null (take (loaded, 2, "ad"));
  g_assert_null (take (loaded, 3, "ad"));
  g_assert_null (take (loaded, -1, "ad"));
}

static PfoRun *
make_long_run (gboolean with_loop)
{
  PfoRun *run = pfo_run_new ("test");
  PfoProfile *profile = pfo_run_ensure_profile (run, "cpu-clock");
  PfoColumn *remarks = pfo_columns_ensure_other (&profile->functions, "Remark", NULL, PFO_MERGE_NONE);

  profile->timed = TRUE;
  for (guint i = 0; i < PFO_LONG_ARRAY_CELLS; i++)
    {
      g_autofree char *name = g_strdup_printf ("f%u", i);
      PfoFrame frame = { pfo_run_add_function (run, pfo_run_intern (run, name, -1), PFO_NONE),
                         .address = ~(guint64) i };

      if (with_loop && i == 0)
        frame.loop = pfo_run_add_loop (run, &(PfoLoop){ 0, PFO_NONE, pfo_run_intern_loop_name (run, 1) }) + 1;
      pfo_column_set_text (remarks, i, pfo_run_intern (run, i % 3 == 0 ? name : NULL, -1));
      pfo_samples_append (profile->samples,
                          (PfoSample){ pfo_run_ensure_node (run, PFO_NONE, pfo_run_ensure_frame (run, &frame)),
                                       pfo_run_ensure_thread (run, &(PfoThread){ .tid = (gint32) i % 2 }), i + 1, i });
    }
  /* A second event, none of whose samples lies in the loop. */
  profile = pfo_run_ensure_profile (run, "page-faults");
  pfo_samples_append (
      profile->samples,
      (PfoSample){ pfo_run_ensure_node (run, PFO_NONE, pfo_run_ensure_frame (run, &(PfoFrame){ 0 })), 0, 1 });
  g_assert_true (pfo_run_freeze (run, NULL, NULL));
  return run;
}

static void
test_long_run (void)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();
  g_autoptr (PfoRun) original = make_long_run (FALSE);

  pfo_study_add_run (study, "long", original);

  g_autoptr (GBytes) bytes = pfo_study_to_bytes (study, PFO_SAVE_DEFAULT, NULL, NULL);
  g_autoptr (PfoStudy) loaded = pfo_study_from_bytes (bytes, NULL, NULL);
  g_autoptr (GBytes) again = pfo_study_to_bytes (loaded, PFO_SAVE_DEFAULT, NULL, NULL);
  const PfoRun *run = pfo_study_run_repeat (pfo_study_run (loaded, 0), 0);
  const PfoProfile *profile = pfo_run_find_profile (run, NULL);

  g_assert_cmpint (((const char *) g_bytes_get_data (bytes, NULL))[PFO_STUDY_FILE_HEADER_SIZE - 4], ==, 2);
  g_assert_true (g_bytes_equal (bytes, again));
  g_assert_cmpstr (pfo_run_function (run, 9000)->symbol, ==, "f9000");
  g_assert_cmpuint (pfo_run_frame (run, 9000)->address, ==, ~(guint64) 9000);
  g_assert_cmpuint (pfo_samples_get (profile->samples, 9001).time, ==, 9001);
  g_assert_cmpuint (pfo_samples_get (profile->samples, 9001).thread, ==, 1);
  g_assert_cmpfloat (pfo_columns_get (&profile->functions, PFO_ROLE_COUNT, 9000), ==, 9001);
  g_assert_cmpstr (pfo_column_get_text (profile->functions.all->pdata[0], 9000), ==, "f9000");
  g_assert_null (pfo_column_get_text (profile->functions.all->pdata[0], 9001));
}

static void
assert_same_figures (const PfoColumns *columns, const PfoColumns *expected, guint n_rows)
{
  for (PfoRole role = 0; role < PFO_ROLE_OTHER; role++)
    for (guint row = 0; row < n_rows; row++)
      {
        double figure = pfo_columns_get (columns, role, row), wanted = pfo_columns_get (expected, role, row);

        g_assert_true (figure == wanted || (isnan (figure) && isnan (wanted)));
      }
}

/* The sums of many functions are left out of the file. */
static void
test_sums_come_back (void)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();
  g_autoptr (PfoRun) original = make_long_run (TRUE);

  pfo_study_add_run (study, "long", original);

  g_autoptr (GBytes) bytes = pfo_study_to_bytes (study, PFO_SAVE_DEFAULT, NULL, NULL);
  g_autoptr (PfoStudy) loaded = pfo_study_from_bytes (bytes, NULL, NULL);
  const PfoRun *run = pfo_study_run_repeat (pfo_study_run (loaded, 0), 0);

  for (guint i = 0; i < 2; i++)
    {
      const PfoProfile *profile = run->profiles->pdata[i], *expected = original->profiles->pdata[i];

      g_assert_true (expected->is_summed);
      assert_same_figures (&profile->functions, &expected->functions, run->functions->len);
      assert_same_figures (&profile->loops, &expected->loops, run->loops->len);
      g_assert_cmpuint (profile->thread_costs->len, >, 0);
      g_assert_cmpmem (profile->thread_costs->data, profile->thread_costs->len * sizeof (PfoThreadCost),
                       expected->thread_costs->data, expected->thread_costs->len * sizeof (PfoThreadCost));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/long-arrays/cells-come-back", test_cells_come_back);
  g_test_add_func ("/long-arrays/short-blocks", test_short_blocks);
  g_test_add_func ("/long-arrays/damage-is-refused", test_damage_is_refused);
  g_test_add_func ("/long-arrays/long-run", test_long_run);
  g_test_add_func ("/long-arrays/sums-come-back", test_sums_come_back);
  return g_test_run ();
}

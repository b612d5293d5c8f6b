/* What is there only for speed gives the same as the plain way. */
#include <math.h>

#include "base/pfo-parallel.h"
#include "export/pfo-table-formats.h"
#include "import/perfdata/pfo-perf-space.h"
#include "support/test-reports.h"

static void
assert_as_printf (double number)
{
  g_autoptr (GString) text = g_string_new (NULL);
  char expected[G_ASCII_DTOSTR_BUF_SIZE];

  if (number == floor (number) && fabs (number) < 1e18)
    g_snprintf (expected, sizeof expected, "%" G_GINT64_FORMAT, (gint64) number);
  else if (g_ascii_strtod (g_ascii_formatd (expected, sizeof expected, "%.15g", number), NULL) != number)
    g_ascii_formatd (expected, sizeof expected, "%.17g", number);
  pfo_append_exact_number (text, number);
  g_assert_cmpstr (text->str, ==, expected);
}

static void
test_exact_numbers (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (int power = -12; power <= 19; power++)
    {
      double below = pow (10, power), above = below;

      for (guint step = 0; step < 40; step++)
        {
          assert_as_printf (below = nextafter (below, 0));
          assert_as_printf (-above);
          above = nextafter (above, INFINITY);
        }
      for (guint i = 0; i < 3000; i++)
        {
          assert_as_printf (g_rand_double_range (random, -1, 1) * pow (10, power));
          assert_as_printf (g_rand_int_range (random, 0, 100000) / pow (10, abs (power)));
          /* These can lie just between two sets of digits. */
          assert_as_printf (ldexp (g_rand_int_range (random, 0, 1 << 20), power - 15));
        }
    }
}

typedef struct
{
  guint count, stop;
  guint begun, ended;
  guint values[PFO_PIPELINE_SLOTS];
} Squares;

static gboolean
begin_square (guint slot, gpointer data)
{
  Squares *squares = data;

  squares->values[slot] = squares->begun;
  return squares->begun++ < squares->count;
}

static void
work_square (guint slot, guint worker, gpointer data)
{
  Squares *squares = data;

  g_assert_cmpuint (worker, <, PFO_MAX_WORKERS);
  if (squares->values[slot] % 100 == 0)
    g_usleep (200);
  squares->values[slot] *= squares->values[slot];
}

static gboolean
end_square (guint slot, gpointer data)
{
  Squares *squares = data;

  g_assert_cmpuint (squares->values[slot], ==, (guint64) squares->ended * squares->ended);
  return ++squares->ended < squares->stop;
}

static void
test_pipeline (void)
{
  Squares cases[] = { { 0, 9 }, { 1, 9 }, { 3000, 9999 }, { 3000, 150 } };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      pfo_pipeline_run (&(PfoPipeline){ begin_square, work_square, end_square }, &cases[i]);
      g_assert_cmpuint (cases[i].ended, ==, MIN (cases[i].count, cases[i].stop));
    }
}

static PfoPerfSpace *
new_random_space (GRand *random, const PfoPerfSpace *parent, guint64 born)
{
  PfoPerfSpace *space = pfo_perf_space_new (parent, born);

  for (guint i = 0; i < 5; i++)
    {
      guint64 start = g_rand_int_range (random, 0, 60);

      pfo_perf_space_map (space, (PfoPerfMapping){ start, start + g_rand_int_range (random, 0, 15), 0, born + i, i });
    }
  pfo_perf_space_seal (space);
  return space;
}

static void
assert_extent_holds (const PfoPerfSpace *space, guint64 address, guint64 time)
{
  PfoPerfExtent extent, other;
  const PfoPerfMapping *mapping = pfo_perf_space_find (space, address, time, &extent);

  for (guint64 at = extent.start; at <= MIN (extent.last, 80); at++)
    for (guint64 when = extent.since; when < 10; when++)
      g_assert_true (pfo_perf_space_find (space, at, when, &other) == mapping);
}

static void
test_extents_of_mappings (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint round = 0; round < 50; round++)
    {
      PfoPerfSpace *parent = new_random_space (random, NULL, 0);
      PfoPerfSpace *child = new_random_space (random, parent, 3);

      for (guint64 address = 0; address < 80; address++)
        assert_extent_holds (child, address, g_rand_int_range (random, 0, 10));
      pfo_perf_space_free (child);
      pfo_perf_space_free (parent);
    }
}

/* A tab after the time sends a line the general way. */
static char *
describe_script (char after_time)
{
  static const char *const frames[] = {
    "          401%03x step+0x%x (/opt/c++/app)",
    "ffffffff81000%03x operator+ (int, int)+0x%x ([kernel.kallsyms])",
    "    7f0000000%03x [unknown] (/usr/lib/lib%u.so)",
    "          402%03x  (/opt/stripped%u)",
  };
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (PfoReport) report = NULL;

  /* Enough for several batches, then two events in turn. */
  for (guint i = 0; i < 60000; i++)
    {
      g_string_append_printf (text, "%16s %5u [001] 100.%06u:%c%10u %s:  ", i % 3 > 0 ? "app" : "pool 2", 40 + i % 3, i,
                              after_time, 1000 + i % 4, i > 59000 && i % 5 == 0 ? "instructions" : "cycles");
      g_string_append_printf (text, frames[i % 4], i % 64, i % 7);
      g_string_append_c (text, '\n');
    }
  report = test_import_text (text->str);
  g_assert_cmpfloat (test_sum_figure (test_run (report, 0), "cycles", "step", PFO_ROLE_COUNT), ==, 14951 * 1000);
  g_assert_cmpuint (test_run (report, 0)->threads->len, ==, 3);
  g_assert_cmpstr (pfo_run_thread (test_run (report, 0), 0)->name, ==, "pool 2");
  return test_describe_report (report);
}

static void
test_script_without_stacks (void)
{
  g_autofree char *plain = describe_script (' '), *general = describe_script ('\t');

  g_assert_cmpstr (plain, ==, general);
  g_assert_nonnull (strstr (plain, "0x0000000000402003"));
  g_assert_nonnull (strstr (plain, "0x0000000000402007"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/fast-paths/exact-numbers", test_exact_numbers);
  g_test_add_func ("/fast-paths/pipeline", test_pipeline);
  g_test_add_func ("/fast-paths/extents-of-mappings", test_extents_of_mappings);
  g_test_add_func ("/fast-paths/script-without-stacks", test_script_without_stacks);
  return g_test_run ();
}

#include "model/pfo-limits.h"
#include "model/pfo-run.h"

static PfoId
function_of (PfoRun *run, const char *symbol)
{
  return pfo_run_ensure_function (run, pfo_run_intern (run, symbol, -1), PFO_NONE, NULL);
}

/* Frames are separated by spaces; one that starts with + is inlined. */
static void
add_stack (PfoRun *run, const char *stack, gint32 tid, double weight)
{
  g_auto (GStrv) names = g_strsplit (stack, " ", -1);
  PfoId node = PFO_NONE;

  for (char **name = names; *name != NULL; name++)
    {
      PfoFrame frame = { .function = function_of (run, *name + (**name == '+')), .inlined = **name == '+' };

      node = pfo_run_ensure_node (run, node, pfo_run_ensure_frame (run, &frame));
    }
  pfo_profile_add_weight (pfo_run_ensure_profile (run, "cpu-clock:u"), node,
                          pfo_run_ensure_thread (run, &(PfoThread){ .pid = 1, .tid = tid, .rank = -1 }), weight);
}

static double
figure (const PfoRun *run, const char *symbol, PfoRole role)
{
  for (PfoId id = 0; id < run->functions->len; id++)
    if (g_str_equal (pfo_run_function (run, id)->symbol, symbol))
      return pfo_columns_get (&pfo_run_find_profile (run, NULL)->functions, role, id);
  g_assert_not_reached ();
}

static PfoRun *
known_run (void)
{
  PfoRun *run = pfo_run_new ("test");

  add_stack (run, "main walk visit walk +sum", 1, 3e9);
  add_stack (run, "main walk", 1, 1e9);
  add_stack (run, "worker walk", 2, 2e9);
  add_stack (run, "worker rest", 2, 3e9);
  add_stack (run, "worker rest", 2, 1e9);
  g_assert_true (pfo_run_freeze (run, NULL, NULL));
  return run;
}

static void
test_sums (void)
{
  g_autoptr (PfoRun) run = known_run ();
  const PfoProfile *profile = pfo_run_find_profile (run, "cpu-clock");

  g_assert_cmpuint (profile->samples->len, ==, 4);
  g_assert_cmpfloat (profile->seconds, ==, 10);
  g_assert_cmpint (profile->clock, ==, PFO_CLOCK_CPU);
  g_assert_cmpfloat (profile->listed, ==, 100);
  g_assert_cmpfloat (figure (run, "walk", PFO_ROLE_SHARE), ==, 60);
  g_assert_cmpfloat (figure (run, "walk", PFO_ROLE_TOTAL_SHARE), ==, 60);
  g_assert_cmpfloat (figure (run, "visit", PFO_ROLE_TOTAL_SHARE), ==, 30);
  g_assert_cmpfloat (figure (run, "main", PFO_ROLE_SHARE), ==, 0);
  g_assert_true (isnan (figure (run, "sum", PFO_ROLE_SHARE)));
  g_assert_cmpfloat (figure (run, "walk", PFO_ROLE_THREADS), ==, 2);
  g_assert_cmpfloat_with_epsilon (figure (run, "walk", PFO_ROLE_MAX_THREAD_SECONDS), 4, 1e-9);
  g_assert_cmpfloat_with_epsilon (figure (run, "walk", PFO_ROLE_DEVIATION_SECONDS), 1, 1e-9);
}

static void
test_derived_run_outlives_its_source (void)
{
  PfoRun *run = known_run ();
  g_autoptr (PfoRun) shown = pfo_run_derive (run, PFO_DERIVE_STACKS);
  guint n_functions = run->functions->len;

  pfo_run_unref (run);
  g_assert_cmpuint (function_of (shown, "walk"), <, n_functions);
  shown->show_inlined = TRUE;
  g_assert_true (pfo_run_freeze (shown, NULL, NULL));
  g_assert_cmpfloat (figure (shown, "sum", PFO_ROLE_SHARE), ==, 30);
  g_assert_cmpfloat (figure (shown, "walk", PFO_ROLE_SHARE), ==, 30);
}

static void
test_absent_is_not_zero (void)
{
  g_autoptr (PfoRun) run = pfo_run_new ("test");
  PfoProfile *profile = pfo_run_ensure_profile (run, "cycles");

  profile->event_count = 1000;
  function_of (run, "unlisted");
  pfo_columns_set (&profile->functions, PFO_ROLE_SHARE, function_of (run, "listed"), 40);
  g_assert_true (pfo_run_freeze (run, NULL, NULL));
  g_assert_cmpfloat (profile->listed, ==, 40);
  g_assert_true (isnan (figure (run, "unlisted", PFO_ROLE_SHARE)));
  g_assert_true (isnan (figure (run, "listed", PFO_ROLE_SECONDS)));
}

static void
test_strings (void)
{
  g_autoptr (PfoRun) run = pfo_run_new ("test");

  g_assert_true (pfo_run_intern (run, "solver", 5) == pfo_run_intern (run, "solve", -1));
  g_assert_true (pfo_run_intern (run, "solver", -1) != pfo_run_intern (run, "solve", -1));
  g_assert_cmpstr (pfo_run_intern (run, "a\xff", -1), ==, "a\uFFFD");
}

static void
test_validator (void)
{
  g_autoptr (PfoRun) looped = pfo_run_new ("test");
  g_autoptr (PfoRun) infinite = pfo_run_new ("test");
  g_autoptr (PfoRun) deep = pfo_run_new ("test");
  g_autoptr (GError) error = NULL;

  add_stack (looped, "a b", 1, 1);
  pfo_run_node (looped, 0)->parent = 1;
  g_assert_false (pfo_run_freeze (looped, NULL, &error));
  g_assert_error (error, PFO_ERROR, PFO_ERROR_DAMAGED);
  g_clear_error (&error);

  add_stack (infinite, "a", 1, INFINITY);
  g_assert_false (pfo_run_freeze (infinite, NULL, &error));
  g_assert_error (error, PFO_ERROR, PFO_ERROR_DAMAGED);
  g_clear_error (&error);

  add_stack (deep, "a", 1, 1);
  for (PfoId node = 0; node < PFO_LIMIT_STACK_DEPTH; node++)
    pfo_run_ensure_node (deep, node, 0);
  g_assert_false (pfo_run_freeze (deep, NULL, &error));
  g_assert_error (error, PFO_ERROR, PFO_ERROR_LIMIT);
}

static void
test_function_identity (void)
{
  g_autoptr (PfoRun) run = pfo_run_new ("test");
  const char *first = pfo_run_intern (run, "first", -1), *second = pfo_run_intern (run, "second", -1);

  g_assert_cmpuint (pfo_run_ensure_function (run, second, PFO_NONE, NULL), ==, 0);
  g_assert_cmpuint (pfo_run_ensure_function (run, second, PFO_NONE, NULL), ==, 0);
  g_assert_cmpuint (pfo_run_ensure_function (run, first, PFO_NONE, NULL), ==, 1);
  g_assert_cmpuint (pfo_run_ensure_function (run, first, PFO_NONE, second), ==, 2);

  const char *third = pfo_run_intern (run, "third", -1);

  g_assert_cmpuint (pfo_run_add_function (run, third, PFO_NONE), ==, 3);
  g_assert_cmpuint (pfo_run_add_function (run, third, PFO_NONE), ==, 4);
  g_assert_cmpuint (pfo_run_ensure_function (run, third, PFO_NONE, NULL), ==, 3);
  g_assert_cmpuint (pfo_run_ensure_function (run, first, PFO_NONE, NULL), ==, 1);
}

static void
test_cancel_freezing (void)
{
  g_autoptr (PfoRun) run = pfo_run_new ("test");
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  add_stack (run, "main walk", 1, 1e9);
  g_cancellable_cancel (cancellable);
  g_assert_false (pfo_run_freeze (run, &(PfoJob){ cancellable }, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/model/sums", test_sums);
  g_test_add_func ("/model/derived-run-outlives-its-source", test_derived_run_outlives_its_source);
  g_test_add_func ("/model/absent-is-not-zero", test_absent_is_not_zero);
  g_test_add_func ("/model/strings", test_strings);
  g_test_add_func ("/model/validator", test_validator);
  g_test_add_func ("/model/function-identity", test_function_identity);
  g_test_add_func ("/model/cancel-freezing", test_cancel_freezing);
  return g_test_run ();
}

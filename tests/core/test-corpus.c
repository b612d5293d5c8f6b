/* Other people's files, read in place, against the figures that stand beside them in EXPECTED.tsv. */
#include "import/pfo-scan.h"
#include "present/pfo-view.h"
#include "study/pfo-study-open.h"
#include "support/test-files.h"

enum
{
  PATH,
  RUN,
  EVENT,
  FUNCTION,
  FIELD,
  VALUE,
  TOLERANCE,
  N_CELLS
};

static double
sum_rows (const PfoTable *table, GStrv cells)
{
  guint run = 0;
  double sum = NAN;

  while (!g_str_equal (cells[RUN], "-") && !g_str_equal (table->runs[run].name, cells[RUN]))
    g_assert_cmpuint (++run, <, table->n_runs);

  const PfoTableColumn *column = pfo_table_find_column (table, cells[FIELD], run);

  g_assert_nonnull (column);
  for (guint i = 0; i < table->n_rows; i++)
    if (g_str_equal (table->rows[i].name, cells[FUNCTION]) && !isnan (column->numbers[i]))
      sum = (isnan (sum) ? 0 : sum) + column->numbers[i];
  return sum;
}

static void
check_figure (const PfoStudy *study, GStrv cells)
{
  g_autoptr (PfoRequest) request = pfo_request_new ("functions");
  g_autoptr (GError) error = NULL;
  double want, tolerance;

  request->match = PFO_MATCH_EXACT;
  pfo_request_set (&request->event, g_str_equal (cells[EVENT], "-") ? NULL : cells[EVENT]);

  g_autoptr (PfoView) view = pfo_view_build (NULL, study, request, NULL, &error);

  g_assert_no_error (error);
  g_assert_true (pfo_parse_decimal (cells[VALUE], &want));
  g_assert_true (pfo_parse_decimal (cells[TOLERANCE], &tolerance));

  double got = sum_rows (view->table, cells);

  if (!(fabs (got - want) <= tolerance + 1e-9))
    {
      g_test_message ("%s: %s of %s is %g, not %g", cells[PATH], cells[FIELD], cells[FUNCTION], got, want);
      g_test_fail ();
    }
}

static void
test_expected_figures (void)
{
  g_autofree char *folder = test_corpus_path ("corpus");

  if (folder == NULL)
    return;

  g_autofree char *list = g_build_filename (folder, "EXPECTED.tsv", NULL);
  g_autofree char *text = NULL, *opened = NULL;
  g_autoptr (PfoStudy) study = NULL;

  g_assert_true (g_file_get_contents (list, &text, NULL, NULL));

  g_auto (GStrv) lines = g_strsplit (g_strchomp (text), "\n", -1);

  g_assert_cmpuint (g_strv_length (lines), >, 1);
  for (GStrv line = lines + 1; *line != NULL; line++)
    {
      g_auto (GStrv) cells = g_strsplit (*line, "\t", -1);
      g_autoptr (GError) error = NULL;

      g_assert_cmpuint (g_strv_length (cells), >=, N_CELLS);
      if (g_strcmp0 (opened, cells[PATH]) != 0)
        {
          g_autofree char *path = g_build_filename (folder, cells[PATH], NULL);

          g_free (opened);
          opened = g_strdup (cells[PATH]);
          g_clear_pointer (&study, pfo_study_free);
          study = pfo_study_new ();
          pfo_study_open_path (study, path, NULL, NULL, &error);
          g_assert_no_error (error);
        }
      if (!g_str_equal (cells[FUNCTION], "-"))
        check_figure (study, cells);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/corpus/expected-figures", test_expected_figures);
  return g_test_run ();
}

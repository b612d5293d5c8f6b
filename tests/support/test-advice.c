#include "support/test-advice.h"

#include "study/pfo-study-open.h"

PfoStudy *
test_study_open (const char *input, ...)
{
  g_autoptr (GError) error = NULL;
  PfoStudy *study = pfo_study_new ();
  va_list arguments;

  va_start (arguments, input);
  for (; input != NULL && error == NULL; input = va_arg (arguments, const char *))
    pfo_study_open (study, input, NULL, &error);
  va_end (arguments);
  g_assert_no_error (error);
  return study;
}

const char *
test_text (const PfoView *view, guint32 row, const char *id, int run)
{
  const PfoTableColumn *column = pfo_table_find_column (view->table, id, run);

  return column != NULL ? column->texts[row] : NULL;
}

guint32
test_find_sentence (const PfoView *view, const char *words)
{
  for (guint32 row = 0; row < view->table->n_rows; row++)
    if (strstr (view->table->rows[row].name, words) != NULL)
      return row;
  return PFO_NO_ROW;
}

double
test_summary_figure (const PfoStudy *study, const char *key, int run)
{
  g_autoptr (PfoView) view = test_view (study, "summary");

  for (guint32 row = 0; row < view->table->n_rows; row++)
    if (g_str_equal (test_text (view, row, "key", PFO_NO_RUN), key))
      return pfo_table_find_column (view->table, "value", run)->numbers[row];
  return NAN;
}

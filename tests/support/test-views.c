#include "support/test-views.h"

#define SAMPLES_A_SECOND 4000

PfoRun *
test_run_new (const char *costs)
{
  g_auto (GStrv) items = g_strsplit (costs, "; ", -1);
  PfoRun *run = pfo_run_new ("test");
  PfoProfile *profile = pfo_run_ensure_profile (run, "cpu-clock");

  profile->n_samples = 0;
  for (char **item = items; *item != NULL; item++)
    {
      char *equals = strrchr (*item, '=');
      double seconds = g_ascii_strtod (equals + 1, NULL);
      g_autofree char *place = g_strndup (*item, equals - *item);
      g_auto (GStrv) parts = g_strsplit (place, " @ ", 3);
      const char *module = parts[1] != NULL ? parts[1] : "app";
      PfoId id = pfo_run_add_function (run, pfo_run_intern (run, parts[0], -1),
                                       module[0] != '\0' ? pfo_run_ensure_module (run, pfo_run_intern (run, module, -1))
                                                         : PFO_NONE);

      if (parts[1] != NULL && parts[2] != NULL)
        {
          const char *colon = strchr (parts[2], ':');

          pfo_run_function (run, id)->file = pfo_run_intern (run, parts[2], colon - parts[2]);
          pfo_run_function (run, id)->line = g_ascii_strtoull (colon + 1, NULL, 10);
        }
      pfo_columns_set (&profile->functions, PFO_ROLE_COUNT, id, seconds * 1e9);
      profile->n_samples += seconds * SAMPLES_A_SECOND;
    }
  return run;
}

void
test_study_take (PfoStudy *study, const char *name, PfoRun *repeat)
{
  g_autoptr (GError) error = NULL;
  guint run = pfo_study_find_run (study, name);

  pfo_run_freeze (repeat, NULL, &error);
  g_assert_no_error (error);
  if (run == PFO_NONE)
    pfo_study_add_run (study, name, repeat);
  else
    g_ptr_array_add (pfo_study_run (study, run)->repeats, pfo_run_ref (repeat));
  pfo_run_unref (repeat);
}

PfoStudy *
test_study_new (const char *name, ...)
{
  PfoStudy *study = pfo_study_new ();
  va_list arguments;

  va_start (arguments, name);
  for (; name != NULL; name = va_arg (arguments, const char *))
    test_study_take (study, name, test_run_new (va_arg (arguments, const char *)));
  va_end (arguments);
  return study;
}

PfoView *
test_view_new (const PfoStudy *study, const PfoRequest *request)
{
  g_autoptr (GError) error = NULL;
  PfoView *view = pfo_view_build (NULL, study, request, NULL, &error);

  g_assert_no_error (error);
  return view;
}

void
test_assert_no_view (const PfoStudy *study, const PfoRequest *request, PfoError code, const char *words)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (pfo_view_build (NULL, study, request, NULL, &error));
  g_assert_error (error, PFO_ERROR, (int) code);
  if (strstr (error->message, words) == NULL)
    g_error ("“%s” lacks “%s”", error->message, words);
}

guint32
test_row (const PfoView *view, const char *name)
{
  for (guint32 row = 0; row < view->table->n_rows; row++)
    if (g_str_equal (view->table->rows[row].name, name))
      return row;
  g_error ("No row is called “%s”", name);
}

guint
test_count_rows (const PfoView *view, PfoRowKind kind)
{
  guint n = 0;

  for (guint32 row = 0; row < view->table->n_rows; row++)
    n += view->table->rows[row].kind == kind;
  return n;
}

double
test_cell (const PfoView *view, const char *name, const char *id, int run)
{
  const PfoTableColumn *column = pfo_table_find_column (view->table, id, run);

  return column != NULL ? column->numbers[test_row (view, name)] : (double) NAN;
}

double
test_run_field (const PfoView *view, guint run, const char *member)
{
  return json_object_get_double_member_with_default (view->table->runs[run].fields, member, NAN);
}

gboolean
test_any_says (const GPtrArray *sentences, const char *words)
{
  for (guint i = 0; i < sentences->len; i++)
    if (strstr (g_ptr_array_index (sentences, i), words) != NULL)
      return TRUE;
  return FALSE;
}

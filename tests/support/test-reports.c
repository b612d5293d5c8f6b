#include "support/test-reports.h"

#include "support/test-files.h"

PfoReport *
test_import_fixture (const char *name)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *path = test_fixture_path (name);
  PfoReport *report = pfo_import_path (path, NULL, NULL, &error);

  g_assert_no_error (error);
  return report;
}

static PfoReport *
import (const void *data, gssize length, GError **error)
{
  g_autoptr (GBytes) bytes = g_bytes_new (data, length < 0 ? strlen (data) : (gsize) length);

  return pfo_import_bytes (bytes, "input", NULL, NULL, error);
}

PfoReport *
test_import_data (const void *data, gssize length)
{
  g_autoptr (GError) error = NULL;
  PfoReport *report = import (data, length, &error);

  g_assert_no_error (error);
  return report;
}

void
test_assert_refused (const void *data, gssize length, PfoError code, const char *words)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (PfoReport) report = import (data, length, &error);

  g_assert_error (error, PFO_ERROR, (int) code);
  g_assert_null (report);
  if (!g_str_has_prefix (error->message, "input: ") || strstr (error->message, words) == NULL)
    g_error ("“%s” lacks the input's name or “%s”", error->message, words);
}

double
test_sum_figure (const PfoRun *run, const char *event, const char *symbol, PfoRole role)
{
  const PfoProfile *profile = pfo_run_find_profile (run, event);
  double sum = NAN;

  g_assert_nonnull (profile);
  for (PfoId id = 0; id < run->functions->len; id++)
    {
      double figure = pfo_columns_get (&profile->functions, role, id);

      if (!isnan (figure) && g_str_equal (pfo_run_function (run, id)->symbol, symbol))
        sum = isnan (sum) ? figure : sum + figure;
    }
  return sum;
}

gboolean
test_warns (const PfoReport *report, const char *words)
{
  for (guint i = 0; i < report->warnings->len; i++)
    if (strstr (report->warnings->pdata[i], words) != NULL)
      return TRUE;
  return FALSE;
}

static void
describe_stacks (GString *text, const PfoRun *run, const PfoProfile *profile)
{
  for (guint i = 0; i < profile->samples->len; i++)
    {
      const PfoSample sample = pfo_samples_get (profile->samples, i);

      for (PfoId node = sample.node; node != PFO_NONE; node = pfo_run_node (run, node)->parent)
        {
          const PfoFrame *frame = pfo_run_frame (run, pfo_run_node (run, node)->frame);

          g_string_append_printf (text, "%s:%u < ", pfo_run_function (run, frame->function)->symbol, frame->line);
        }
      g_string_append_printf (text, "%g\n", sample.weight);
    }
  for (guint i = 0; i < profile->fragments->len; i++)
    {
      const PfoFragment *fragment = &g_array_index (profile->fragments, PfoFragment, i);

      g_string_append_printf (text, "fragment %u under %u: %.3f\n", fragment->function, fragment->parent,
                              fragment->share);
    }
  for (guint i = 0; i < profile->edges->len; i++)
    {
      const PfoEdge *edge = &g_array_index (profile->edges, PfoEdge, i);

      g_string_append_printf (text, "%u calls %u: %.3f\n", edge->caller, edge->callee, edge->share);
    }
}

static void
describe_lines_and_loops (GString *text, const PfoRun *run, const PfoProfile *profile)
{
  for (guint i = 0; i < profile->lines->len; i++)
    {
      const PfoLineCost *cost = &g_array_index (profile->lines, PfoLineCost, i);

      g_string_append_printf (text, "%s:%u: %.3f\n", cost->file != NULL ? cost->file : "", cost->line, cost->share);
    }
  for (PfoId id = 0; id < run->loops->len; id++)
    {
      const PfoLoop *loop = pfo_run_loop (run, id);

      g_string_append_printf (text, "loop of %s in %u, lines %u-%u: %.3f\n",
                              pfo_run_function (run, loop->function)->symbol, loop->parent, loop->line, loop->last_line,
                              pfo_columns_get (&profile->loops, PFO_ROLE_SHARE, id));
    }
}

static void
describe_profile (GString *text, const PfoRun *run, const PfoProfile *profile)
{
  g_string_append_printf (text, "event %s, %g s\n", profile->event != NULL ? profile->event : "", profile->seconds);
  for (PfoId id = 0; id < run->functions->len; id++)
    if (!isnan (pfo_columns_get (&profile->functions, PFO_ROLE_SHARE, id))
        || !isnan (pfo_columns_get (&profile->functions, PFO_ROLE_TOTAL_SHARE, id)))
      {
        const char *module = pfo_run_get_module_name (run, id);

        g_string_append_printf (text, "%s in %s: %.3f %.3f\n", pfo_run_function (run, id)->symbol,
                                module != NULL ? module : "", pfo_columns_get (&profile->functions, PFO_ROLE_SHARE, id),
                                pfo_columns_get (&profile->functions, PFO_ROLE_TOTAL_SHARE, id));
      }
  describe_stacks (text, run, profile);
  describe_lines_and_loops (text, run, profile);
}

char *
test_describe_report (const PfoReport *report)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < report->runs->len; i++)
    {
      const PfoRun *run = test_run (report, i);

      g_string_append_printf (text, "run of %s\n", run->format);
      for (guint j = 0; j < run->profiles->len; j++)
        describe_profile (text, run, run->profiles->pdata[j]);
      for (guint j = 0; j < run->counters->len; j++)
        g_string_append_printf (text, "%s = %.0f\n", g_array_index (run->counters, PfoCounter, j).event,
                                g_array_index (run->counters, PfoCounter, j).count);
    }
  return g_string_free (text, FALSE);
}

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

GPtrArray *
test_list_fixtures (void)
{
  GPtrArray *files = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) pending = g_ptr_array_new ();

  for (g_ptr_array_add (pending, test_fixture_path (".")); pending->len > 0;)
    {
      g_autofree char *path = g_ptr_array_steal_index (pending, pending->len - 1);
      g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);

      if (folder == NULL)
        g_ptr_array_add (files, g_steal_pointer (&path));
      for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
        g_ptr_array_add (pending, g_build_filename (path, name, NULL));
    }
  g_ptr_array_sort (files, compare_paths);
  return files;
}

GBytes *
test_gzip (const void *data, gsize length)
{
  g_autoptr (GZlibCompressor) compressor = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, 1);
  g_autoptr (GOutputStream) memory = g_memory_output_stream_new_resizable ();
  g_autoptr (GOutputStream) stream = g_converter_output_stream_new (memory, G_CONVERTER (compressor));

  g_assert_true (g_output_stream_write_all (stream, data, length, NULL, NULL, NULL));
  g_assert_true (g_output_stream_close (stream, NULL, NULL));
  return g_memory_output_stream_steal_as_bytes (G_MEMORY_OUTPUT_STREAM (memory));
}

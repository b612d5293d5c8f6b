/* Reports that arrive compressed, or several to an archive. */
#include <glib/gstdio.h>

#include "study/pfo-study-open.h"
#include "support/test-archives.h"
#include "support/test-reports.h"

#define OLD "main;grind 3\nmain;sift 1\n"
#define NEW "main;grind 1\nmain;sift 1\n"

/* The temporary folder is this test's own, so whatever is in it was left behind. */
static void
assert_nothing_left (void)
{
  g_autoptr (GDir) folder = g_dir_open (g_get_tmp_dir (), 0, NULL);

  g_assert_null (g_dir_read_name (folder));
}

static PfoStudy *
open_packed (GBytes *packed, GError **error)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();
  gboolean opened = pfo_study_open_bytes (study, packed, "sent.bin", NULL, error);

  assert_nothing_left ();
  return opened ? g_steal_pointer (&study) : NULL;
}

static void
assert_refused (GBytes *packed, PfoError code, const char *words)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (open_packed (packed, &error));
  g_assert_error (error, PFO_ERROR, (int) code);
  g_assert_true (g_str_has_prefix (error->message, "sent.bin"));
  g_assert_nonnull (strstr (error->message, words));
}

static void
test_filters (void)
{
  static const char *const filters[] = { "gzip", "zstd", "xz", "bzip2", "lz4" };

  for (guint i = 0; i < G_N_ELEMENTS (filters); i++)
    {
      g_autoptr (GBytes) packed = test_pack ("raw", filters[i], (const TestMember[]){ { "old", OLD }, { NULL } });
      g_autoptr (PfoReport) report = test_import_data (g_bytes_get_data (packed, NULL), g_bytes_get_size (packed));

      test_assert_figure (test_run (report, 0), "grind", PFO_ROLE_SHARE, 75);
      g_assert_cmpuint (report->warnings->len, ==, 0);
    }
}

static void
test_set_of_reports (void)
{
  static const char *const kinds[][2] = { { "zip" }, { "pax" }, { "gnutar", "gzip" }, { "ustar", "xz" } };
  static const TestMember members[] = {
    { "runs/t10.txt", NEW }, { "runs/t2.txt", OLD }, { "__MACOSX/runs/._t2.txt", "x" }, { NULL }
  };

  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      g_autoptr (GBytes) packed = test_pack (kinds[i][0], kinds[i][1], members);
      g_autoptr (PfoStudy) study = open_packed (packed, NULL);

      g_assert_cmpuint (study->runs->len, ==, 2);
      g_assert_cmpuint (study->warnings->len, ==, 0);
      g_assert_cmpstr (pfo_study_run (study, 0)->name, ==, "t2");
      test_assert_figure (pfo_study_run_repeat (pfo_study_run (study, 0), 0), "grind", PFO_ROLE_SHARE, 75);
      test_assert_figure (pfo_study_run_repeat (pfo_study_run (study, 1), 0), "grind", PFO_ROLE_SHARE, 50);
    }
}

static void
test_result_folder (void)
{
  g_autoptr (GPtrArray) fixtures = test_list_fixtures ();
  g_autoptr (GPtrArray) contents = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GArray) members = g_array_new (TRUE, FALSE, sizeof (TestMember));

  for (guint i = 0; i < fixtures->len; i++)
    {
      TestMember member = { strstr (fixtures->pdata[i], "maqao/result/") };
      char *content;

      if (member.name == NULL)
        continue;
      g_assert_true (g_file_get_contents (fixtures->pdata[i], &content, &member.length, NULL));
      g_ptr_array_add (contents, content);
      member.content = content;
      g_array_append_val (members, member);
    }

  g_autoptr (GBytes) packed = test_pack ("zip", NULL, (const TestMember *) members->data);
  g_autoptr (PfoStudy) study = open_packed (packed, NULL);
  g_autoptr (GPtrArray) repeats = pfo_study_list_repeats (study);
  g_autoptr (PfoReport) plain = test_import_fixture ("maqao/result");
  g_autofree char *got = test_describe_report (&(PfoReport){ .runs = repeats }), *want = test_describe_report (plain);

  g_assert_cmpstr (got, ==, want);
}

static void
test_stays_in_its_folder (void)
{
  g_autofree char *outside = g_strconcat (g_get_tmp_dir (), "-outside", NULL);
  g_autofree char *below = g_build_filename (outside, "planted", NULL);
  const TestMember members[] = {
    { "../escaped", NEW },
    { "door", .link = outside },
    { "door/planted", "" },
    { below, "" },
    { "old", OLD },
    { "old", NEW },
    { NULL },
  };
  g_autoptr (GBytes) packed = test_pack ("pax", NULL, members);

  g_assert_cmpint (g_mkdir (outside, 0700), ==, 0);

  g_autoptr (PfoStudy) study = open_packed (packed, NULL);

  /* Only an empty folder can be removed. */
  g_assert_cmpint (g_rmdir (outside), ==, 0);
  g_assert_cmpuint (study->runs->len, ==, 1);
  test_assert_figure (pfo_study_run_repeat (pfo_study_run (study, 0), 0), "grind", PFO_ROLE_SHARE, 75);
  g_assert_true (test_warns (&(PfoReport){ .warnings = study->warnings }, "3 members were left out"));
}

static void
test_refusals (void)
{
  g_autoptr (GBytes) prose = test_pack ("zip", NULL, (const TestMember[]){ { "a", "Hello" }, { "b", "" }, { NULL } });
  g_autoptr (GBytes) workbook =
      test_pack ("zip", NULL, (const TestMember[]){ { "[Content_Types].xml", "" }, { NULL } });
  g_autoptr (GBytes) whole = test_pack ("pax", NULL, (const TestMember[]){ { "old", OLD }, { NULL } });
  g_autoptr (GBytes) cut = g_bytes_new_from_bytes (whole, 0, 520);

  assert_refused (prose, PFO_ERROR_UNKNOWN_FORMAT, "holds no report");
  assert_refused (workbook, PFO_ERROR_UNKNOWN_FORMAT, "CSV");
  assert_refused (cut, PFO_ERROR_DAMAGED, "cut off");
}

int
main (int argc, char **argv)
{
  g_autofree char *folder = g_mkdtemp (g_build_filename (P_tmpdir, "perfolio-archives-XXXXXX", NULL));

  g_setenv ("TMPDIR", folder, TRUE);
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/archives/filters", test_filters);
  g_test_add_func ("/archives/set-of-reports", test_set_of_reports);
  g_test_add_func ("/archives/result-folder", test_result_folder);
  g_test_add_func ("/archives/stays-in-its-folder", test_stays_in_its_folder);
  g_test_add_func ("/archives/refusals", test_refusals);

  int status = g_test_run ();

  g_rmdir (folder);
  return status;
}

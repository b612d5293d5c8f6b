/* The .perfolio file: nothing changes on the way through it, and damage never gets through. */
#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>

#include "present/pfo-request.h"
#include "source/pfo-run-sources.h"
#include "study/pfo-study-anonymise.h"
#include "study/pfo-study-file.h"
#include "study/pfo-study-open.h"
#include "study/pfo-study-pack.h"
#include "support/test-files.h"

#define SOURCE_TEXT "int solve (void);\n"

static PfoRun *
make_run (const char *file, double seconds)
{
  PfoRun *run = pfo_run_new ("test");
  PfoProfile *profile = pfo_run_ensure_profile (run, "cpu-clock");
  PfoId module = pfo_run_ensure_module (run, pfo_run_intern (run, "app", -1));
  PfoId function =
      pfo_run_ensure_function (run, pfo_run_intern (run, "net/http.solve", -1), module, pfo_run_intern (run, file, -1));
  PfoFrame frame = { .function = function, .line = 7, .file = pfo_run_intern (run, file, -1), .address = 0x1140 };
  PfoSample sample = { .node = pfo_run_ensure_node (run, PFO_NONE, pfo_run_ensure_frame (run, &frame)),
                       .thread = pfo_run_ensure_thread (run, &(PfoThread){ .pid = 4, .tid = 5, .rank = -1 }),
                       .weight = seconds * 1e9,
                       .time = G_GUINT64_CONSTANT (1) << 40 };
  PfoId loop = pfo_run_add_loop (
      run, &(PfoLoop){ .function = function, .parent = PFO_NONE, .name = pfo_run_intern (run, "Loop 1", -1) });

  pfo_samples_append (profile->samples, sample);
  profile->timed = TRUE;
  pfo_columns_set (&profile->loops, PFO_ROLE_SHARE, loop, 80);
  pfo_column_set_text (pfo_columns_ensure_other (&profile->functions, "Remark", NULL, PFO_MERGE_NONE), function,
                       pfo_run_intern (run, "a & b", -1));
  pfo_run_function (run, function)->compile_options = pfo_run_intern (run, "-O2 -I/srv/private/include", -1);
  pfo_run_set_fact (run, PFO_FACT_HOST, "node7");
  pfo_run_set_fact (run, PFO_FACT_COMMAND, "/srv/private/bin/app --peer node7.example.org");
  g_assert_true (pfo_run_freeze (run, NULL, NULL));
  return run;
}

/* tests/fixtures/study/version-*.perfolio hold this study, with its source in /srv/private/solve.c. In that of
 * version 2, every array is a long one. */
static PfoStudy *
make_study (const char *file)
{
  PfoStudy *study = pfo_study_new ();
  g_autoptr (PfoRun) old = make_run (file, 2);
  g_autoptr (PfoRun) new = make_run (file, 3);

  g_ptr_array_add (pfo_study_add_run (study, "old", old)->repeats, make_run (file, 2.5));
  pfo_study_add_run (study, "new", new)->workers = 8;
  study->baseline = 1;
  pfo_study_set_alias (study, "a", NULL, "joined");
  pfo_study_set_note (study, "key", "a note");
  pfo_study_add_slide (study, "Title", NULL, g_variant_new_parsed ("{'view': <'compare'>}"));
  pfo_study_add_source_folder (study, "/srv/private");
  return study;
}

static void
assert_whole (const PfoStudy *study)
{
  const PfoRun *run = pfo_study_run_repeat (pfo_study_run (study, 0), 1);
  const PfoProfile *profile = pfo_run_find_profile (run, NULL);
  const PfoSlide *slide = g_ptr_array_index (study->slides, 0);
  const PfoSourceFile *source = pfo_run_get_source (run, pfo_run_function (run, 0)->file);
  const char *view = NULL;

  g_assert_cmpstr (pfo_study_run (study, study->baseline)->name, ==, "new");
  g_assert_cmpuint (pfo_study_run (study, 1)->workers, ==, 8);
  g_assert_cmpstr (pfo_run_function (run, 0)->symbol, ==, "net/http.solve");
  g_assert_cmpfloat (pfo_columns_get (&profile->functions, PFO_ROLE_SECONDS, 0), ==, 2.5);
  g_assert_cmpfloat (pfo_columns_get (&profile->loops, PFO_ROLE_SECONDS, 0), ==, 2);
  g_assert_cmpstr (pfo_column_get_text (g_ptr_array_index (profile->functions.all, 0), 0), ==, "a & b");
  g_assert_true (isnan (profile->lost));
  g_assert_cmpuint (pfo_samples_times (profile->samples)[0], ==, G_GUINT64_CONSTANT (1) << 40);
  g_assert_cmpuint (g_array_index (profile->lines, PfoLineCost, 0).line, ==, 7);
  g_assert_cmpint (pfo_run_thread (run, 0)->rank, ==, -1);
  g_assert_cmpstr (((PfoAlias *) g_ptr_array_index (study->aliases, 0))->group, ==, "joined");
  g_assert_cmpstr (g_hash_table_lookup (study->notes, "key"), ==, "a note");
  g_assert_true (g_variant_lookup (slide->request, "view", "&s", &view));
  g_assert_cmpstr (view, ==, "compare");
  g_assert_cmpstr (source->text->content, ==, SOURCE_TEXT);
}

static GBytes *
saved_study (const char *source_name, PfoSaveFlags flags)
{
  g_autofree char *file = test_scratch_file (source_name, SOURCE_TEXT, -1);
  g_autoptr (PfoStudy) study = make_study (file);
  GBytes *bytes = pfo_study_to_bytes (study, flags, NULL, NULL);

  g_assert_cmpint (g_remove (file), ==, 0);
  return bytes;
}

static void
test_round_trip (void)
{
  g_autoptr (GBytes) bytes = saved_study ("solve.c", PFO_SAVE_DEFAULT);
  g_autoptr (PfoStudy) study = pfo_study_from_bytes (bytes, NULL, NULL);
  g_autoptr (GBytes) again = pfo_study_to_bytes (study, PFO_SAVE_DEFAULT, NULL, NULL);

  assert_whole (study);
  g_assert_true (g_bytes_equal (bytes, again));
}

static void
test_only_wanted_source_is_kept (void)
{
  g_autoptr (GBytes) declined = saved_study ("solve.c", PFO_SAVE_WITHOUT_SOURCES);
  g_autoptr (GBytes) no_source = saved_study ("id_rsa", PFO_SAVE_DEFAULT);
  g_autoptr (PfoStudy) first = pfo_study_from_bytes (declined, NULL, NULL);
  g_autoptr (PfoStudy) second = pfo_study_from_bytes (no_source, NULL, NULL);

  for (guint i = 0; i < 2; i++)
    {
      const PfoRun *run = pfo_study_run_repeat (pfo_study_run (i == 0 ? first : second, 0), 0);

      g_assert_null (pfo_run_get_source (run, pfo_run_function (run, 0)->file));
    }
}

static void
test_every_version_opens (void)
{
  for (int version = 1; version <= PFO_STUDY_FILE_VERSION; version++)
    {
      g_autofree char *name = g_strdup_printf ("study/version-%d.perfolio", version);
      g_autofree char *path = test_fixture_path (name);
      g_autoptr (PfoStudy) study = pfo_study_new ();
      g_autoptr (GError) error = NULL;

      pfo_study_open (study, path, NULL, &error);
      g_assert_no_error (error);
      assert_whole (study);
    }
}

static void
test_damage_is_refused (void)
{
  g_autoptr (GBytes) bytes = saved_study ("solve.c", PFO_SAVE_DEFAULT);
  gsize size = g_bytes_get_size (bytes);

  for (gsize at = 0; at < size; at++)
    {
      guint8 *changed = g_memdup2 (g_bytes_get_data (bytes, NULL), size);
      g_autoptr (GBytes) flipped = g_bytes_new_take (changed, size);
      g_autoptr (GBytes) cut = g_bytes_new_from_bytes (bytes, 0, at);
      g_autoptr (GError) error = NULL;

      g_assert_null (pfo_study_from_bytes (cut, NULL, &error));
      g_assert_nonnull (error);
      g_clear_error (&error);
      changed[at] ^= 0x10;

      /* A few bits of a zstd frame carry nothing. */
      g_autoptr (PfoStudy) study = pfo_study_from_bytes (flipped, NULL, &error);

      if (study != NULL)
        assert_whole (study);
      else if (at == PFO_STUDY_FILE_HEADER_SIZE - 4)
        g_assert_nonnull (strstr (error->message, "version 17"));
    }
}

static void
test_full_disk_leaves_the_old_file (void)
{
  g_autofree char *path = test_scratch_file ("kept.perfolio", "old", -1);
  g_autoptr (PfoStudy) study = make_study ("solve.c");
  g_autoptr (GError) error = NULL;
  g_autofree char *content = NULL;
  struct rlimit usual;

  signal (SIGXFSZ, SIG_IGN);
  getrlimit (RLIMIT_FSIZE, &usual);
  setrlimit (RLIMIT_FSIZE, &(struct rlimit){ 100, usual.rlim_max });
  pfo_study_save (study, path, PFO_SAVE_DEFAULT, NULL, &error);
  setrlimit (RLIMIT_FSIZE, &usual);

  g_assert_true (g_str_has_prefix (error->message, path));
  g_assert_true (g_file_get_contents (path, &content, NULL, NULL));
  g_assert_cmpstr (content, ==, "old");
}

static void
test_anonymise (void)
{
  g_autofree char *file = test_scratch_file ("solve.c", SOURCE_TEXT, -1);
  g_autoptr (PfoStudy) study = make_study (file);
  g_autoptr (PfoStudy) clean = pfo_study_anonymise (study, FALSE, NULL, NULL);
  const PfoRun *run = pfo_study_run_repeat (pfo_study_run (clean, 0), 0);

  assert_whole (clean);
  g_assert_cmpstr (pfo_run_function (run, 0)->file, ==, "solve.c");
  g_assert_cmpstr (pfo_run_function (run, 0)->compile_options, ==, "-O2 -Iinclude");
  g_assert_cmpstr (pfo_run_get_fact (run, PFO_FACT_COMMAND), ==, "app --peer host-1");
  g_assert_cmpstr (pfo_run_get_fact (run, PFO_FACT_HOST), ==, "host-1");
  g_assert_cmpuint (clean->source_folders->len, ==, 0);
}

static void
test_anonymise_reaches_choices (void)
{
  static const char key[] = "function\t/srv/private/app\tnet/http.solve";
  static const char *const searches[][2] = {
    { "PRIV", "" }, { "node7", "" }, { "/srv/other/", "" }, { "net/http", "net/http" }, { "Solve", "Solve" }
  };
  g_autoptr (PfoStudy) study = make_study ("/srv/private/solve.c");
  g_autoptr (PfoFilter) filter = pfo_filter_new ();

  pfo_filter_add (filter, &(PfoFilterStep){ PFO_FILTER_THREAD, "node7" });
  pfo_filter_add (filter, &(PfoFilterStep){ PFO_FILTER_FOCUS, "net/http.solve", "/srv/private/app" });

  g_autoptr (GVariant) steps = g_variant_ref_sink (pfo_filter_to_variant (filter));

  g_ptr_array_set_size (study->slides, 0);
  for (guint i = 0; i < G_N_ELEMENTS (searches); i++)
    pfo_study_add_slide (
        study, NULL, NULL,
        pfo_request_to_variant (&(PfoRequest){
            .search = (char *) searches[i][0], .selection = (char *) key, .zoom = (char *) key, .filter = steps }));
  pfo_study_set_note (study, key, "kept");
  pfo_study_set_alias (study, "a", "/srv/private/app", key);

  g_autoptr (PfoStudy) clean = pfo_study_anonymise (study, FALSE, NULL, NULL);
  g_autoptr (GVariant) packed = g_variant_ref_sink (pfo_study_pack (clean, NULL));

  g_assert_null (memmem (g_variant_get_data (packed), g_variant_get_size (packed), "private", 7));
  g_assert_null (memmem (g_variant_get_data (packed), g_variant_get_size (packed), "node7", 5));
  g_assert_cmpstr (g_hash_table_lookup (clean->notes, "function\tapp\tnet/http.solve"), ==, "kept");
  for (guint i = 0; i < G_N_ELEMENTS (searches); i++)
    {
      g_autoptr (PfoRequest) request = pfo_request_new_from_variant (((PfoSlide *) clean->slides->pdata[i])->request);
      g_autoptr (PfoFilter) stripped = pfo_filter_from_variant (request->filter);

      g_assert_cmpstr (request->search, ==, searches[i][1]);
      g_assert_cmpstr (pfo_filter_get_step (stripped, 0)->name, ==, "host-1");
      g_assert_cmpstr (pfo_filter_get_step (stripped, 1)->module, ==, "app");
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/study-file/round-trip", test_round_trip);
  g_test_add_func ("/study-file/only-wanted-source-is-kept", test_only_wanted_source_is_kept);
  g_test_add_func ("/study-file/every-version-opens", test_every_version_opens);
  g_test_add_func ("/study-file/damage-is-refused", test_damage_is_refused);
  g_test_add_func ("/study-file/full-disk-leaves-the-old-file", test_full_disk_leaves_the_old_file);
  g_test_add_func ("/study-file/anonymise", test_anonymise);
  g_test_add_func ("/study-file/anonymise-reaches-choices", test_anonymise_reaches_choices);
  return g_test_run ();
}

/* perfolio-cli as a script sees it: exit codes, the two streams, and the JSON. */
#include <json-glib/json-glib.h>
#include <string.h>
#include <sys/wait.h>

#include "base/lazy/pfo-lazy.h"
#include "study/pfo-study-file.h"
#include "support/test-archives.h"
#include "support/test-files.h"
#include "support/test-views.h"

typedef struct
{
  int status;
  char *out;
  char *err;
} Result;

static void
result_clear (Result *result)
{
  g_free (result->out);
  g_free (result->err);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Result, result_clear)

/* Runs a shell command line in the scratch folder, in which `cli` is the program. */
static Result
run (const char *line)
{
  g_autofree char *folder = test_scratch_path ("");
  g_autofree char *script = g_strconcat ("cli () { \"$PERFOLIO_CLI\" \"$@\"; }; ", line, NULL);
  const char *argv[] = { "/bin/sh", "-c", script, NULL };
  Result result;

  g_assert_true (g_spawn_sync (folder, (char **) argv, NULL, G_SPAWN_DEFAULT, NULL, NULL, &result.out, &result.err,
                               &result.status, NULL));
  result.status = WEXITSTATUS (result.status);
  return result;
}

static double
query (const char *line, const char *path)
{
  g_auto (Result) result = run (line);

  g_assert_cmpstr (result.err, ==, "");

  g_autoptr (JsonNode) root = json_from_string (result.out, NULL);
  g_autoptr (JsonNode) matches = json_path_query (path, root, NULL);

  return json_array_get_double_element (json_node_get_array (matches), 0);
}

static void
test_refusals (void)
{
  static const char *const cases[][2] = {
    { "cli", "Usage" },
    { "cli functoins old", "functoins" },
    { "cli functions", "input" },
    { "cli functions --format yaml old", "markdown" },
    { "cli functions --top many old", "many" },
    { "cli functions --weak old", "--weak" },
    { "cli functions old missing.txt", "missing.txt" },
    { "cli functions --between 2,1 old", "2,1" },
    { "cli functions - </dev/null", "standard input" },
    { "cli compare old", "run" },
    { "cli compare --baseline nobody old new", "old, new" },
    { "cli compare --run nobody old new", "old, new" },
    { "cli compare --fail-on lots old new", "lots" },
    { "cli scaling --workers 1 old new", "--workers" },
    { "cli export old", "-o" },
    { "cli export -o old.docx old", ".pdf" },
    { "cli export -o no/folder.perfolio old", "no/folder.perfolio" },
    { "cli functions old >/dev/full", "space" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_auto (Result) result = run (cases[i][0]);

      g_test_message ("%s: %s", cases[i][0], result.err);
      g_assert_cmpint (result.status, ==, 2);
      g_assert_cmpstr (result.out, ==, "");
      g_assert_nonnull (strstr (result.err, cases[i][1]));
    }
}

static void
test_malformed_rule (void)
{
  g_auto (Result) result = run ("cli categories --category parse old");

  g_assert_cmpint (result.status, ==, 0);
  g_assert_nonnull (strstr (result.err, "Parser=parse_*"));
}

static void
test_figures (void)
{
  const char *share = "$.rows[0].values[0].share";

  g_assert_cmpfloat (query ("cli functions --format json old", share), ==, 75);
  g_assert_cmpfloat (query ("cli functions --format json - <old", share), ==, 75);
  g_assert_cmpfloat (query ("LC_ALL=C cli functions --format json --filter é old", share), ==, 25);
  g_assert_cmpfloat (query ("cli functions --format json --exclude solve old", share), ==, 100);
  g_assert_cmpfloat (query ("cli functions --format json a=old a=new", "$.runs[0].repeats"), ==, 2);
  g_assert_cmpfloat (query ("cli compare --format json --baseline new old new", "$.runs[0].delta"), ==, -4);
}

static void
test_gate (void)
{
  g_auto (Result) met = run ("cli compare --fail-on 99 old new");
  g_auto (Result) kept = run ("cli compare --fail-on 101% old new");

  g_assert_cmpint (met.status, ==, 1);
  g_assert_nonnull (strstr (met.out, "solve"));
  g_assert_cmpint (kept.status, ==, 0);
}

static void
test_tables_survive_saving (void)
{
  static const char *const commands[] = { "functions", "modules", "categories", "calls", "compare", "findings" };
  g_auto (Result) saved = run ("cli export -o both.perfolio --baseline new old new");

  g_assert_cmpint (saved.status, ==, 0);
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      g_autofree char *direct = g_strdup_printf ("cli %s --format json --baseline new old new", commands[i]);
      g_autofree char *piped = g_strdup_printf ("cat both.perfolio | cli %s --format json -", commands[i]);
      g_auto (Result) before = run (direct);
      g_auto (Result) after = run (piped);

      g_assert_cmpint (before.status, ==, 0);
      g_assert_cmpstr (after.out, ==, before.out);
    }
}

/* By name, the commits run from the newest to the oldest. */
static void
test_folder_of_commits (void)
{
  for (guint age = 0; age < 8; age++)
    {
      g_autofree char *hash = g_strdup_printf ("%uabcdef", 8 - age);
      g_autofree char *name = g_strdup_printf ("commits/%s.perfolio", hash);
      g_autofree char *path = test_scratch_file (name, "", 0);
      g_autoptr (PfoStudy) study = pfo_study_new ();
      PfoRun *recorded = test_run_new (age < 4 ? "hash=1; sort=1" : "hash=2; sort=1");

      pfo_run_set_fact (recorded, PFO_FACT_COMMIT, hash);
      recorded->execution.commit_time = 1000 + age;
      test_study_take (study, hash, recorded);
      g_assert_true (pfo_study_save (study, path, 0, NULL, NULL));
    }

  g_auto (Result) folder = run ("cli history commits");
  g_auto (Result) listed = run ("cli history commits/*");

  g_assert_nonnull (strstr (folder.out, "slower at 4abcdef"));
  g_assert_nonnull (strstr (listed.out, "not in the order of their commits"));
}

/* With each lazy library hidden by an empty file, only what needs one is refused. */
static void
test_lazy_libraries (void)
{
  g_autoptr (GBytes) packed = test_pack ("raw", "xz", (const TestMember[]){ { "stacks", "main;solve 3\n" }, { NULL } });

  g_free (test_scratch_file ("packed", g_bytes_get_data (packed, NULL), (gssize) g_bytes_get_size (packed)));
  for (const char *const *soname = pfo_lazy_sonames; *soname != NULL; soname++)
    {
      g_autofree char *name = g_build_filename ("hidden", *soname, NULL);

      g_free (test_scratch_file (name, "", 0));
    }

  g_auto (Result) usual = run ("cli functions packed");
  g_auto (Result) plain = run ("LD_LIBRARY_PATH=hidden cli functions old");
  g_auto (Result) refused = run ("LD_LIBRARY_PATH=hidden cli functions packed");

  g_assert_cmpint (usual.status, ==, 0);
  g_assert_cmpint (plain.status, ==, 0);
  g_assert_cmpint (refused.status, ==, 2);
  g_assert_nonnull (strstr (refused.err, "libarchive.so"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_free (test_scratch_file ("old", "main;solve 3\nmain;étape 1\n", -1));
  g_free (test_scratch_file ("new", "main;solve 7\nmain;étape 1\n", -1));
  g_test_add_func ("/cli/refusals", test_refusals);
  g_test_add_func ("/cli/malformed-rule", test_malformed_rule);
  g_test_add_func ("/cli/figures", test_figures);
  g_test_add_func ("/cli/lazy-libraries", test_lazy_libraries);
  g_test_add_func ("/cli/gate", test_gate);
  g_test_add_func ("/cli/folder-of-commits", test_folder_of_commits);
  g_test_add_func ("/cli/tables-survive-saving", test_tables_survive_saving);
  return g_test_run ();
}

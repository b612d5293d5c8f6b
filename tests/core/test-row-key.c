#include "model/pfo-row-key.h"
#include "study/pfo-study-file.h"
#include "support/test-views.h"

/* Studies hold these texts, so they must not change. */
static void
test_forms (void)
{
  static const struct
  {
    const char *text;
    PfoRowKey key;
  } forms[] = {
    { "function\t\tmain", { PFO_ROW_FUNCTION, "main" } },
    { "function\tapp\tinit\ta.c", { PFO_ROW_FUNCTION, "init", "app", "a.c" } },
    { "function\tapp\tf\nmember\tf.cold\tapp", { PFO_ROW_MEMBER, "f", "app", .part = { "f.cold", "app" } } },
    { "function\tapp\tf\nloop\tLoop 2\t14", { PFO_ROW_LOOP, "f", "app", .part = { "Loop 2", .place = 14 } } },
    { "function\tapp\tf\na.c:7", { PFO_ROW_LINE, "f", "app", .part = { "a.c", .place = 7 } } },
    { "function\tapp\tf\na.c:7\t1", { PFO_ROW_LINE, "f", "app", .part = { "a.c", .place = 7, .version = 2 } } },
    { "function\tapp\tf\n1a2f", { PFO_ROW_INSTRUCTION, "f", "app", .part = { .place = 0x1a2f } } },
    { "module\tlibc.so", { PFO_ROW_MODULE, "libc.so" } },
    { "thread\t41\tworker", { PFO_ROW_THREAD, "worker", .id = 41 } },
    { "process\t3\t", { PFO_ROW_PROCESS, "", .id = 3 } },
    { "unlisted", { PFO_ROW_UNLISTED, "unlisted" } },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (forms); i++)
    {
      g_autofree char *written = pfo_row_key_to_string (&forms[i].key);
      g_auto (PfoRowKey) parsed = pfo_row_key_parse (forms[i].text);
      g_autofree char *again = pfo_row_key_to_string (&parsed);

      g_assert_cmpstr (written, ==, forms[i].text);
      g_assert_cmpstr (again, ==, forms[i].text);
      g_assert_cmpint (parsed.kind, ==, forms[i].key.kind);
      g_assert_cmpstr (parsed.name, ==, forms[i].key.name);
    }
  g_assert_cmpint (pfo_row_key_get_kind (NULL), ==, PFO_ROW_NONE);
  g_assert_cmpint (pfo_row_key_get_kind ("function\tapp"), ==, PFO_ROW_NONE);
}

static void
test_translated_note (void)
{
  g_autoptr (PfoStudy) study = test_study_new ("run", "f=1", NULL);

  pfo_study_set_note (study, "function\tapp\tf\nloop\tSchleife 1\t14", "unroll");

  g_autoptr (GBytes) saved = pfo_study_to_bytes (study, PFO_SAVE_WITHOUT_SOURCES, NULL, NULL);
  g_autoptr (PfoStudy) opened = pfo_study_from_bytes (saved, NULL, NULL);

  g_assert_cmpuint (g_hash_table_size (opened->notes), ==, 1);
  g_assert_cmpstr (g_hash_table_lookup (opened->notes, "function\tapp\tf\nloop\tLoop 1\t14"), ==, "unroll");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/row-key/forms", test_forms);
  g_test_add_func ("/row-key/translated-note", test_translated_note);
  return g_test_run ();
}

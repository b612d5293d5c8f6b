/* Lines and loops across edits, and the view of a function's source. */
#include "export/pfo-export.h"
#include "export/pfo-text-source.h"
#include "present/source/pfo-source-listing.h"
#include "source/pfo-source-loops.h"
#include "support/test-files.h"
#include "support/test-source-runs.h"

static const char *
get_text (const PfoView *view, guint32 row, const char *id)
{
  return pfo_table_find_column (view->table, id, PFO_NO_RUN)->texts[row];
}

static const PfoListingRow *
find_row (const PfoView *view, guint side, guint line)
{
  const PfoSourceListing *listing = pfo_view_get_listing (view);

  for (guint row = 0; row < listing->rows->len; row++)
    if (pfo_listing_row (listing, row)->cells[side].line == line)
      return pfo_listing_row (listing, row);
  g_assert_not_reached ();
}

static void
test_by_line (void)
{
  g_autoptr (PfoStudy) study = test_study_new_edited ();
  g_autoptr (PfoView) view = test_view (study, "compare", .by = PFO_BY_LINE);
  g_autoptr (PfoView) totals = test_view (study, "compare", .by = PFO_BY_LINE, .cost = PFO_COST_TOTAL);
  g_autoptr (PfoView) files = test_view (study, "compare", .by = PFO_BY_FILE);

  g_assert_cmpstr (view->table->rows[0].name, ==, "app.c:10");
  g_assert_cmpstr (get_text (view, 0, "edit"), ==, "added");
  test_assert_cell (view, "app.c:10", "delta", 1, 0.6);
  test_assert_cell (view, "app.c:10", "verdict", 1, PFO_VERDICT_SLOWER);
  test_assert_cell (view, "app.c:12 → 16", "line", 1, 16);
  test_assert_cell (view, "app.c:12 → 16", "verdict", 1, PFO_VERDICT_WITHIN_NOISE);
  g_assert_cmpstr (get_text (view, test_row (view, "app.c:12 → 16"), "edit"), ==, "same");

  test_assert_cell (totals, "app.c:17 → 21", "cost", 0, 0.5);
  test_assert_cell (totals, "app.c:17 → 21", "delta", 1, 0.6);
  test_assert_cell (files, files->table->rows[0].name, "delta", 1, 0.6);
}

/* The machine loop of the new build does not even begin on the line of its "for". */
static void
test_by_loop (void)
{
  g_autoptr (PfoStudy) study = test_study_new_edited ();
  g_autoptr (PfoView) view = test_view (study, "compare", .by = PFO_BY_LOOP);

  g_assert_cmpuint (test_count_rows (view, PFO_ROW_LOOP), ==, 2);
  test_assert_cell (view, "app.c:5-7", "delta", 1, 0.6);
  test_assert_cell (view, "app.c:5-7", "verdict", 1, PFO_VERDICT_SLOWER);
  test_assert_cell (view, "app.c:3-4", "delta", 1, 0);
}

/* One compiler unrolls the inner loop and inlines a call, the other splits the inner loop in two. */
static void
test_loops_across_compilers (void)
{
  static const char text[] = "int get (int i) { return a[i]; }\n"
                             "void work (void)\n{\n"
                             "  for (i = 0; i < n; i++) {\n"
                             "    s = 0;\n"
                             "    for (j = 0; j < 4; j++)\n"
                             "      s += get (j);\n"
                             "  }\n}\n";
  g_autoptr (PfoStudy) study = pfo_study_new ();

  test_study_add_source_run (study, "one", 1, "compilers", text,
                             "main:0>work:5@5-7=10; work:7@5-7=20; work:7@5-7>~get:1=50");
  test_study_add_source_run (study, "two", 1, "compilers", text,
                             "main:0>work:5@4-7=10; work:6@6-7=30; work:7@7-7>~get:1=5");

  g_autoptr (PfoView) own = test_view (study, "compare", .by = PFO_BY_LOOP);
  g_autoptr (PfoView) total = test_view (study, "compare", .by = PFO_BY_LOOP, .cost = PFO_COST_TOTAL);

  g_assert_cmpuint (test_count_rows (own, PFO_ROW_LOOP), ==, 2);
  test_assert_cell (own, "app.c:4-8", "delta", 1, 0);
  test_assert_cell (own, "app.c:6-7", "cost", 0, 0.07);
  test_assert_cell (own, "app.c:6-7", "cost", 1, 0.035);
  test_assert_cell (total, "app.c:4-8", "cost", 0, 0.08);
}

static void
assert_loops (const char *file, const char *words, const char *expected)
{
  g_autoptr (PfoSourceText) text = pfo_source_text_new (words, -1);
  g_autoptr (GArray) loops = pfo_source_list_loops (text, file);
  g_autoptr (GString) found = g_string_new (NULL);

  for (guint i = 0; i < loops->len; i++)
    {
      const PfoSourceLoop *loop = &g_array_index (loops, PfoSourceLoop, i);

      g_string_append_printf (found, "%u-%u ", loop->first, loop->last);
    }
  g_assert_cmpstr (g_strchomp (found->str), ==, expected);
}

static void
test_written_loops (void)
{
  assert_loops ("a.c", "for (;;)\n  if (a)\n    b ();\n  else {\n    c (\"}\");\n  }\nd ();\n", "1-6");
  assert_loops ("a.c", "do {\n  while (x)\n    ;\n}\nwhile (y);\n", "1-5 2-3");
  assert_loops ("a.cc", "x;\n#pragma omp parallel for \\\n  simd\nfor (auto &a : b) { /* for (;;) */\n}\n", "2-5");
  assert_loops ("a.c", "#define EACH for (;;) \\\n {\nbefore (x);\nfor (;;) {\n", "");
  assert_loops ("a.f90", "!$omp do\nrows: do i = 1, n\n  do while (x)\n    done = 1\n  enddo\nend do rows\n",
                "1-6 3-5");
  assert_loops ("a.f", "      DO 10 I = 1, N\n      DO 10 J = 1, N\n      X = 1\n   10 CONTINUE\n      Y = 2\n",
                "1-4 2-4");
  assert_loops ("a.rs", "impl A for (B, C) {\n}\n", "");
}

static void
test_two_sides (void)
{
  g_autoptr (PfoStudy) study = test_study_new_edited ();
  g_autoptr (PfoView) view = test_view (study, "source");
  g_autoptr (PfoView) swapped = test_view (study, "source", .against = (char *) "new", .run = (char *) "old");
  const PfoSourceListing *listing = pfo_view_get_listing (view);
  const PfoListingRow *slow = pfo_listing_row (listing, listing->focus);

  g_assert_cmpstr (view->headline, ==, "Line 10 of app.c adds 600 ms, all of the change in blend");
  g_assert_cmpuint (listing->rows->len, ==, 9);
  g_assert_cmpuint (listing->stops->len, ==, 1);
  g_assert_false (slow->cells[0].is_present);
  g_assert_cmpstr (slow->cells[1].text, ==, "    " TEST_SLOW_LINE);
  g_assert_cmpint (pfo_source_listing_get_gutter (listing, &slow->cells[1]).change_tone, ==, PFO_TONE_WORSE);
  g_assert_cmpuint (find_row (view, 0, 4)->cells[1].line, ==, 7);
  g_assert_cmpfloat_with_epsilon (listing->sides[1].cost, 1.1, 1e-9);

  g_assert_cmpint (find_row (swapped, 0, 10)->cells[0].edit, ==, PFO_EDIT_REMOVED);
  g_assert_true (g_str_has_prefix (swapped->headline, "Line 10 of app.c was removed, which saves 600 ms"));
}

static void
test_calling_line (void)
{
  g_autoptr (PfoStudy) study = test_study_new_edited ();
  g_autoptr (PfoView) view = test_view (study, "source", .function = (char *) "main");
  const PfoListingCell *call = &find_row (view, 1, 21)->cells[1];

  g_assert_cmpfloat (call->cost, ==, 0);
  g_assert_cmpfloat_with_epsilon (call->total, 1.1, 1e-9);
  g_assert_true (call->is_change_total);
  g_assert_cmpint (call->change.verdict, ==, PFO_VERDICT_SLOWER);
  g_assert_cmpstr (call->callee->name, ==, "blend");
  g_assert_nonnull (strstr (view->headline, "app.c:21"));
}

static void
test_recursion_counts_once (void)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();

  test_study_add_source_run (study, "a", 1, "recursion", "void walk (void)\n{\n  walk ();\n  x++;\n}\n",
                             "walk:3>walk:3>walk:4=30; walk:4=10");

  g_autoptr (PfoView) view = test_view (study, "source");

  test_assert_cell (view, "app.c:3", "total_share", 0, 75);
  g_assert_cmpuint (pfo_view_get_listing (view)->n_sides, ==, 1);
  g_assert_true (g_str_has_prefix (view->headline, "Line 4 of app.c takes 40"));
}

static void
test_finding_opens_the_line (void)
{
  g_autoptr (PfoStudy) study = test_study_new_edited ();
  g_autoptr (PfoView) findings = test_view (study, "findings");
  g_autoptr (PfoView) view = test_view_new (study, findings->links->pdata[0]);
  const PfoSourceListing *listing = pfo_view_get_listing (view);

  g_assert_cmpuint (findings->table->rows[0].line, ==, 10);
  g_assert_nonnull (strstr (findings->table->rows[0].name, "Line 10 of app.c"));
  g_assert_cmpuint (pfo_listing_row (listing, listing->focus)->cells[1].line, ==, 10);
}

#define WORK_HEAD "void work (void)\n{\n  x = a * b;\n"
#define WORK_TAIL "  count++;\n}\nvoid power (void)\n{\n  y++;\n}\nvoid idle (void) { z++; }\n"

/* Line 4 of the new version is the only edit. */
static PfoStudy *
new_inserted (const char *folder, const char *old, const char *new)
{
  g_autofree char *old_folder = g_strconcat (folder, "/old", NULL), *new_folder = g_strconcat (folder, "/new", NULL);
  PfoStudy *study = pfo_study_new ();

  test_study_add_source_run (study, "old", 5, old_folder, WORK_HEAD WORK_TAIL, old);
  test_study_add_source_run (study, "new", 5, new_folder, WORK_HEAD "  x = slow (x);\n" WORK_TAIL, new);
  return study;
}

/* The first finding, the default view of the source and the comparison by line all say so, and lead to line 4. */
static void
assert_leads_to_edit (const PfoStudy *study, const char *words)
{
  g_autoptr (PfoView) findings = test_view (study, "findings");
  g_autoptr (PfoView) linked = test_view_new (study, findings->links->pdata[0]);
  g_autoptr (PfoView) source = test_view (study, "source");
  g_autoptr (PfoView) lines = test_view (study, "compare", .by = PFO_BY_LINE);
  const PfoView *pages[] = { linked, source };

  g_assert_nonnull (strstr (findings->table->rows[0].name, words));
  g_assert_cmpuint (findings->table->rows[0].line, ==, 4);
  g_assert_true (test_any_says (lines->notes, words));
  for (gsize i = 0; i < G_N_ELEMENTS (pages); i++)
    {
      const PfoSourceListing *listing = pfo_view_get_listing (pages[i]);

      g_assert_cmpstr (listing->function, ==, "work");
      g_assert_cmpuint (pfo_listing_row (listing, listing->focus)->cells[1].line, ==, 4);
      g_assert_nonnull (strstr (pages[i]->explanation, words));
    }
}

static void
test_sample_after_slow_instruction (void)
{
  g_autoptr (PfoStudy) study = new_inserted ("skid", "work:3#mulsd=50; work:4#incl=50; idle:10=400",
                                             "work:3#mulsd=50; work:4#divsd=0; work:5#incl=350; idle:11=400");
  g_autoptr (PfoView) view = test_view (study, "source");

  assert_leads_to_edit (study, "Its cost shows on line 5 of app.c");
  g_assert_true (g_str_has_prefix (view->headline, "Line 4 of app.c adds 300 ms"));
}

static void
test_smaller_edit_is_named (void)
{
  g_autoptr (PfoStudy) study =
      new_inserted ("part", "work:3=50; work:4=50; idle:10=400", "work:3=50; work:4=100; work:5=350; idle:11=400");

  assert_leads_to_edit (study, "Line 4 of app.c is new, and accounts for 100 ms, 25% of the change in work.");
}

static void
test_edited_call (void)
{
  g_autoptr (PfoStudy) study = new_inserted ("call", "work:3=50; work:4>power:8=100; idle:10=400",
                                             "work:3=50; work:4>power:9=300; work:5>power:9=100; idle:11=400");

  assert_leads_to_edit (study, "Line 4 of app.c is new, and its calls account for 300 ms, all of the change in power.");
}

#define CHAIN \
  "void leaf (void) { x++; }\nvoid middle (void) { leaf (); }\nvoid idle (void) { z++; }\nint main (void)\n{\n"

static void
test_distant_edit_is_not_blamed (void)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();

  test_study_add_source_run (study, "old", 5, "distant/old", CHAIN "  middle (argc);\n}\n",
                             "main:6>middle:2>leaf:1=100; idle:3=400");
  test_study_add_source_run (study, "new", 5, "distant/new", CHAIN "  middle (count);\n}\n",
                             "main:6>middle:2>leaf:1=300; idle:3=400");

  g_autoptr (PfoView) view = test_view (study, "source");

  g_assert_cmpstr (view->headline, ==, "Line 1 of app.c adds 200 ms, all of the change in leaf");
}

static void
test_call_without_stacks (void)
{
  g_autoptr (PfoStudy) study =
      new_inserted ("name", "work:3#mulsd=50; idle:10=400",
                    "work:3#mulsd=50; work:4#callq 0x10 <pow@plt>=0; __pow_fma:0=300; idle:11=400");
  g_autoptr (PfoStudy) other =
      new_inserted ("other-name", "work:3#mulsd=50; idle:10=400",
                    "work:3#mulsd=50; work:4#callq 0x10 <pow@plt>=0; powder:0=300; idle:11=400");
  g_autoptr (PfoView) findings = test_view (other, "findings");

  assert_leads_to_edit (study, "Line 4 of app.c is new and calls it");
  g_assert_null (strstr (findings->table->rows[0].name, "Line 4"));
}

static void
test_cost_moves_between_lines (void)
{
  g_autoptr (PfoStudy) study =
      new_inserted ("moves", "work:3=300; work:4=10; idle:10=400", "work:3=10; work:5=300; idle:11=600");
  g_autoptr (PfoView) view = test_view (study, "compare", .by = PFO_BY_LINE);
  const PfoTableColumn *remarks = pfo_table_find_column (view->table, "remark", 1);

  g_assert_cmpstr (remarks->texts[test_row (view, "app.c:3")], ==, "probably moved");
  g_assert_null (remarks->texts[test_row (view, "app.c:10 → 11")]);
}

static void
test_instructions_align (void)
{
  g_autoptr (PfoStudy) study = new_inserted ("code", "work:3#movsd a=1; work:3#mulsd b=50",
                                             "work:3#movsd c=1; work:3#cvtss2sd d=1; work:3#mulsd e=50");
  g_autoptr (PfoView) view = test_view (study, "source", .machine_code = TRUE);
  const PfoListingRow *rows = find_row (view, 0, 3);

  g_assert_false (rows[2].cells[0].is_present);
  g_assert_true (g_str_has_suffix (rows[3].cells[0].text, "mulsd b"));
  g_assert_true (g_str_has_suffix (rows[3].cells[1].text, "mulsd e"));
}

static void
test_text_stays_text (void)
{
  static const PfoExportFormat formats[] = { PFO_EXPORT_HTML, PFO_EXPORT_SVG };
  g_autoptr (PfoStudy) study = test_study_new_edited ();

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      g_autoptr (GBytes) bytes = pfo_export_to_bytes (
          study, formats[i], &(PfoExportOptions){ &(PfoRequest){ (char *) "source" } }, NULL, NULL);
      g_autofree char *page = g_strndup (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));

      g_assert_nonnull (strstr (page, "&lt;b&gt;&amp;"));
      g_assert_null (strstr (page, "<b>&"));
    }
}

/* Two columns would cut it short. */
static void
test_picture_shows_a_long_edit_whole (void)
{
  static const char edit[] = "x = x / first_divisor / second_divisor / third_divisor / last_divisor;";
  g_autofree char *text = g_strconcat (WORK_HEAD "  ", edit, "\n" WORK_TAIL, NULL);
  g_autoptr (PfoStudy) study = pfo_study_new ();

  test_study_add_source_run (study, "old", 3, "long/old", WORK_HEAD WORK_TAIL, "work:3=50");
  test_study_add_source_run (study, "new", 3, "long/new", text, "work:3=50; work:4=100");

  g_autoptr (GBytes) bytes = pfo_export_to_bytes (
      study, PFO_EXPORT_SVG, &(PfoExportOptions){ &(PfoRequest){ (char *) "source" } }, NULL, NULL);
  g_autofree char *picture = g_strndup (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));

  g_assert_nonnull (strstr (picture, edit));
}

static void
test_in_a_terminal (void)
{
  g_autoptr (PfoStudy) study = test_study_new_edited ();
  g_autoptr (PfoView) view = test_view (study, "source");
  g_autoptr (GString) text = g_string_new (NULL);

  pfo_text_append_source (text, pfo_view_get_listing (view), 0);
  g_assert_nonnull (strstr (text->str, "\n400 ms  400 ms         ≈  4   7        x = x / 1.5;\n"));
  g_assert_nonnull (strstr (text->str, "\n        600 ms  ▲ 600 ms     10  +     " TEST_SLOW_LINE "\n"));
}

static void
test_missing (void)
{
  g_autoptr (PfoStudy) bare = test_study_new ("a", "solve=1", NULL);
  g_autoptr (PfoStudy) study = pfo_study_new ();

  test_assert_no_view (bare, &(PfoRequest){ (char *) "source" }, PFO_ERROR_NO_DATA, "-g");
  test_study_add_source_run (study, "lost", 1, "lost", NULL, "solve:4=30; solve:9=10");
  test_study_add_source_run (study, "stripped", 1, "lost", NULL, "solve:0=50");

  g_autoptr (PfoView) view = test_view (study, "source");

  g_assert_true (test_any_says (view->warnings, "is not on this machine"));
  g_assert_true (test_any_says (view->warnings, "stripped has no cost by line"));
  g_assert_cmpfloat_with_epsilon (find_row (view, 0, 4)->cells[0].cost, 0.03, 1e-9);
  g_assert_true (isnan (find_row (view, 0, 4)->cells[0].change.delta));
  g_assert_null (strstr (view->headline, "Line"));
  test_assert_no_view (study, &(PfoRequest){ (char *) "compare", .by = PFO_BY_LINE }, PFO_ERROR_NO_DATA, "stripped");
}

static void
test_pairing_without_text_is_told (void)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();

  test_study_add_source_run (study, "old", 1, "untold/old", "\nvoid solve (void)\n{\n  x++;\n}\n", "solve:4=30");
  test_study_add_source_run (study, "new", 1, "untold/new", NULL, "solve:3=40");

  g_autoptr (PfoView) lines = test_view (study, "lines");
  g_autoptr (PfoView) changes = test_view (study, "compare", .by = PFO_BY_LINE);

  g_assert_true (test_any_says (lines->notes, "paired by their place"));
  g_assert_true (test_any_says (changes->notes, "paired by their place"));
}

static char *
dup_function (const char *statement, guint n_lines)
{
  GString *text = g_string_new ("void solve (void)\n{\n");

  for (guint i = 0; i < n_lines; i++)
    g_string_append_printf (text, "  %s%u;\n", statement, i);
  return g_string_free (g_string_append (text, "}\n"), FALSE);
}

static void
test_rewritten (void)
{
  g_autofree char *old = dup_function ("total += weight * height", 12),
                  *new = dup_function ("emit (&queue, table)->next", 9);
  g_autoptr (PfoStudy) study = pfo_study_new ();

  test_study_add_source_run (study, "old", 3, "rewritten/old", old, "solve:5=100");
  test_study_add_source_run (study, "new", 3, "rewritten/new", new, "solve:7=90");

  g_autoptr (PfoView) view = test_view (study, "source");

  g_assert_nonnull (strstr (view->explanation, "rewritten"));
  g_assert_null (strstr (view->headline, "Line"));
  g_assert_cmpuint (pfo_view_get_listing (view)->rows->len, ==, 15);
}

static void
test_huge_function (void)
{
  g_autofree char *old = dup_function ("x += v", 50000);
  g_autoptr (GString) new = g_string_new (old);
  g_autoptr (PfoStudy) study = pfo_study_new ();

  g_string_replace (new, "  x += v40000;", "  slow ();\n  x += v40000;", 1);
  test_study_add_source_run (study, "old", 3, "huge/old", old, "solve:45000=100");
  test_study_add_source_run (study, "new", 3, "huge/new", new->str, "solve:45001=100; solve:40003=300");

  g_autoptr (PfoView) view = test_view (study, "source");
  const PfoSourceListing *listing = pfo_view_get_listing (view);
  g_autoptr (GArray) folded = pfo_source_listing_fold (listing, 120);
  g_autoptr (GArray) excerpt = pfo_source_listing_excerpt (listing, 20);
  gboolean has_focus = FALSE;

  g_assert_cmpuint (listing->rows->len, ==, 50004);
  g_assert_cmpuint (pfo_listing_row (listing, listing->focus)->cells[1].line, ==, 40003);
  g_assert_cmpuint (folded->len, <, 40);
  g_assert_cmpuint (excerpt->len, <=, 20);
  for (guint i = 0; i < excerpt->len; i++)
    has_focus |= g_array_index (excerpt, PfoListingSlot, i).row == listing->focus;
  g_assert_true (has_focus);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/source-views/by-line", test_by_line);
  g_test_add_func ("/source-views/by-loop", test_by_loop);
  g_test_add_func ("/source-views/loops-across-compilers", test_loops_across_compilers);
  g_test_add_func ("/source-views/written-loops", test_written_loops);
  g_test_add_func ("/source-views/two-sides", test_two_sides);
  g_test_add_func ("/source-views/calling-line", test_calling_line);
  g_test_add_func ("/source-views/recursion-counts-once", test_recursion_counts_once);
  g_test_add_func ("/source-views/finding-opens-the-line", test_finding_opens_the_line);
  g_test_add_func ("/source-views/sample-after-slow-instruction", test_sample_after_slow_instruction);
  g_test_add_func ("/source-views/smaller-edit-is-named", test_smaller_edit_is_named);
  g_test_add_func ("/source-views/edited-call", test_edited_call);
  g_test_add_func ("/source-views/distant-edit-is-not-blamed", test_distant_edit_is_not_blamed);
  g_test_add_func ("/source-views/call-without-stacks", test_call_without_stacks);
  g_test_add_func ("/source-views/cost-moves-between-lines", test_cost_moves_between_lines);
  g_test_add_func ("/source-views/instructions-align", test_instructions_align);
  g_test_add_func ("/source-views/text-stays-text", test_text_stays_text);
  g_test_add_func ("/source-views/picture-shows-a-long-edit-whole", test_picture_shows_a_long_edit_whole);
  g_test_add_func ("/source-views/in-a-terminal", test_in_a_terminal);
  g_test_add_func ("/source-views/missing", test_missing);
  g_test_add_func ("/source-views/pairing-without-text-is-told", test_pairing_without_text_is_told);
  g_test_add_func ("/source-views/rewritten", test_rewritten);
  g_test_add_func ("/source-views/huge-function", test_huge_function);
  return g_test_run ();
}

/* The story that a deck tells, and the user's changes to it. */
#include "chart/pfo-slide.h"
#include "present/views/pfo-views.h"
#include "study/pfo-study-file.h"
#include "study/pfo-study-open.h"
#include "support/test-files.h"
#include "support/test-scenes.h"
#include "support/test-views.h"

static PfoStudy *
study_of_two (void)
{
  return test_study_new ("before", "solve=6; memcpy @ libc.so.6=2.5; pack=1.5", "after",
                         "solve=4; memcpy @ libc.so.6=2.8; pack=1.2", NULL);
}

static PfoStudy *
study_of_text (const char *text)
{
  g_autofree char *path = test_scratch_file ("input", text, -1);
  PfoStudy *study = pfo_study_new ();

  g_assert_true (pfo_study_open_path (study, path, "stacks", NULL, NULL));
  return study;
}

static GPtrArray *
build_deck (const PfoStudy *study, gboolean whole)
{
  g_autoptr (GError) error = NULL;
  GPtrArray *deck = (whole ? pfo_deck_build_whole : pfo_deck_build) (NULL, study, NULL, NULL, &error);

  g_assert_no_error (error);
  return deck;
}

static PfoScene *
lay_out (const PfoDeckSlide *slide)
{
  PfoTheme theme;

  pfo_theme_init (&theme, FALSE, FALSE, NULL, 1);
  return pfo_slide_layout (slide, NULL, &theme, 1280, slide->page);
}

/* The first slide of that view, in the appendix or before it. */
static guint
find_slide (const GPtrArray *deck, const PfoViewType *type, gboolean in_appendix)
{
  for (guint i = 1; i < deck->len; i++)
    if (pfo_deck_slide (deck, i)->view != NULL && pfo_deck_slide (deck, i)->view->type == type
        && pfo_deck_slide (deck, i)->is_appendix == in_appendix)
      return i;
  return PFO_NONE;
}

static guint
count_main_slides (const GPtrArray *deck)
{
  guint count = 0;

  for (guint i = 0; i < deck->len; i++)
    count += !pfo_deck_slide (deck, i)->is_appendix;
  return count;
}

static void
assert_tells_a_story (const PfoStudy *study)
{
  g_autoptr (GPtrArray) deck = build_deck (study, FALSE);
  guint n_main = count_main_slides (deck);

  g_assert_cmpuint (n_main, >=, 5);
  g_assert_cmpuint (n_main, <=, 7);
  g_assert_cmpint (pfo_deck_slide (deck, 0)->layout, ==, PFO_DECK_COVER);
  g_assert_cmpuint (find_slide (deck, &pfo_certainty_view, FALSE), ==, n_main - 2);
  g_assert_cmpuint (find_slide (deck, &pfo_next_view, FALSE), ==, n_main - 1);
  for (guint i = 0; i < deck->len; i++)
    {
      const PfoDeckSlide *slide = pfo_deck_slide (deck, i);
      g_autoptr (PfoScene) scene = lay_out (slide);

      test_assert_scene_is_tidy (scene);
      g_assert_true (test_scene_says (scene, slide->page));
      g_assert_true (test_scene_says (scene, "Basis"));
      g_assert_cmpint (slide->is_appendix, ==, i >= n_main);
      g_assert_cmpint (slide->layout == PFO_DECK_TABLE, ==, slide->is_appendix);
      if (i > 0 && i < n_main)
        g_assert_cmpstr (slide->title, !=, slide->view->title);
      for (guint other = 0; other < i; other++)
        g_assert_cmpstr (pfo_deck_slide (deck, other)->title, !=, slide->title);
    }
}

static void
test_story_follows_the_data (void)
{
  g_autoptr (PfoStudy) one = study_of_text ("main;solve 70\nmain;pack 30\n");
  g_autoptr (PfoStudy) two = study_of_two ();
  g_autoptr (GPtrArray) of_one = build_deck (one, FALSE);
  g_autoptr (GPtrArray) of_two = build_deck (two, FALSE);
  const PfoDeckSlide *origin = pfo_deck_slide (of_two, find_slide (of_two, &pfo_compare_view, FALSE));

  g_assert_cmpuint (find_slide (of_one, &pfo_calls_view, FALSE), !=, PFO_NONE);
  g_assert_cmpuint (find_slide (of_one, &pfo_compare_view, FALSE), ==, PFO_NONE);
  g_assert_cmpuint (find_slide (of_two, &pfo_calls_view, FALSE), ==, PFO_NONE);
  g_assert_cmpuint (find_slide (of_two, &pfo_scaling_view, FALSE), ==, PFO_NONE);
  g_assert_cmpuint (find_slide (of_two, &pfo_modules_view, FALSE), ==, 2);
  g_assert_nonnull (strstr (origin->title, "solve accounts for the whole change"));
  g_assert_nonnull (strstr (origin->view->caption, "Not tested against noise"));
  g_assert_cmpstr (pfo_deck_slide (of_two, count_main_slides (of_two) - 1)->view->table->rows[0].name, ==,
                   "Keep what made solve faster");
  assert_tells_a_story (two);

  pfo_study_run (two, 0)->workers = 1;
  pfo_study_run (two, 1)->workers = 2;

  g_autoptr (GPtrArray) of_series = build_deck (two, FALSE);

  g_assert_cmpuint (find_slide (of_series, &pfo_scaling_view, FALSE), ==, 1);
  g_assert_cmpuint (find_slide (of_series, &pfo_compare_view, FALSE), ==, PFO_NONE);
  assert_tells_a_story (two);
}

static void
test_samples_tell_a_story (void)
{
  g_autofree char *folder = test_corpus_path ("samples");
  g_autoptr (GDir) dir = folder != NULL ? g_dir_open (folder, 0, NULL) : NULL;

  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autoptr (PfoStudy) study = pfo_study_new ();
      g_autofree char *path = g_build_filename (folder, name, NULL);

      g_assert_true (pfo_study_open (study, path, NULL, NULL));
      assert_tells_a_story (study);
    }
}

static void
test_flame_shows_its_subject (void)
{
  g_autoptr (GString) stacks = g_string_new ("main;idle 30\nmain");

  for (int depth = 0; depth < 60; depth++)
    g_string_append_printf (stacks, ";step_%d", depth);
  g_string_append (stacks, ";kernel 70\n");

  g_autoptr (PfoStudy) study = study_of_text (stacks->str);
  g_autoptr (GPtrArray) deck = build_deck (study, FALSE);
  const PfoDeckSlide *slide = pfo_deck_slide (deck, find_slide (deck, &pfo_calls_view, FALSE));
  g_autoptr (PfoScene) scene = lay_out (slide);
  gboolean is_drawn = FALSE;

  g_assert_nonnull (strstr (slide->title, "kernel"));
  g_assert_cmpstr (g_array_index (slide->chart->frames, PfoFlameFrame, slide->chart->focus).label, ==, "kernel");
  for (guint i = 0; i < scene->regions->len; i++)
    is_drawn |= g_array_index (scene->regions, PfoRegion, i).element == slide->chart->focus;
  g_assert_true (is_drawn);
}

static void
test_narrow_frame_gets_its_label (void)
{
  g_autoptr (GString) stacks = g_string_new ("main;setup;interpolate 3\n");

  for (int i = 0; i < 60; i++)
    g_string_append_printf (stacks, "main;solve;step_%d 2\n", i);

  g_autoptr (PfoStudy) study = study_of_text (stacks->str);
  g_autoptr (GPtrArray) deck = build_deck (study, FALSE);
  const PfoDeckSlide *slide = pfo_deck_slide (deck, find_slide (deck, &pfo_calls_view, FALSE));
  g_autoptr (PfoScene) scene = lay_out (slide);
  double width = 0;

  g_assert_cmpstr (slide->title, ==, "The hottest path leads through setup to interpolate");
  for (guint i = 0; i < scene->regions->len; i++)
    if (g_array_index (scene->regions, PfoRegion, i).element == slide->chart->focus)
      width = g_array_index (scene->regions, PfoRegion, i).rect.width;
  g_assert_cmpfloat (width, >, scene->width / 10);
  g_assert_true (test_scene_says (scene, "Zoomed to"));
}

static void
test_change_is_told_once (void)
{
  g_autoptr (PfoStudy) study =
      test_study_new ("old", "solve=6; memcpy @ libc.so.6=2", "new", "solve=6; memcpy @ libc.so.6=3.5", NULL);
  g_autoptr (GPtrArray) deck = build_deck (study, FALSE);
  guint n_telling = 0;

  /* The library's change is that of its one function. */
  g_assert_cmpuint (find_slide (deck, &pfo_modules_view, FALSE), ==, PFO_NONE);
  for (guint i = 2; i < count_main_slides (deck); i++)
    {
      g_autoptr (PfoScene) scene = lay_out (pfo_deck_slide (deck, i));

      n_telling += test_scene_says (scene, "1.50");
    }
  g_assert_cmpuint (n_telling, ==, 1);
  g_assert_cmpstr (pfo_deck_slide (deck, 2)->title, ==, "From old to new, memcpy accounts for the whole change");
}

static void
test_story_keeps_to_one_run (void)
{
  g_autoptr (PfoStudy) study =
      test_study_new ("a", "gemm @ libblas.so=90; pack=6; sort=4", "b", "gemm @ libblas.so=89.5; pack=6; sort=4", "c",
                      "gemm @ libblas.so=90; pack=2; sort=8.1", NULL);
  g_autoptr (GPtrArray) deck = build_deck (study, FALSE);
  const char *title = pfo_deck_slide (deck, find_slide (deck, &pfo_compare_view, FALSE))->title;

  g_assert_nonnull (strstr (pfo_deck_slide (deck, 1)->title, "all but equal"));
  g_assert_true (g_str_has_prefix (title, "From a to c, sort adds 4.1"));
  g_assert_nonnull (strstr (title, "pack saves 4"));
}

static void
test_pinning_adds_to_the_story (void)
{
  g_autoptr (PfoStudy) study = study_of_two ();
  g_autoptr (GPtrArray) story = build_deck (study, FALSE);
  g_autoptr (PfoRequest) request = pfo_request_new ("functions");
  guint first = count_main_slides (story);

  request->runs = g_strsplit ("before", ",", -1);
  request->search = g_strdup ("mem");
  pfo_deck_pin (study, request, &(PfoSlideWords){ "Copying", "Ask about alignment", "Pause here" });
  pfo_request_set (&request->view, "loops");
  pfo_deck_pin (study, request, &(PfoSlideWords){ "Loops" });
  pfo_request_set (&request->view, "overview");
  request->part = PFO_PART_CHART + 1;
  pfo_deck_pin (study, request, &(PfoSlideWords){ NULL });
  pfo_study_rename_run (study, 0, "old");

  g_autoptr (GPtrArray) deck = build_deck (study, FALSE);
  const PfoDeckSlide *table = pfo_deck_slide (deck, first), *chart = pfo_deck_slide (deck, first + 2);
  g_autoptr (PfoScene) scene = lay_out (table);
  g_autofree char *notes = pfo_deck_slide_dup_notes (table);

  g_assert_cmpuint (deck->len, ==, story->len + 3);
  g_assert_cmpint (pfo_deck_slide (deck, 0)->layout, ==, PFO_DECK_COVER);
  g_assert_cmpuint (table->view->table->n_runs, ==, 1);
  g_assert_cmpstr (table->view->table->runs[0].name, ==, "old");
  g_assert_cmpuint (table->rows->len, ==, 1);
  g_assert_true (test_scene_says (scene, "Copying"));
  g_assert_true (test_scene_says (scene, table->conclusion));
  g_assert_true (test_scene_says (scene, "Ask about alignment"));
  g_assert_true (test_scene_says (scene, "Rows that match “mem”"));
  g_assert_false (test_scene_says (scene, "Pause here"));
  g_assert_true (g_str_has_prefix (notes, "Pause here"));
  g_assert_cmpint (pfo_deck_slide (deck, first + 1)->layout, ==, PFO_DECK_MESSAGE);
  g_assert_true (chart->chart == chart->view->charts->pdata[1]);
}

static PfoStudy *
save_and_open (const PfoStudy *study)
{
  g_autoptr (GBytes) bytes = pfo_study_to_bytes (study, PFO_SAVE_DEFAULT, NULL, NULL);
  g_autofree char *path =
      test_scratch_file ("deck.perfolio", g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes));
  PfoStudy *copy = pfo_study_new ();

  g_assert_true (pfo_study_open (copy, path, NULL, NULL));
  return copy;
}

static void
test_edits_are_kept (void)
{
  g_autoptr (PfoStudy) study = study_of_two ();
  g_autoptr (PfoRequest) request = pfo_request_new ("modules");

  pfo_deck_pin (study, request, &(PfoSlideWords){ "Gone" });
  pfo_deck_pin (study, request, &(PfoSlideWords){ "Kept" });

  g_autoptr (GPtrArray) deck = build_deck (study, TRUE);
  guint last = count_main_slides (deck) - 1;

  g_assert_false (pfo_deck_can_move (deck, 1, 0));
  g_assert_false (pfo_deck_can_move (deck, last, last + 1));
  pfo_deck_move (deck, study, last, 1);
  pfo_deck_toggle (deck, study, last);
  pfo_deck_set_words (deck, study, 2, &(PfoSlideWords){ "We won", NULL, "Smile" });
  pfo_deck_set_words (deck, study, 3, &(PfoSlideWords){ pfo_deck_slide (deck, 3)->conclusion });
  pfo_deck_toggle (deck, study, 4);
  g_assert_null (((PfoSlide *) study->slides->pdata[3])->title);

  g_autoptr (PfoStudy) saved = save_and_open (study);
  g_autoptr (GPtrArray) whole = build_deck (saved, TRUE);
  g_autoptr (GPtrArray) shown = build_deck (saved, FALSE);

  g_assert_cmpuint (whole->len, ==, deck->len);
  g_assert_cmpuint (shown->len, ==, deck->len - 1);
  for (guint i = 0; i < deck->len; i++)
    {
      g_assert_cmpstr (pfo_deck_slide (whole, i)->title, ==, pfo_deck_slide (deck, i)->title);
      g_assert_cmpstr (pfo_deck_slide (whole, i)->title, !=, "Gone");
      g_assert_cmpstr (pfo_deck_slide (whole, i)->page, ==, pfo_deck_slide (deck, i)->page);
      g_assert_cmpint (pfo_deck_slide (whole, i)->is_dropped, ==, i == 4);
    }
  g_assert_cmpstr (pfo_deck_slide (shown, 1)->title, ==, "Kept");
  g_assert_cmpstr (pfo_deck_slide (shown, 2)->title, ==, "We won");
  g_assert_cmpstr (pfo_deck_slide (shown, 2)->script, ==, "Smile");

  pfo_deck_toggle (whole, saved, 4);
  pfo_deck_set_words (whole, saved, 2, &(PfoSlideWords){ "" });
  g_assert_false (pfo_deck_slide (whole, 4)->is_dropped);
  g_assert_cmpstr (pfo_deck_slide (whole, 2)->title, ==, pfo_deck_slide (whole, 2)->view->headline);
}

static void
test_slides_drill_down (void)
{
  g_autoptr (PfoStudy) study = study_of_two ();
  g_autoptr (PfoView) view = test_view (study, "modules");
  g_autoptr (PfoDeckSlide) modules = pfo_deck_slide_new (view);
  g_autoptr (GPtrArray) deck = build_deck (study, FALSE);
  const PfoDeckSlide *changes = pfo_deck_slide (deck, find_slide (deck, &pfo_compare_view, FALSE));
  g_autofree char *library = pfo_table_dup_key (view->table, 1);
  g_autoptr (PfoRequest) within = pfo_deck_slide_drill (modules, library);
  g_autoptr (PfoRequest) details = pfo_deck_slide_drill (changes, pfo_chart_spec_get_key (changes->chart, 1));
  g_autoptr (PfoView) of_library = test_view_new (study, within);
  g_autoptr (PfoView) of_function = test_view_new (study, details);

  g_assert_cmpstr (of_library->table->rows[0].name, ==, "memcpy");
  g_assert_true (of_function->type == &pfo_details_view);
  g_assert_null (pfo_deck_slide_drill (changes, "no such key"));
}

static void
test_many_runs_fit (void)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();

  for (int n = 1; n <= 64; n++)
    {
      /* Names that differ only in their number would make a history. */
      g_autofree char *name = g_strdup_printf (n % 2 == 0 ? "gcc-%d" : "clang-%d", n);
      g_autofree char *costs = g_strdup_printf ("solve=%d; memcpy @ libc.so.6=%d; pack=3", 10 + 2 * n, 4 + n % 2);

      test_study_take (study, name, test_run_new (costs));
      if (n != 13 && n != 32 && n != 64)
        continue;

      g_autoptr (GPtrArray) deck = build_deck (study, FALSE);
      g_autoptr (PfoScene) result = lay_out (pfo_deck_slide (deck, 1));
      g_autoptr (PfoScene) table = lay_out (pfo_deck_slide (deck, find_slide (deck, &pfo_compare_view, TRUE)));
      g_autofree char *extent = g_strdup_printf ("of %d runs", n);
      int n_drawn = 0;

      assert_tells_a_story (study);
      for (guint i = 0; i < result->regions->len; i++)
        n_drawn += g_array_index (result->regions, PfoRegion, i).element != PFO_CHART_NONE;
      g_assert_cmpint (n_drawn, ==, n);
      g_assert_true (test_scene_says (table, extent));
      /* The last run is the slowest. */
      g_assert_true (test_scene_says (table, name));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/deck/story-follows-the-data", test_story_follows_the_data);
  g_test_add_func ("/deck/samples-tell-a-story", test_samples_tell_a_story);
  g_test_add_func ("/deck/flame-shows-its-subject", test_flame_shows_its_subject);
  g_test_add_func ("/deck/narrow-frame-gets-its-label", test_narrow_frame_gets_its_label);
  g_test_add_func ("/deck/change-is-told-once", test_change_is_told_once);
  g_test_add_func ("/deck/story-keeps-to-one-run", test_story_keeps_to_one_run);
  g_test_add_func ("/deck/pinning-adds-to-the-story", test_pinning_adds_to_the_story);
  g_test_add_func ("/deck/edits-are-kept", test_edits_are_kept);
  g_test_add_func ("/deck/slides-drill-down", test_slides_drill_down);
  g_test_add_func ("/deck/many-runs-fit", test_many_runs_fit);
  return g_test_run ();
}

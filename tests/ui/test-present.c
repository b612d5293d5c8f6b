/* Presenting, pinning and copying, in a real window. */
#include "ui/slides/pfo-presenter.h"
#include "ui/slides/pfo-slide-list.h"
#include "ui/slides/pfo-speaker-view.h"
#include "ui/test-ui.h"

static PfoWindow *
open_stacks (void)
{
  g_autofree char *path = test_scratch_file ("mill.txt", "main;solve;dot 70\nmain;pack<T> 30\n", -1);

  return test_ui_open (path, NULL);
}

static const PfoSlide *
pinned_at (PfoWindow *window, guint index)
{
  return g_ptr_array_index (pfo_document_get_study (pfo_window_get_session (window)->document)->slides, index);
}

static void
pin (PfoWindow *window, const char *view, const char *title)
{
  test_ui_show_view (window, view);
  test_ui_activate (window, "win.pin", NULL);
  test_ui_answer ("accept", title);
}

static PfoPresenter *
present (PfoWindow *window)
{
  test_ui_activate (window, "win.present", NULL);
  return test_ui_find_window (PFO_TYPE_PRESENTER);
}

static const PfoRegion *
find_region (PfoPresenter *presenter, const char *name)
{
  const PfoScene *scene = pfo_slide_view_get_scene (pfo_presenter_get_slide_view (presenter));

  for (guint i = 0; i < scene->regions->len; i++)
    {
      g_autofree char *tooltip = pfo_region_dup_tooltip (&g_array_index (scene->regions, PfoRegion, i));

      if (tooltip != NULL && g_str_has_prefix (tooltip, name))
        return &g_array_index (scene->regions, PfoRegion, i);
    }
  return NULL;
}

static void
click (PfoPresenter *presenter, const char *name)
{
  pfo_slide_view_activate (pfo_presenter_get_slide_view (presenter), find_region (presenter, name));
  test_ui_settle ();
}

static void
test_tour_follows_the_keys (void)
{
  PfoWindow *window = open_stacks ();
  PfoPresenter *presenter = present (window);
  const PfoDeckSlide *cover = pfo_presenter_get_slide (presenter);

  g_assert_cmpint (cover->layout, ==, PFO_DECK_COVER);
  test_ui_activate (presenter, "slide.previous", NULL);
  g_assert_true (pfo_presenter_get_slide (presenter) == cover);
  test_ui_activate (presenter, "slide.blank", NULL);
  g_assert_null (pfo_slide_view_get_scene (pfo_presenter_get_slide_view (presenter)));
  test_ui_activate (presenter, "slide.next", NULL);
  g_assert_true (pfo_presenter_get_slide (presenter) == cover);
  test_ui_activate (presenter, "slide.next", NULL);
  g_assert_false (pfo_presenter_get_slide (presenter) == cover);
  test_ui_activate (presenter, "slide.back", NULL);
  g_assert_null (test_ui_find_window (PFO_TYPE_PRESENTER));
  test_ui_close (window);
}

static void
test_slides_are_live (void)
{
  PfoWindow *window = open_stacks ();

  pin (window, "calls", "Who calls");

  PfoPresenter *presenter = present (window);

  g_assert_cmpint (pfo_presenter_get_slide (presenter)->layout, ==, PFO_DECK_COVER);
  while (pfo_presenter_get_slide (presenter)->id != NULL && !pfo_presenter_get_slide (presenter)->is_appendix)
    test_ui_activate (presenter, "slide.next", NULL);
  g_assert_cmpstr (pfo_presenter_get_slide (presenter)->title, ==, "Who calls");
  click (presenter, "dot");
  g_assert_null (find_region (presenter, "pack"));
  test_ui_activate (presenter, "slide.back", NULL);
  g_assert_nonnull (find_region (presenter, "pack"));

  click (presenter, "dot");
  click (presenter, "dot");
  g_assert_cmpstr (pfo_presenter_get_slide (presenter)->view->request->view, ==, "details");
  test_ui_activate (presenter, "slide.back", NULL);
  g_assert_cmpstr (pfo_presenter_get_slide (presenter)->title, ==, "Who calls");

  /* The presentation goes with its window. */
  test_ui_close (window);
  g_assert_null (test_ui_find_window (PFO_TYPE_PRESENTER));
}

static void
test_slides_are_edited (void)
{
  PfoWindow *window = open_stacks ();
  PfoSession *session = pfo_window_get_session (window);

  pin (window, "functions", "Hot <spots>");
  g_assert_true (pfo_document_is_modified (session->document));

  GtkWindow *list = pfo_slide_list_new (GTK_WINDOW (window), session);

  gtk_window_present (list);
  test_ui_settle ();
  test_ui_assert_shows (list, "Performance of mill");
  test_ui_assert_shows (list, "Hot <spots>");
  test_ui_activate (list, "slides.edit", "uint32 1");
  test_ui_answer ("accept", "Our result");
  test_ui_activate (list, "slides.down", "uint32 1");
  g_assert_cmpstr (pinned_at (window, 2)->title, ==, "Our result");
  test_ui_activate (list, "slides.remove", "uint32 2");
  test_ui_assert_shows (list, "Dropped · The result");
  test_ui_click (list, "Bring Slide Back");
  g_assert_false (test_ui_shows (list, "Dropped"));
  test_ui_click (list, "Remove Slide");
  g_assert_false (test_ui_shows (list, "Hot <spots>"));
  pfo_document_undo (session->document);
  test_ui_settle ();
  test_ui_assert_shows (list, "Hot <spots>");
  test_ui_assert_shows (list, "Our result");
  gtk_window_destroy (list);
  test_ui_close (window);
}

static void
test_speaker_sees_notes (void)
{
  PfoWindow *window = open_stacks ();
  PfoDocument *document = pfo_window_get_session (window)->document;
  PfoStudy *study = pfo_study_copy (pfo_document_get_study (document));
  g_autoptr (GPtrArray) deck = pfo_deck_build_whole (NULL, study, NULL, NULL, NULL);

  pfo_deck_set_words (deck, study, 1, &(PfoSlideWords){ .script = "Thank the <team>" });
  pfo_document_commit_slides (document, study, NULL);

  PfoPresenter *presenter = present (window);

  g_assert_null (test_ui_find_window (PFO_TYPE_SPEAKER_VIEW));
  test_ui_activate (presenter, "slide.speaker", NULL);

  GtkWindow *speaker = test_ui_find_window (PFO_TYPE_SPEAKER_VIEW);

  test_ui_click (speaker, "Next Slide");
  g_assert_cmpstr (pfo_presenter_get_slide (presenter)->title, ==, pfo_deck_slide (deck, 1)->title);
  test_ui_assert_shows (speaker, "Thank the <team>");
  test_ui_assert_shows (speaker, pfo_deck_slide (deck, 1)->page);
  test_ui_click (speaker, "Black Screen");
  test_ui_assert_shows (speaker, "black screen");
  test_ui_click (speaker, "Black Screen");
  test_ui_activate (speaker, "slide.last", NULL);
  test_ui_assert_shows (speaker, "last slide");
  test_ui_activate (speaker, "slide.back", NULL);
  g_assert_null (test_ui_find_window (PFO_TYPE_PRESENTER));
  g_assert_null (test_ui_find_window (PFO_TYPE_SPEAKER_VIEW));
  test_ui_close (window);
}

static void
test_chart_and_table_are_copied (void)
{
  PfoWindow *window = open_stacks ();
  GdkClipboard *clipboard = gtk_widget_get_clipboard (GTK_WIDGET (window));
  g_auto (GValue) text = G_VALUE_INIT;

  test_ui_show_view (window, "functions");
  test_ui_activate (window, "win.copy-chart", NULL);
  g_assert_true (gdk_content_formats_contain_mime_type (gdk_clipboard_get_formats (clipboard), "image/png"));

  test_ui_activate (window, "win.export", NULL);

  GtkWindow *dialog = test_ui_find_window (g_type_from_name ("PfoExportDialog"));

  adw_combo_row_set_selected (test_ui_find (dialog, ADW_TYPE_COMBO_ROW), 4);
  test_ui_settle ();
  test_ui_assert_shows (dialog, "Table (CSV)");
  test_ui_activate (dialog, "export.copy", NULL);
  g_assert_true (gdk_content_provider_get_value (gdk_clipboard_get_content (clipboard),
                                                 g_value_init (&text, G_TYPE_STRING), NULL));
  g_assert_nonnull (strstr (g_value_get_string (&text), "pack<T>\t"));
  test_ui_close (window);
}

int
main (int argc, char **argv)
{
  test_ui_init (&argc, &argv);
  g_test_add_func ("/present/tour-follows-the-keys", test_tour_follows_the_keys);
  g_test_add_func ("/present/slides-are-live", test_slides_are_live);
  g_test_add_func ("/present/slides-are-edited", test_slides_are_edited);
  g_test_add_func ("/present/speaker-sees-notes", test_speaker_sees_notes);
  g_test_add_func ("/present/chart-and-table-are-copied", test_chart_and_table_are_copied);
  return g_test_run ();
}

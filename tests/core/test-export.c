/* The files made from a study. */
#include <libxml/HTMLparser.h>
#include <libxml/xpath.h>
#include <locale.h>
#include <unistd.h>

#include "export/pfo-export.h"
#include "present/deck/pfo-deck.h"
#include "study/pfo-study-open.h"
#include "support/test-files.h"

#define HEADER                                                                                                     \
  "# Samples: 4K of event 'cpu-clock'\n# Event count (approx.): %d000000000\n# Overhead  Command  Shared Object  " \
  "Symbol\n"

#define SCRIPT "</script><script>alert(1)</script>"

static void
add_input (PfoStudy *study, const char *name, const char *text)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *path = test_scratch_file ("input", text, -1);

  pfo_study_open_path (study, path, name, NULL, &error);
  g_assert_no_error (error);
}

static void
add_report (PfoStudy *study, const char *name, int seconds, int hottest)
{
  g_autofree char *text = g_strdup_printf (HEADER "    %d.00%%  app  app        [.] solve\n"
                                                  "    %d.00%%  app  libc.so.6  [.] memcpy\n"
                                                  "    10.00%%  app  app        [.] " SCRIPT "\n"
                                                  "     5.00%%  app  app        [.] a & \"b\"<T>\n",
                                           seconds, hottest, 85 - hottest);

  add_input (study, name, text);
}

static PfoStudy *
study_of_two (void)
{
  PfoStudy *study = pfo_study_new ();

  add_report (study, "before", 10, 60);
  add_report (study, "<after>", 8, 50);
  return study;
}

static GPtrArray *
build_deck (const PfoStudy *study)
{
  g_autoptr (GError) error = NULL;
  GPtrArray *deck = pfo_deck_build (NULL, study, NULL, NULL, &error);

  g_assert_no_error (error);
  return deck;
}

static char *
export_text (const PfoStudy *study, PfoExportFormat format, const PfoExportOptions *options)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) bytes = pfo_export_to_bytes (study, format, options, NULL, &error);

  g_assert_no_error (error);
  return g_strndup (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
}

static double
count_nodes (xmlDoc *document, const char *path)
{
  g_autofree char *expression = g_strdup_printf ("count(%s)", path);
  xmlXPathContext *context = xmlXPathNewContext (document);
  xmlXPathObject *result = xmlXPathEvalExpression ((const xmlChar *) expression, context);
  double count = result->floatval;

  xmlXPathFreeObject (result);
  xmlXPathFreeContext (context);
  return count;
}

static void
test_svg_keeps_names_as_text (void)
{
  g_autoptr (PfoStudy) study = study_of_two ();

  /* Where this locale is installed, it would put commas into coordinates. */
  setlocale (LC_NUMERIC, "de_DE.UTF-8");

  g_autofree char *svg = export_text (study, PFO_EXPORT_SVG, NULL);

  setlocale (LC_NUMERIC, "C");

  xmlDoc *document = xmlReadDoc ((const xmlChar *) svg, NULL, NULL, 0);

  g_assert_nonnull (document);
  g_assert_cmpfloat (count_nodes (document, "//*[local-name()='script']"), ==, 0);
  g_assert_cmpfloat (count_nodes (document, "//*[local-name()='text'][.='" SCRIPT "']"), ==, 1);
  g_assert_cmpfloat (count_nodes (document, "//*[contains(text(), 'before, <after>')][contains(., 'cpu-clock')]"), ==,
                     1);
  g_assert_cmpfloat (count_nodes (document, "//@x[contains(., ',')]"), ==, 0);
  xmlFreeDoc (document);
}

static void
test_html_stands_alone (void)
{
  g_autoptr (PfoStudy) study = study_of_two ();

  add_input (study, "stacks", "main;" SCRIPT " 70\nmain;</template> 30\n");
  pfo_study_add_slide (study, "<b>Pinned</b>", NULL, g_variant_new_parsed ("{'view': <'modules'>}"));

  g_autofree char *html = export_text (study, PFO_EXPORT_HTML, NULL);
  xmlDoc *document = htmlReadDoc ((const xmlChar *) html, NULL, "UTF-8", HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING);

  g_assert_cmpfloat (count_nodes (document, "//script"), ==, 1);
  g_assert_cmpfloat (count_nodes (document, "//b | //after | //@src | //@href[not(starts-with(., '#'))]"), ==, 0);
  g_assert_cmpfloat (count_nodes (document, "//td[.='" SCRIPT "']"), >=, 1);
  g_assert_cmpfloat (count_nodes (document, "//td[@data-value='60']"), >=, 1);
  g_assert_cmpfloat (count_nodes (document, "//template[contains(., '</template>')]"), >=, 1);
  g_assert_cmpfloat (count_nodes (document, "//text[.='<b>Pinned</b>']"), ==, 1);
  xmlFreeDoc (document);
}

/* Returns the page as its scripts left it, or NULL where there is no browser. */
static char *
run_in_browser (const char *html, const char *script)
{
  g_autofree char *page = g_strconcat (html, "<script>", script, "</script>", NULL);
  g_autofree char *path = test_scratch_file ("page.html", page, -1);
  g_autofree char *uri = g_filename_to_uri (path, NULL, NULL);
  g_autofree char *folder = test_scratch_path ("browser");
  g_autofree char *profile = g_strconcat ("--user-data-dir=", folder, NULL);
  const char *command[] = { "chromium",
                            "--headless",
                            "--disable-gpu",
                            "--disable-quic",
                            "--no-first-run",
                            "--disable-background-networking",
                            "--disable-component-update",
                            "--disable-sync",
                            profile,
                            "--dump-dom",
                            uri,
                            geteuid () == 0 ? "--no-sandbox" : NULL,
                            NULL };
  char *dom = NULL;

  g_spawn_sync (NULL, (char **) command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &dom, NULL,
                NULL, NULL);
  return dom;
}

static void
test_html_sorts_and_zooms (void)
{
  static const char script[] =
      "const all = (query) => [...document.querySelectorAll(query)];"
      "const texts = (query) => all(query).map((element) => element.textContent).join(' ');"
      "all('th')[0].click();"
      "all('.frames button').find((frame) => frame.textContent === 'solve').click();"
      "all('input')[0].value = 'DOT';"
      "all('input')[0].dispatchEvent(new Event('input'));"
      "document.body.textContent = [texts('td.name'), texts('.frames button'), all('output')[0].value].join('|');";
  g_autoptr (PfoStudy) study = pfo_study_new ();
  g_autoptr (PfoRequest) request = pfo_request_new ("calls");

  add_input (study, "stacks", "main;solve;dot 70\nmain;pack 25\nmain;pack;dot 5\n");

  g_autofree char *html = export_text (study, PFO_EXPORT_HTML, &(PfoExportOptions){ request });
  g_autofree char *dom = run_in_browser (html, script);

  if (dom == NULL || *dom == '\0')
    g_test_skip ("chromium is not installed, or does not start");
  else
    g_assert_nonnull (strstr (dom, "main pack dot solve dot|main solve dot|Matched: 75.0%"));
}

static void
test_html_hatches_thin_frames (void)
{
  static const char script[] =
      "document.body.textContent = [...document.querySelectorAll('.frames div')]"
      ".map(({ style }) => `[${parseFloat(style.left).toFixed()} ${parseFloat(style.width).toFixed()}]`).join('');";
  g_autoptr (PfoStudy) study = pfo_study_new ();
  g_autoptr (PfoRequest) request = pfo_request_new ("calls");
  g_autoptr (GString) stacks = g_string_new ("main;solve 5000\nmain 2000\n");

  for (guint i = 0; i < 3000; i++)
    g_string_append_printf (stacks, "main;thin%u 1\n", i);
  add_input (study, "stacks", stacks->str);

  g_autofree char *html = export_text (study, PFO_EXPORT_HTML, &(PfoExportOptions){ request });
  g_autofree char *dom = run_in_browser (html, script);

  if (dom == NULL || *dom == '\0')
    g_test_skip ("chromium is not installed, or does not start");
  else
    g_assert_nonnull (strstr (dom, ">[50 30]<"));
}

static void
test_pdf_has_real_text (void)
{
  g_autoptr (PfoStudy) study = study_of_two ();
  g_autoptr (GPtrArray) deck = build_deck (study);
  g_autofree char *path = test_scratch_path ("deck.PDF");
  g_autofree char *text = NULL;
  const char *command[] = { "pdftotext", path, "-", NULL };

  g_assert_true (pfo_export (study, path, NULL, NULL, NULL));
  if (!g_spawn_sync (NULL, (char **) command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &text, NULL, NULL, NULL))
    {
      g_test_skip ("pdftotext is not installed");
      return;
    }

  g_auto (GStrv) pages = g_strsplit (text, "\f", -1);

  g_assert_cmpuint (g_strv_length (pages), ==, deck->len + 1);
  g_assert_nonnull (strstr (text, "memcpy"));
  for (guint i = 0; i < deck->len; i++)
    g_assert_nonnull (strstr (pages[i], "cpu-clock"));
}

static void
test_other_formats (void)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();

  add_input (study, "stacks", "main;solve 70\nmain;pack 30\n");

  g_autofree char *png = export_text (study, PFO_EXPORT_PNG, NULL);
  g_autofree char *tsv = export_text (study, PFO_EXPORT_TSV, NULL);
  g_autofree char *markdown = export_text (study, PFO_EXPORT_MARKDOWN, NULL);
  g_autofree char *folded = export_text (study, PFO_EXPORT_FOLDED, NULL);

  g_assert_true (g_str_has_prefix (png, "\x89PNG"));
  g_assert_nonnull (strstr (tsv, "solve\t"));
  g_assert_nonnull (strstr (markdown, "| solve"));
  g_assert_nonnull (strstr (folded, "main;solve 70\n"));
}

static void
test_stripping_reaches_every_format (void)
{
  static const PfoExportFormat formats[] = { PFO_EXPORT_HTML, PFO_EXPORT_SVG, PFO_EXPORT_MARKDOWN, PFO_EXPORT_CSV };
  g_autoptr (PfoStudy) study = study_of_two ();
  g_autoptr (PfoRequest) request = pfo_request_new (NULL);

  pfo_study_rename_run (study, 0, "/home/secret/before");
  pfo_study_add_slide (study, "In /home/secret/src", "See /home/secret/notes",
                       g_variant_new_parsed ("{'view': <'compare'>, 'baseline': <'/home/secret/before'>}"));
  request->baseline = g_strdup ("/home/secret/before");
  for (guint i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      g_autofree char *plain = export_text (study, formats[i], &(PfoExportOptions){ request });
      g_autofree char *stripped = export_text (study, formats[i], &(PfoExportOptions){ request, .anonymise = TRUE });

      g_assert_nonnull (strstr (plain, "secret"));
      g_assert_null (strstr (stripped, "secret"));
      g_assert_nonnull (strstr (stripped, "before"));
    }
}

static void
assert_export_fails (const PfoStudy *study, const char *path, const PfoExportOptions *options, const PfoJob *job,
                     const char *words)
{
  g_autoptr (GError) error = NULL;

  g_assert_false (pfo_export (study, path, options, job, &error));
  g_assert_nonnull (strstr (error->message, words));
}

static void
test_failure_loses_nothing (void)
{
  g_autoptr (PfoStudy) study = study_of_two ();
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autofree char *path = test_scratch_file ("old.svg", "old", -1);
  g_autofree char *unwritable = g_build_filename (path, "deck.pdf", NULL);
  g_autofree char *content = NULL;

  g_cancellable_cancel (cancellable);
  assert_export_fails (study, path, &(PfoExportOptions){ .chart = 9 }, NULL, "has only");
  assert_export_fails (study, path, NULL, &(PfoJob){ cancellable }, "ancel");
  assert_export_fails (study, unwritable, NULL, NULL, "deck.pdf");
  assert_export_fails (study, "deck.docx", NULL, NULL, ".pdf");
  g_assert_true (g_file_get_contents (path, &content, NULL, NULL));
  g_assert_cmpstr (content, ==, "old");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/export/svg-keeps-names-as-text", test_svg_keeps_names_as_text);
  g_test_add_func ("/export/html-stands-alone", test_html_stands_alone);
  g_test_add_func ("/export/html-sorts-and-zooms", test_html_sorts_and_zooms);
  g_test_add_func ("/export/html-hatches-thin-frames", test_html_hatches_thin_frames);
  g_test_add_func ("/export/pdf-has-real-text", test_pdf_has_real_text);
  g_test_add_func ("/export/other-formats", test_other_formats);
  g_test_add_func ("/export/stripping-reaches-every-format", test_stripping_reaches_every_format);
  g_test_add_func ("/export/failure-loses-nothing", test_failure_loses_nothing);
  return g_test_run ();
}

#include "ui/pfo-pages.h"

#include <glib/gi18n.h>

#include "present/table/pfo-cell.h"
#include "ui/pfo-calls-page.h"
#include "ui/pfo-option.h"
#include "ui/pfo-overview-page.h"
#include "ui/pfo-row-menu.h"
#include "ui/pfo-table-page.h"

#define LABELS(...) ((const char *const[]){ __VA_ARGS__, NULL })

static GPtrArray *
strings_new (void)
{
  /* Reserved, so that even an empty one has its NULL. */
  return g_ptr_array_new_null_terminated (1, g_free, TRUE);
}

static void
offer_metrics (GtkWidget *option, const PfoView *view)
{
  g_autoptr (GPtrArray) ids = strings_new ();
  g_autoptr (GPtrArray) titles = strings_new ();

  if (!g_str_equal (view->request->view, "functions"))
    return;
  for (guint i = 0; i < view->table->n_columns; i++)
    {
      const PfoTableColumn *column = view->table->columns[i];

      if (column->run == PFO_NO_RUN || !pfo_table_column_is_numeric (column) || (column->flags & PFO_COLUMN_CHANGE)
          || g_ptr_array_find_with_equal_func (ids, column->id, g_str_equal, NULL))
        continue;
      g_ptr_array_add (ids, g_strdup (column->id));
      g_ptr_array_add (titles, g_strdup (column->title));
    }
  pfo_option_set_choices (option, (const char *const *) ids->pdata, (const char *const *) titles->pdata, "share");
}

static GtkWidget *
functions_page_new (PfoSession *session)
{
  static const PfoPageView views[] = {
    { "functions", N_ ("Functions") },
    { "loops", N_ ("Loops") },
    { "threads", N_ ("Threads") },
    { NULL },
  };
  PfoTablePage *page = pfo_table_page_new (session, views);
  GtkWidget *metric =
      pfo_option_new_text (session, "functions", PFO_OPTION (metric), _ ("Figure to Show for Each Run"));

  pfo_table_page_add_control (page, "functions", metric);
  pfo_table_page_add_control (
      page, "functions",
      pfo_option_new_flag (session, "functions", PFO_OPTION (fold_addresses), _ ("Fold _Addresses")));
  g_signal_connect_swapped (page, "view-shown", G_CALLBACK (offer_metrics), metric);
  return GTK_WIDGET (page);
}

static gboolean
list_functions (PfoSession *session, const char *key)
{
  if (!g_str_has_prefix (key, "module\t") && !g_str_has_prefix (key, "category\t"))
    return FALSE;
  pfo_row_list_functions (session, key);
  return TRUE;
}

static GtkWidget *
modules_page_new (PfoSession *session)
{
  static const PfoPageView views[] = {
    { "modules", N_ ("Modules"), TRUE },
    { "categories", N_ ("Categories"), TRUE },
    { NULL },
  };
  PfoTablePage *page = pfo_table_page_new (session, views);

  g_signal_connect_swapped (page, "key-activated", G_CALLBACK (list_functions), session);
  return GTK_WIDGET (page);
}

static void
offer_runs (GtkWidget *option, const PfoView *view)
{
  g_autoptr (GPtrArray) names = strings_new ();
  g_autoptr (GPtrArray) labels = strings_new ();

  if (!g_str_equal (view->request->view, "compare"))
    return;
  /* No run has an empty name, so that leaves the choice to the view. */
  g_ptr_array_add (names, g_strdup (""));
  g_ptr_array_add (labels, g_strdup (_ ("Largest Change")));
  for (guint i = 0; i < view->table->n_runs && view->table->n_runs > 2; i++)
    if (!view->table->runs[i].is_baseline)
      {
        g_ptr_array_add (names, g_strdup (view->table->runs[i].name));
        g_ptr_array_add (labels, g_strdup (view->table->runs[i].name));
      }
  pfo_option_set_choices (option, (const char *const *) names->pdata, (const char *const *) labels->pdata, "");
}

static GtkWidget *
compare_page_new (PfoSession *session)
{
  static const PfoPageView views[] = {
    { "compare", N_ ("Changes"), TRUE },
    { "differences", N_ ("What Else Differs") },
    { NULL },
  };
  PfoTablePage *page = pfo_table_page_new (session, views);
  GtkWidget *run = pfo_option_new_text (session, "compare", PFO_OPTION (run), _ ("Run to Explain"));
  GtkWidget *by = pfo_option_new_enum (session, "compare", PFO_OPTION (by), _ ("Rows"),
                                       LABELS (_ ("By Function"), _ ("By Module"), _ ("By Category")));
  GtkWidget *basis = pfo_option_new_enum (
      session, "compare", PFO_OPTION (basis), _ ("Basis"),
      LABELS (_ ("Automatic Basis"), _ ("Basis: Seconds"), _ ("Basis: Events"), _ ("Basis: Share")));

  pfo_table_page_add_control (page, "compare", run);
  pfo_table_page_add_control (page, "compare", by);
  pfo_table_page_add_control (page, "compare", basis);
  g_signal_connect_swapped (page, "view-shown", G_CALLBACK (offer_runs), run);
  return GTK_WIDGET (page);
}

static GtkWidget *
scaling_page_new (PfoSession *session)
{
  static const PfoPageView views[] = { { "scaling", N_ ("Scaling"), TRUE }, { NULL } };
  PfoTablePage *page = pfo_table_page_new (session, views);
  GtkWidget *measure = pfo_option_new_enum (session, "scaling", PFO_OPTION (time), _ ("A Function’s Time"),
                                            LABELS (_ ("Automatic Time"), _ ("Mean of Workers"), _ ("Slowest Thread")));

  pfo_table_page_add_control (page, "scaling", measure);
  pfo_table_page_add_control (page, "scaling",
                              pfo_option_new_flag (session, "scaling", PFO_OPTION (weak), _ ("_Weak Scaling")));
  return GTK_WIDGET (page);
}

const PfoPage pfo_pages[PFO_N_PAGES] = {
  { "overview", N_ ("Overview"), "pfo-overview-symbolic", pfo_overview_page_new },
  { "functions", N_ ("Functions"), "pfo-functions-symbolic", functions_page_new, { "loops", "threads" } },
  { "modules", N_ ("Modules"), "pfo-modules-symbolic", modules_page_new, { "categories" } },
  { "calls", N_ ("Calls"), "pfo-calls-symbolic", pfo_calls_page_new },
  { "compare", N_ ("Compare"), "pfo-compare-symbolic", compare_page_new, { "differences" } },
  { "scaling", N_ ("Scaling"), "pfo-scaling-symbolic", scaling_page_new },
};

guint
pfo_pages_find (const char *view)
{
  for (guint i = 0; i < PFO_N_PAGES; i++)
    if (g_str_equal (pfo_pages[i].name, view) || g_strv_contains (pfo_pages[i].other_views, view))
      return i;
  return 0;
}

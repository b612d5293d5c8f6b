#include "ui/pages/pfo-pages.h"

#include "ui/history/pfo-history-page.h"
#include "ui/pages/pfo-calls-page.h"
#include "ui/pages/pfo-modules-page.h"
#include "ui/pages/pfo-overview-page.h"
#include "ui/pages/pfo-table-page.h"
#include "ui/source/pfo-source-page.h"

#define LAST_DIGIT 9

/* Pages with a PfoPane of their own, which shows their tabs too. Any other page is a PfoTablePage. */
static const struct
{
  const PfoViewType *page;
  GType (*get_type) (void);
  PfoPageFlags flags;
} own_pages[] = {
  { &pfo_overview_view, pfo_overview_page_get_type, PFO_PAGE_NO_SEARCH },
  { &pfo_modules_view, pfo_modules_page_get_type, PFO_PAGE_WHOLE_WINDOW },
  { &pfo_calls_view, pfo_calls_page_get_type },
  { &pfo_history_view, pfo_history_page_get_type, PFO_PAGE_NO_SEARCH | PFO_PAGE_WHOLE_WINDOW },
  { &pfo_source_view, pfo_source_page_get_type, PFO_PAGE_WHOLE_WINDOW | PFO_PAGE_WIDE },
};

/* These keep their digits, wherever a later page comes to stand. */
static const PfoViewType *const first_digits[] = {
  &pfo_overview_view, &pfo_functions_view, &pfo_modules_view, &pfo_calls_view, &pfo_compare_view, &pfo_scaling_view,
};

const PfoViewType *
pfo_page_get (guint index)
{
  for (const PfoViewType *const *view = pfo_view_types; *view != NULL; view++)
    if ((*view)->page.title != NULL && index-- == 0)
      return *view;
  return NULL;
}

const PfoViewType *
pfo_page_of (const PfoViewType *view)
{
  if (view->page.host != NULL)
    return view->page.host;
  return view->page.title != NULL ? view : pfo_page_get (0);
}

PfoPageFlags
pfo_page_get_flags (const PfoViewType *page)
{
  for (gsize i = 0; i < G_N_ELEMENTS (own_pages); i++)
    if (own_pages[i].page == page)
      return own_pages[i].flags | PFO_PAGE_OWN;
  return 0;
}

static guint
find_first_digit (const PfoViewType *page)
{
  for (guint i = 0; i < G_N_ELEMENTS (first_digits); i++)
    if (first_digits[i] == page)
      return i + 1;
  return 0;
}

guint
pfo_page_get_digit (const PfoViewType *page)
{
  guint digit = G_N_ELEMENTS (first_digits) + 1;

  if (find_first_digit (page) > 0)
    return find_first_digit (page);
  for (guint i = 0; pfo_page_get (i) != NULL && pfo_page_get (i) != page; i++)
    digit += find_first_digit (pfo_page_get (i)) == 0;
  return digit <= LAST_DIGIT ? digit : 0;
}

char *
pfo_page_dup_accelerator (const PfoViewType *page)
{
  return pfo_page_get_digit (page) > 0 ? g_strdup_printf ("<Alt>%u", pfo_page_get_digit (page)) : NULL;
}

GtkWidget *
pfo_page_new (const PfoViewType *page, PfoSession *session)
{
  for (gsize i = 0; i < G_N_ELEMENTS (own_pages); i++)
    if (own_pages[i].page == page)
      return pfo_pane_new (own_pages[i].get_type (), session);
  return pfo_table_page_new (session, page);
}

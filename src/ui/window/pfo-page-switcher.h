/* The middle of the header bar: a button for each page, with only its name or its icon where room is
 * short, and a menu where even that does not fit. While there are no runs it shows the title. */
#pragma once

#include "ui/pfo-pane.h"

#define PFO_TYPE_PAGE_SWITCHER (pfo_page_switcher_get_type ())
G_DECLARE_FINAL_TYPE (PfoPageSwitcher, pfo_page_switcher, PFO, PAGE_SWITCHER, PfoPane)

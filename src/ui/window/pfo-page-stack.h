/* Shows the page of the view in front. A page is built on its first visit. */
#pragma once

#include "ui/pfo-pane.h"

#define PFO_TYPE_PAGE_STACK (pfo_page_stack_get_type ())
G_DECLARE_FINAL_TYPE (PfoPageStack, pfo_page_stack, PFO, PAGE_STACK, PfoPane)

/* NULL while the study is empty. */
GtkWidget *pfo_page_stack_get_page (PfoPageStack *self);

/* Goes to the view that the page of `view` showed last. */
void pfo_page_stack_show_page (PfoPageStack *self, const PfoViewType *view);

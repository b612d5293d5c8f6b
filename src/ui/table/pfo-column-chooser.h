#pragma once

#include "ui/pfo-pane.h"
#include "ui/table/pfo-column-layout.h"

/* A popover that shows and hides the columns of `view`, and sorts it without a pointer. Those for which `layout` has no
 * room start unticked. */
GtkWidget *pfo_column_chooser_new (PfoSession *session, PfoView *view, const PfoColumnLayout *layout);

/* What stands above one side of a source sheet: its run, which can be changed, its file, and how that was checked. */
#pragma once

#include "ui/pfo-pane.h"
#include "ui/source/pfo-source-sheet.h"

#define PFO_TYPE_SOURCE_HEAD (pfo_source_head_get_type ())
G_DECLARE_FINAL_TYPE (PfoSourceHead, pfo_source_head, PFO, SOURCE_HEAD, PfoPane)

/* `view` is the one that `sheet` shows. The head hides where there is no such side. */
void pfo_source_head_show (PfoSourceHead *self, PfoView *view, PfoSourceSheet *sheet, guint side);

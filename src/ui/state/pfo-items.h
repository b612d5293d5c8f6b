/* The items of the window's lists. pfo-items.c lists the properties of each. */
#pragma once

#include "ui/state/pfo-item.h"

#define PFO_TYPE_RUN_ITEM (pfo_run_item_get_type ())
G_DECLARE_FINAL_TYPE (PfoRunItem, pfo_run_item, PFO, RUN_ITEM, PfoItem)

#define PFO_TYPE_FINDING_ITEM (pfo_finding_item_get_type ())
G_DECLARE_FINAL_TYPE (PfoFindingItem, pfo_finding_item, PFO, FINDING_ITEM, PfoItem)

#define PFO_TYPE_MODULE_ITEM (pfo_module_item_get_type ())
G_DECLARE_FINAL_TYPE (PfoModuleItem, pfo_module_item, PFO, MODULE_ITEM, PfoItem)

#define PFO_TYPE_FILTER_ITEM (pfo_filter_item_get_type ())
G_DECLARE_FINAL_TYPE (PfoFilterItem, pfo_filter_item, PFO, FILTER_ITEM, PfoItem)

#define PFO_TYPE_SLIDE_ITEM (pfo_slide_item_get_type ())
G_DECLARE_FINAL_TYPE (PfoSlideItem, pfo_slide_item, PFO, SLIDE_ITEM, PfoItem)

#define PFO_TYPE_WARNING_ITEM (pfo_warning_item_get_type ())
G_DECLARE_FINAL_TYPE (PfoWarningItem, pfo_warning_item, PFO, WARNING_ITEM, PfoItem)

#define PFO_TYPE_CHOICE_ITEM (pfo_choice_item_get_type ())
G_DECLARE_FINAL_TYPE (PfoChoiceItem, pfo_choice_item, PFO, CHOICE_ITEM, PfoItem)

/* A boxed PfoRequest. */
#define PFO_TYPE_REQUEST (pfo_request_get_type ())
GType pfo_request_get_type (void);

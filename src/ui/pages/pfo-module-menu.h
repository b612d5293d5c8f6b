/* A button that lists the modules, and narrows a view to the one that is chosen. */
#pragma once

#include "ui/pfo-pane.h"

#define PFO_TYPE_MODULE_MENU (pfo_module_menu_get_type ())
G_DECLARE_FINAL_TYPE (PfoModuleMenu, pfo_module_menu, PFO, MODULE_MENU, PfoPane)

/* `option` is the one of `view` that takes a module's key. */
GtkWidget *pfo_module_menu_new (PfoSession *session, const PfoViewType *view, const PfoViewOption *option);

#pragma once

#include "ui/pfo-pane.h"

GtkWindow *pfo_export_dialog_new (GtkWindow *parent, PfoSession *session);

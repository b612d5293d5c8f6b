#pragma once

#include "ui/pfo-session.h"

GtkWindow *pfo_export_dialog_new (GtkWindow *parent, PfoSession *session);

#pragma once

#include <adwaita.h>

#define PFO_TYPE_APPLICATION (pfo_application_get_type ())
G_DECLARE_FINAL_TYPE (PfoApplication, pfo_application, PFO, APPLICATION, AdwApplication)

PfoApplication *pfo_application_new (void);

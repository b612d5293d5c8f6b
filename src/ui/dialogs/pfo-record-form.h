/* What to record, and how. */
#pragma once

#include <adwaita.h>

#include "record/pfo-record.h"

#define PFO_TYPE_RECORD_FORM (pfo_record_form_get_type ())
G_DECLARE_FINAL_TYPE (PfoRecordForm, pfo_record_form, PFO, RECORD_FORM, AdwPreferencesPage)

/* Returns NULL, with a message for the user, where the fields make no plan that can run. */
PfoRecordPlan *pfo_record_form_dup_plan (PfoRecordForm *self, GError **error);

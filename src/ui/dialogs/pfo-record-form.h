/* What to record, and how. */
#pragma once

#include <adwaita.h>

#include "record/pfo-record.h"

#define PFO_TYPE_RECORD_FORM (pfo_record_form_get_type ())
G_DECLARE_FINAL_TYPE (PfoRecordForm, pfo_record_form, PFO, RECORD_FORM, AdwPreferencesPage)

/* Returns NULL, with a message for the user, where the fields make no plan. */
PfoRecordPlan *pfo_record_form_dup_plan (PfoRecordForm *self, GError **error);

/* Shows what a plan for more rounds would run, and asks only how many. pfo_record_form_read_rounds() has the answer. */
void pfo_record_form_continue (PfoRecordForm *self, const PfoRecordPlan *plan);
void pfo_record_form_read_rounds (PfoRecordForm *self, PfoRecordPlan *plan);

/* A group of the preferences that edits a setting which is a list of strings. */
#pragma once

#include <adwaita.h>

#define PFO_TYPE_LIST_SETTING (pfo_list_setting_get_type ())
G_DECLARE_FINAL_TYPE (PfoListSetting, pfo_list_setting, PFO, LIST_SETTING, AdwPreferencesGroup)

/* Items come from a folder chooser. `key` must be a static string. */
void pfo_list_setting_bind_folders (PfoListSetting *self, const char *key);

/* Items are typed into a row titled `prompt`, and added only where `is_valid` agrees. */
void pfo_list_setting_bind_texts (PfoListSetting *self, const char *key, const char *prompt,
                                  gboolean (*is_valid) (const char *text));

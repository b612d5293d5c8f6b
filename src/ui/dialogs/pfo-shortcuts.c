#include "config.h"

#include <glib/gi18n.h>

#include "ui/dialogs/pfo-app-dialogs.h"
#include "ui/pages/pfo-pages.h"
#include "ui/pfo-compat.h"

/* A line without keys opens a group. */
static const struct
{
  const char *title;
  const char *keys;
} shortcuts[] = {
  { N_ ("Files"), NULL },
  { N_ ("Open reports"), "<Control>o" },
  { N_ ("Open a folder"), "<Control><Shift>o" },
  { N_ ("Paste a report"), "<Control>v" },
  { N_ ("Record a program"), "<Control>r" },
  { N_ ("Save the study"), "<Control>s" },
  { N_ ("Save under another name"), "<Control><Shift>s" },
  { N_ ("Export"), "<Control>e" },
  { N_ ("Undo"), "<Control>z" },
  { N_ ("Redo"), "<Control><Shift>z" },

  { N_ ("Window"), NULL },
  { N_ ("Go to the next or previous area"), "F6 <Shift>F6" },
  { N_ ("Go back"), "<Alt>Left" },
  { N_ ("Search"), "<Control>f" },
  { N_ ("End the search"), "Escape" },
  { N_ ("Show or hide the runs"), "F9" },
  { N_ ("Show or hide the details"), "<Control>i" },
  { N_ ("Main Menu"), "F10" },
  { N_ ("New window"), "<Control>n" },
  { N_ ("Preferences"), "<Control>comma" },
  { N_ ("Keyboard shortcuts"), "<Control>question" },
  { N_ ("Close the window"), "<Control>w" },
  { N_ ("Quit"), "<Control>q" },

  { N_ ("Runs"), NULL },
  { N_ ("Open a run’s menu"), "Return" },
  { N_ ("Rename a run"), "F2" },
  { N_ ("Move a run"), "<Alt>Up <Alt>Down" },
  { N_ ("Remove a run"), "Delete" },

  { N_ ("Tables"), NULL },
  { N_ ("Open a row’s source, or its details"), "Return" },
  { N_ ("Fold or unfold a row"), "Left Right" },
  { N_ ("Choose columns, or sort"), "<Alt>l" },
  { N_ ("Copy rows"), "<Control>c" },
  { N_ ("Open a row’s menu"), "<Shift>F10" },

  { N_ ("Charts"), NULL },
  { N_ ("Move between bars or frames"), "Left Right Up Down" },
  { N_ ("Copy the chart"), "<Control><Shift>c" },
  { N_ ("Open or zoom in"), "Return" },
  { N_ ("Open the menu of a bar or frame"), "<Shift>F10" },
  { N_ ("Zoom out one level"), "BackSpace" },
  { N_ ("Reset the zoom or the time range"), "Escape" },
  { N_ ("Move the end of the time range"), "<Shift>Left <Shift>Right" },
  { N_ ("Move the start of the time range"), "<Control><Shift>Left" },

  { N_ ("Source"), NULL },
  { N_ ("Next change or hot line"), "<Alt>Down n" },
  { N_ ("Previous change or hot line"), "<Alt>Up p" },
  { N_ ("Show or hide the machine code"), "m" },
  { N_ ("Follow a call"), "Return" },
  { N_ ("Go to the other version"), "Left Right" },
  { N_ ("Select all lines"), "<Control>a" },
  { N_ ("Copy lines"), "<Control>c" },
  { N_ ("Next or previous match of the search"), "F3 <Shift>F3" },

  { N_ ("Presenting"), NULL },
  { N_ ("Add the view to the presentation"), "<Control>d" },
  { N_ ("List the slides"), "<Shift>F5" },
  { N_ ("Move a slide"), "<Alt>Up <Alt>Down" },
  { N_ ("Edit a slide"), "F2" },
  { N_ ("Drop a slide, or bring it back"), "Delete" },
  { N_ ("Present"), "F5" },
  { N_ ("Previous or next slide"), "Left Right" },
  { N_ ("Point at the next bar or row"), "Tab" },
  { N_ ("Black screen"), "b" },
  { N_ ("Show the presenter’s view"), "s" },
  { N_ ("Return or leave"), "Escape" },
};

static AdwPreferencesGroup *
add_group (AdwPreferencesPage *page, const char *title)
{
  AdwPreferencesGroup *group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", title, NULL);

  adw_preferences_page_add (page, group);
  return group;
}

static void
add_row (AdwPreferencesGroup *group, const char *title, const char *keys)
{
  AdwActionRow *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", title, NULL);

  adw_action_row_add_suffix (row, pfo_shortcut_label_new (keys));
  adw_preferences_group_add (group, GTK_WIDGET (row));
}

/* Not a GtkShortcutsWindow, which warns about its page buttons in GTK 4.8 and is deprecated since. */
GtkWindow *
pfo_shortcuts_present (GtkWindow *parent)
{
  AdwPreferencesPage *page = ADW_PREFERENCES_PAGE (adw_preferences_page_new ());
  AdwPreferencesGroup *group = add_group (page, _ ("Pages"));
  GtkWindow *window;

  for (guint i = 0; pfo_page_get (i) != NULL; i++)
    {
      g_autofree char *keys = pfo_page_dup_accelerator (pfo_page_get (i));

      if (keys != NULL)
        add_row (group, _ (pfo_page_get (i)->page.title), keys);
    }
  for (guint i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    if (shortcuts[i].keys == NULL)
      group = add_group (page, _ (shortcuts[i].title));
    else
      add_row (group, _ (shortcuts[i].title), shortcuts[i].keys);
  window = pfo_preferences_window_new (parent, _ ("Keyboard Shortcuts"), (AdwPreferencesPage *[]){ page, NULL });
  gtk_window_present (window);
  return window;
}

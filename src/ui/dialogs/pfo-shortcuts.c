#include "config.h"

#include <glib/gi18n.h>

#include "ui/pfo-app-dialogs.h"

/* A line without keys opens a group. */
static const struct
{
  const char *title;
  const char *keys;
} shortcuts[] = {
  { N_ ("Files"), NULL },
  { N_ ("Open reports"), "<Control>o" },
  { N_ ("Open a folder"), "<Control><Shift>o" },
  { N_ ("Open a folder"), "<Control><Shift>o" },
  { N_ ("Paste a report"), "<Control>v" },
  { N_ ("Record a program"), "<Control>r" },
  { N_ ("Save the study"), "<Control>s" },
  { N_ ("Export"), "<Control>e" },
  { N_ ("Undo"), "<Control>z" },
  { N_ ("Redo"), "<Control><Shift>z" },

  { N_ ("Window"), NULL },
  { N_ ("Go to a page"), "<Alt>1...6" },
  { N_ ("Go back"), "<Alt>Left" },
  { N_ ("Search"), "<Control>f" },
  { N_ ("Show or hide the runs"), "F9" },
  { N_ ("Show or hide the details"), "<Control>i" },
  { N_ ("Show or hide the runs"), "F9" },
  { N_ ("Show or hide the details"), "<Control>i" },
  { N_ ("New window"), "<Control>n" },
  { N_ ("Preferences"), "<Control>comma" },
  { N_ ("Keyboard shortcuts"), "<Control>question" },
  { N_ ("Close the window"), "<Control>w" },

  { N_ ("Runs"), NULL },
  { N_ ("Open a run’s menu"), "Return" },
  { N_ ("Rename a run"), "F2" },
  { N_ ("Move a run"), "<Alt>Up <Alt>Down" },
  { N_ ("Remove a run"), "Delete" },

  { N_ ("Tables"), NULL },
  { N_ ("Fold or unfold a row"), "Left Right" },
  { N_ ("Copy rows"), "<Control>c" },
  { N_ ("Open a row’s menu"), "<Shift>F10" },

  { N_ ("Charts"), NULL },
  { N_ ("Move between bars or frames"), "Left Right Up Down" },
  { N_ ("Copy the chart"), "<Control><Shift>c" },
  { N_ ("Copy the chart"), "<Control><Shift>c" },
  { N_ ("Open or zoom in"), "Return" },
  { N_ ("Zoom out one level"), "BackSpace" },
  { N_ ("Reset the zoom or the time range"), "Escape" },
  { N_ ("Move the end of the time range"), "<Shift>Left <Shift>Right" },
  { N_ ("Move the start of the time range"), "<Control><Shift>Left" },

  { N_ ("Presenting"), NULL },
  { N_ ("Add the view to the presentation"), "<Control>d" },
  { N_ ("Add to the presentation"), "<Control>d" },
  { N_ ("Present"), "F5" },
  { N_ ("Previous or next slide"), "Left Right" },
  { N_ ("Return or leave"), "Escape" },
};

/* GTK 4.8 fills a shortcuts window only through GtkBuilder. */
static char *
describe_window (void)
{
  GString *xml = g_string_new ("<interface><object class='GtkShortcutsWindow' id='window'><child>"
                               "<object class='GtkShortcutsSection'><property name='max-height'>12</property>");

  for (guint i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    {
      g_autofree char *title = g_markup_escape_text (_ (shortcuts[i].title), -1);
      g_autofree char *keys = shortcuts[i].keys ? g_markup_escape_text (shortcuts[i].keys, -1) : NULL;

      if (keys)
        g_string_append_printf (xml,
                                "<child><object class='GtkShortcutsShortcut'><property name='title'>%s</property>"
                                "<property name='accelerator'>%s</property></object></child>",
                                title, keys);
      else
        g_string_append_printf (xml, "%s<child><object class='GtkShortcutsGroup'><property name='title'>%s</property>",
                                i > 0 ? "</object></child>" : "", title);
    }
  g_string_append (xml, "</object></child></object></child></object></interface>");
  return g_string_free (xml, FALSE);
}

GtkWindow *
pfo_shortcuts_present (GtkWindow *parent)
{
  g_autofree char *xml = describe_window ();
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_string (xml, -1);
  GtkWindow *window = GTK_WINDOW (gtk_builder_get_object (builder, "window"));

  gtk_window_set_transient_for (window, parent);
  gtk_window_set_destroy_with_parent (window, TRUE);
  gtk_window_present (window);
  return window;
}

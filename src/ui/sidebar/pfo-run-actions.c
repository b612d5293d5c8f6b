#include "ui/sidebar/pfo-run-actions.h"

#include <glib/gi18n.h>

#include "ui/pfo-compat.h"
#include "ui/pfo-widgets.h"

#define MAX_WORKERS 10000000

/* A copy to edit, or NULL where `index` is no run. */
static PfoStudy *
edit (GtkWidget *widget, guint index)
{
  const PfoStudy *study = pfo_document_get_study (pfo_pane_get_session (widget)->document);

  return index < study->runs->len ? pfo_study_copy (study) : NULL;
}

/* PFO_NONE where every other run is hidden. */
static guint
find_other_shown (const PfoStudy *study, guint index)
{
  for (guint i = 0; i < study->runs->len; i++)
    if (i != index && !pfo_study_run (study, i)->hidden)
      return i;
  return PFO_NONE;
}

/* The baseline is never hidden, so that there is always something to show. */
static void
commit (GtkWidget *widget, PfoStudy *study, const char *message)
{
  if (study->runs->len > 0 && pfo_study_run (study, study->baseline)->hidden)
    {
      guint other = find_other_shown (study, study->baseline);

      if (other != PFO_NONE)
        study->baseline = other;
      pfo_study_run (study, study->baseline)->hidden = FALSE;
    }
  pfo_document_commit (pfo_pane_get_session (widget)->document, study, message);
}

static void
set_baseline (GtkWidget *widget, const char *action, GVariant *parameter)
{
  guint index = g_variant_get_uint32 (parameter);
  PfoStudy *study = edit (widget, index);

  if (study == NULL)
    return;
  study->baseline = index;
  pfo_study_run (study, index)->hidden = FALSE;
  commit (widget, study, NULL);
}

static void
toggle_hidden (GtkWidget *widget, const char *action, GVariant *parameter)
{
  guint index = g_variant_get_uint32 (parameter);
  PfoStudy *study = edit (widget, index);

  if (study == NULL)
    return;
  pfo_study_run (study, index)->hidden = !pfo_study_run (study, index)->hidden;
  commit (widget, study, NULL);
}

static void
remove_run (GtkWidget *widget, const char *action, GVariant *parameter)
{
  guint index = g_variant_get_uint32 (parameter);
  PfoStudy *study = edit (widget, index);
  g_autofree char *message = NULL;

  if (study == NULL)
    return;
  message = g_strdup_printf (_ ("“%s” removed"), pfo_study_run (study, index)->name);
  pfo_study_remove_run (study, index);
  if (study->runs->len == 0)
    g_ptr_array_set_size (study->warnings, 0);
  commit (widget, study, message);
}

static void
ungroup (GtkWidget *widget, const char *action, GVariant *parameter)
{
  guint index = g_variant_get_uint32 (parameter);
  PfoStudy *study = edit (widget, index);

  if (study == NULL)
    return;
  pfo_study_ungroup_run (study, index);
  commit (widget, study, NULL);
}

static PfoStudy *
edit_pair (GtkWidget *widget, GVariant *parameter, guint *a, guint *b)
{
  g_variant_get (parameter, "(uu)", a, b);
  return *a != *b ? edit (widget, MAX (*a, *b)) : NULL;
}

static void
move (GtkWidget *widget, const char *action, GVariant *parameter)
{
  guint from, to;
  PfoStudy *study = edit_pair (widget, parameter, &from, &to);

  if (study == NULL)
    return;
  pfo_study_move_run (study, from, to);
  commit (widget, study, NULL);
}

static void
group (GtkWidget *widget, const char *action, GVariant *parameter)
{
  guint into, from;
  PfoStudy *study = edit_pair (widget, parameter, &into, &from);
  g_autofree char *message = NULL;

  if (study == NULL)
    return;
  message = g_strdup_printf (_ ("“%1$s” is now a repeat of “%2$s”"), pfo_study_run (study, from)->name,
                             pfo_study_run (study, into)->name);
  pfo_study_group_runs (study, into, from);
  commit (widget, study, message);
}

/* `data` is the run's name, since a load may finish while the dialog is open. */
static void
on_answered (GtkWidget *widget, const char *id, GtkWidget *field, gpointer data)
{
  guint index = pfo_study_find_run (pfo_document_get_study (pfo_pane_get_session (widget)->document), data);
  g_autoptr (PfoStudy) study = g_str_equal (id, "cancel") ? NULL : edit (widget, index);
  g_autofree char *text = g_strstrip (g_strdup (gtk_editable_get_text (GTK_EDITABLE (field))));
  guint64 workers = 0;

  if (study == NULL)
    return;
  if (g_str_equal (id, "rename"))
    {
      if (*text == '\0' || g_str_equal (text, data))
        return;
      if (!pfo_study_rename_run (study, index, text))
        {
          pfo_session_toast (pfo_pane_get_session (widget), _ ("Another run is already called “%s”"), text);
          return;
        }
    }
  else if (*text == '\0' || g_ascii_string_to_unsigned (text, 10, 1, MAX_WORKERS, &workers, NULL))
    pfo_study_run (study, index)->workers = (guint) workers;
  else
    {
      pfo_session_toast (pfo_pane_get_session (widget), _ ("“%s” is not a number of workers"), text);
      return;
    }
  commit (widget, g_steal_pointer (&study), NULL);
}

static void
ask (GtkWidget *widget, const PfoStudyRun *run, PfoQuestion question, const char *text)
{
  question.extra = g_object_new (GTK_TYPE_ENTRY, "text", text, "activates-default", TRUE, NULL);
  question.answers[0] = (PfoAnswer){ "cancel", _ ("_Cancel") };
  question.answers[1].appearance = ADW_RESPONSE_SUGGESTED;
  pfo_widget_set_name (question.extra, question.heading);
  pfo_ask (widget, &question, on_answered, g_strdup (run->name), g_free);
}

static void
rename_run (GtkWidget *widget, const char *action, GVariant *parameter)
{
  guint index = g_variant_get_uint32 (parameter);
  g_autoptr (PfoStudy) study = edit (widget, index);

  if (study != NULL)
    ask (widget, pfo_study_run (study, index),
         (PfoQuestion){ _ ("Rename Run"), .answers[1] = { "rename", _ ("_Rename") } },
         pfo_study_run (study, index)->name);
}

static void
set_workers (GtkWidget *widget, const char *action, GVariant *parameter)
{
  guint index = g_variant_get_uint32 (parameter);
  g_autoptr (PfoStudy) study = edit (widget, index);
  guint workers = study != NULL ? pfo_study_run_get_workers (pfo_study_run (study, index)) : 0;
  g_autofree char *text = workers > 0 ? g_strdup_printf ("%u", workers) : g_strdup ("");

  if (study != NULL)
    ask (widget, pfo_study_run (study, index),
         (PfoQuestion){ _ ("Worker Count"), _ ("The threads of all processes. Leave it empty to go by the report."),
                        .answers[1] = { "workers", _ ("_Set") } },
         text);
}

void
pfo_run_actions_install (GtkWidgetClass *klass)
{
  gtk_widget_class_install_action (klass, "run.baseline", "u", set_baseline);
  gtk_widget_class_install_action (klass, "run.rename", "u", rename_run);
  gtk_widget_class_install_action (klass, "run.workers", "u", set_workers);
  gtk_widget_class_install_action (klass, "run.toggle-hidden", "u", toggle_hidden);
  gtk_widget_class_install_action (klass, "run.move", "(uu)", move);
  gtk_widget_class_install_action (klass, "run.group", "(uu)", group);
  gtk_widget_class_install_action (klass, "run.ungroup", "u", ungroup);
  gtk_widget_class_install_action (klass, "run.remove", "u", remove_run);
}

static void
append (GMenu *menu, const char *label, const char *action, GVariant *target)
{
  g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

  g_menu_item_set_action_and_target_value (item, action, target);
  g_menu_append_item (menu, item);
}

static void
append_repeat_items (GMenu *section, const PfoStudy *study, guint index)
{
  g_autoptr (GMenu) others = g_menu_new ();

  for (guint i = 0; i < study->runs->len; i++)
    {
      g_autofree char *label = pfo_escape_mnemonics (pfo_study_run (study, i)->name);

      if (i != index)
        append (others, label, "run.group", g_variant_new ("(uu)", i, index));
    }
  if (study->runs->len > 1)
    g_menu_append_submenu (section, _ ("Make a Re_peat Of"), G_MENU_MODEL (others));
  if (pfo_study_run (study, index)->repeats->len > 1)
    append (section, _ ("Un_group Repeats"), "run.ungroup", g_variant_new_uint32 (index));
}

GMenu *
pfo_run_menu_new (const PfoStudy *study, guint index)
{
  g_autoptr (GVariant) target = g_variant_ref_sink (g_variant_new_uint32 (index));
  GMenu *menu = g_menu_new ();
  GMenu *section = pfo_menu_add_section (menu);

  if (index != study->baseline)
    append (section, _ ("Set as _Baseline"), "run.baseline", target);
  append (section, _ ("_Rename…"), "run.rename", target);
  append (section, _ ("_Worker Count…"), "run.workers", target);
  append_repeat_items (pfo_menu_add_section (menu), study, index);

  section = pfo_menu_add_section (menu);
  if (index > 0)
    append (section, _ ("Move _Up"), "run.move", g_variant_new ("(uu)", index, index - 1));
  if (index + 1 < study->runs->len)
    append (section, _ ("Move _Down"), "run.move", g_variant_new ("(uu)", index, index + 1));

  section = pfo_menu_add_section (menu);
  if (pfo_study_run (study, index)->hidden)
    append (section, _ ("_Show"), "run.toggle-hidden", target);
  else if (find_other_shown (study, index) != PFO_NONE)
    append (section, _ ("_Hide"), "run.toggle-hidden", target);
  append (section, _ ("Re_move"), "run.remove", target);
  return menu;
}

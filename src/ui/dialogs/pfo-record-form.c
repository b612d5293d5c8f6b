#include "config.h"

#include "ui/dialogs/pfo-record-form.h"

#include <glib/gi18n.h>

#include "ui/pfo-compat.h"
#include "ui/state/pfo-settings.h"
#include "ui/pfo-widgets.h"

#define COMMANDS_KEY "record-commands"
#define MORE_REPEATS 5

struct _PfoRecordForm
{
  AdwPreferencesPage parent_instance;

  AdwComboRow *subject, *stacks;
  AdwPreferencesGroup *programs_group, *earlier_group;
  GtkWidget *subject_group, *rounds_group, *runs_group, *sampling_group;
  GtkSwitch *until_switch;
  GtkEditable *process, *threads, *environment, *folder, *event;
  GtkSpinButton *repeats, *until, *max_rounds, *max_minutes, *frequency, *duration;
  GPtrArray *programs; /* the rows of `programs_group` */
  GHashTable *names;   /* such a row to the entry for its run's name */
};

G_DEFINE_FINAL_TYPE (PfoRecordForm, pfo_record_form, ADW_TYPE_PREFERENCES_PAGE)

static gboolean
attaches (PfoRecordForm *self)
{
  return adw_combo_row_get_selected (self->subject) == 1;
}

static void
on_subject_changed (PfoRecordForm *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self->process), attaches (self));
  gtk_widget_set_visible (GTK_WIDGET (self->programs_group), !attaches (self));
  gtk_widget_set_visible (self->rounds_group, !attaches (self));
  gtk_widget_set_visible (self->runs_group, !attaches (self));
}

static void
remove_program (PfoRecordForm *self, GtkWidget *button)
{
  GtkWidget *row = gtk_widget_get_ancestor (button, ADW_TYPE_ENTRY_ROW);

  g_ptr_array_remove (self->programs, row);
  g_hash_table_remove (self->names, row);
  adw_preferences_group_remove (self->programs_group, row);
}

static void
add_program (PfoRecordForm *self)
{
  AdwEntryRow *row = g_object_new (ADW_TYPE_ENTRY_ROW, "title", _ ("Command"), "activates-default", TRUE, NULL);
  GtkWidget *name = g_object_new (GTK_TYPE_ENTRY, "placeholder-text", _ ("Run name"), "max-width-chars", 10, "valign",
                                  GTK_ALIGN_CENTER, NULL);

  pfo_widget_set_name (name, _ ("Run name"));
  adw_entry_row_add_suffix (row, name);
  g_hash_table_insert (self->names, row, name);
  if (self->programs->len > 0)
    {
      GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "icon-name", "list-remove-symbolic", "has-frame", FALSE,
                                        "valign", GTK_ALIGN_CENTER, NULL);

      pfo_widget_describe (button, _ ("Remove Program"));
      g_signal_connect_swapped (button, "clicked", G_CALLBACK (remove_program), self);
      adw_entry_row_add_suffix (row, button);
    }
  adw_preferences_group_add (self->programs_group, GTK_WIDGET (row));
  g_ptr_array_add (self->programs, row);
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    gtk_widget_grab_focus (GTK_WIDGET (row));
}

static void
on_folder_chosen (GtkWidget *owner, const char *const *paths, gpointer data)
{
  g_autofree char *name = g_filename_display_name (paths[0]);

  gtk_editable_set_text (PFO_RECORD_FORM (owner)->folder, name);
}

static void
choose_folder (PfoRecordForm *self)
{
  pfo_choose (GTK_WIDGET (self), PFO_CHOOSE_FOLDER, _ ("Choose Working Folder"), NULL, on_folder_chosen, NULL, NULL);
}

/* NULL for a blank field. */
static char *
dup_text (GtkEditable *field)
{
  g_autofree char *text = g_strstrip (g_strdup (gtk_editable_get_text (field)));

  return *text != '\0' ? g_steal_pointer (&text) : NULL;
}

/* No shell reads these words, so the one expansion that everyone types is done here. */
static void
expand_home (char **word)
{
  g_autofree char *old = *word && g_str_has_prefix (*word, "~/") ? *word : NULL;

  if (old)
    *word = g_build_filename (g_get_home_dir (), old + 2, NULL);
}

static gboolean
split_words (GtkEditable *field, GStrv *words, GError **error)
{
  g_autofree char *text = dup_text (field);

  if (text && !g_shell_parse_argv (text, NULL, words, error))
    return FALSE;
  for (guint i = 0; text && (*words)[i]; i++)
    expand_home (&(*words)[i]);
  return TRUE;
}

static gboolean
read_process (PfoRecordForm *self, PfoRecordPlan *plan, GError **error)
{
  g_autofree char *text = dup_text (self->process);
  guint64 pid;

  if (!text || !g_ascii_string_to_unsigned (text, 10, 1, G_MAXINT, &pid, NULL))
    {
      g_set_error_literal (error, PFO_ERROR, PFO_ERROR_USAGE,
                           _ ("Give the number of a running process, as “pgrep” or “top” shows it."));
      return FALSE;
    }
  plan->pid = (int) pid;
  return TRUE;
}

/* With what was typed and not yet confirmed. */
static double
read_number (GtkSpinButton *field)
{
  gtk_spin_button_update (field);
  return gtk_spin_button_get_value (field);
}

void
pfo_record_form_read_rounds (PfoRecordForm *self, PfoRecordPlan *plan)
{
  gboolean is_open_ended = gtk_switch_get_active (self->until_switch);

  plan->repeats = (guint) read_number (self->repeats);
  plan->until = is_open_ended ? read_number (self->until) : 0;
  plan->max_rounds = (guint) read_number (self->max_rounds);
  plan->max_time = is_open_ended ? 60 * read_number (self->max_minutes) : 0;
}

static gboolean
read_programs (PfoRecordForm *self, PfoRecordPlan *plan, GError **error)
{
  g_autoptr (GVariantBuilder) typed = g_variant_builder_new (G_VARIANT_TYPE ("a(ss)"));

  for (guint i = 0; i < self->programs->len; i++)
    {
      GtkWidget *row = self->programs->pdata[i];
      g_autofree char *name = dup_text (g_hash_table_lookup (self->names, row));
      g_auto (GStrv) arguments = NULL;

      if (!split_words (GTK_EDITABLE (row), &arguments, error))
        return FALSE;
      if (!arguments)
        continue;
      pfo_record_plan_add_program (plan, name, (const char *const *) arguments);
      g_variant_builder_add (typed, "(ss)", name ? name : "", gtk_editable_get_text (GTK_EDITABLE (row)));
    }
  g_settings_set_value (pfo_settings_get (), COMMANDS_KEY, g_variant_builder_end (typed));

  plan->folder = dup_text (self->folder);
  expand_home (&plan->folder);
  pfo_record_form_read_rounds (self, plan);
  return split_words (self->environment, &plan->environment, error)
         && pfo_record_plan_set_threads (plan, gtk_editable_get_text (self->threads), error);
}

PfoRecordPlan *
pfo_record_form_dup_plan (PfoRecordForm *self, GError **error)
{
  g_autoptr (PfoRecordPlan) plan = pfo_record_plan_new ();

  g_free (plan->event);
  plan->event = dup_text (self->event);
  plan->frequency = (guint) read_number (self->frequency);
  plan->duration = read_number (self->duration);
  plan->stacks = (PfoStackMode) adw_combo_row_get_selected (self->stacks);
  if (!(attaches (self) ? read_process (self, plan, error) : read_programs (self, plan, error)))
    return NULL;
  return g_steal_pointer (&plan);
}

static void
add_earlier_row (PfoRecordForm *self, const char *title, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, NULL);

  g_object_set (row, "title", title, "subtitle", valid, NULL);
  adw_preferences_group_add (self->earlier_group, row);
}

void
pfo_record_form_continue (PfoRecordForm *self, const PfoRecordPlan *plan)
{
  GtkWidget *const settled[] = { self->subject_group, GTK_WIDGET (self->programs_group), self->runs_group,
                                 self->sampling_group };

  for (gsize i = 0; i < G_N_ELEMENTS (settled); i++)
    gtk_widget_set_visible (settled[i], FALSE);
  gtk_widget_set_visible (GTK_WIDGET (self->earlier_group), TRUE);
  for (guint i = 0; i < plan->programs->len; i++)
    {
      const PfoRecordProgram *program = plan->programs->pdata[i];
      g_autofree char *command = pfo_record_quote_words ((const char *const *) program->arguments);

      add_earlier_row (self, program->name, command);
    }
  add_earlier_row (self, _ ("Working folder"), plan->folder);
  if (plan->environment != NULL)
    {
      g_autofree char *settings = pfo_record_quote_words ((const char *const *) plan->environment);

      add_earlier_row (self, _ ("Environment"), settings);
    }
  gtk_spin_button_set_value (self->repeats, MORE_REPEATS);
  gtk_switch_set_active (self->until_switch, plan->programs->len > 1 && plan->duration == 0);
  if (plan->until > 0)
    gtk_spin_button_set_value (self->until, plan->until);
}

static void
restore_programs (PfoRecordForm *self)
{
  g_autoptr (GVariant) last = g_settings_get_value (pfo_settings_get (), COMMANDS_KEY);

  for (gsize i = 0; i < MAX (g_variant_n_children (last), 1); i++)
    {
      const char *name = "", *command = "";

      if (i < g_variant_n_children (last))
        g_variant_get_child (last, i, "(&s&s)", &name, &command);
      add_program (self);
      gtk_editable_set_text (self->programs->pdata[i], command);
      gtk_editable_set_text (g_hash_table_lookup (self->names, self->programs->pdata[i]), name);
    }
}

static gboolean
pfo_record_form_grab_focus (GtkWidget *widget)
{
  PfoRecordForm *self = PFO_RECORD_FORM (widget);

  if (gtk_widget_get_visible (GTK_WIDGET (self->earlier_group)))
    return gtk_widget_grab_focus (GTK_WIDGET (self->until_switch));
  return gtk_widget_grab_focus (attaches (self) ? GTK_WIDGET (self->process) : self->programs->pdata[0]);
}

static void
pfo_record_form_finalize (GObject *object)
{
  g_ptr_array_unref (PFO_RECORD_FORM (object)->programs);
  g_hash_table_unref (PFO_RECORD_FORM (object)->names);
  G_OBJECT_CLASS (pfo_record_form_parent_class)->finalize (object);
}

static void
pfo_record_form_class_init (PfoRecordFormClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = pfo_record_form_finalize;
  widget_class->grab_focus = pfo_record_form_grab_focus;
  gtk_widget_class_set_template_from_resource (widget_class, "/io/github/perfolio/Perfolio/dialogs/pfo-record-form.ui");
  gtk_widget_class_bind_template_child (widget_class, PfoRecordForm, subject);
  gtk_widget_class_bind_template_child (widget_class, PfoRecordForm, stacks);
  gtk_widget_class_bind_template_child (widget_class, PfoRecordForm, programs_group);
  gtk_widget_class_bind_template_child (widget_class, PfoRecordForm, earlier_group);
  gtk_widget_class_bind_template_child (widget_class, PfoRecordForm, subject_group);
  gtk_widget_class_bind_template_child (widget_class, PfoRecordForm, rounds_group);
  gtk_widget_class_bind_template_child (widget_class, PfoRecordForm, runs_group);
  gtk_widget_class_bind_template_child (widget_class, PfoRecordForm, sampling_group);
  gtk_widget_class_bind_template_child (widget_class, PfoRecordForm, until_switch);
  gtk_widget_class_bind_template_child (widget_class, PfoRecordForm, until);
  gtk_widget_class_bind_template_child (widget_class, PfoRecordForm, max_rounds);
  gtk_widget_class_bind_template_child (widget_class, PfoRecordForm, max_minutes);
  gtk_widget_class_bind_template_child (widget_class, PfoRecordForm, process);
  gtk_widget_class_bind_template_child (widget_class, PfoRecordForm, threads);
  gtk_widget_class_bind_template_child (widget_class, PfoRecordForm, environment);
  gtk_widget_class_bind_template_child (widget_class, PfoRecordForm, folder);
  gtk_widget_class_bind_template_child (widget_class, PfoRecordForm, event);
  gtk_widget_class_bind_template_child (widget_class, PfoRecordForm, repeats);
  gtk_widget_class_bind_template_child (widget_class, PfoRecordForm, frequency);
  gtk_widget_class_bind_template_child (widget_class, PfoRecordForm, duration);
  gtk_widget_class_bind_template_callback (widget_class, on_subject_changed);
  gtk_widget_class_bind_template_callback (widget_class, add_program);
  gtk_widget_class_bind_template_callback (widget_class, choose_folder);
}

static void
pfo_record_form_init (PfoRecordForm *self)
{
  self->programs = g_ptr_array_new ();
  self->names = g_hash_table_new (NULL, NULL);
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_editable_set_text (self->event, PFO_RECORD_DEFAULT_EVENT);
  gtk_spin_button_set_value (self->frequency, PFO_RECORD_DEFAULT_FREQUENCY);
  gtk_spin_button_set_value (self->max_rounds, PFO_RECORD_DEFAULT_MAX_ROUNDS);
  g_settings_bind (pfo_settings_get (), "record-folder", self->folder, "text", G_SETTINGS_BIND_DEFAULT);
  restore_programs (self);
  on_subject_changed (self);
}

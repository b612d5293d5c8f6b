#include "config.h"

#include "ui/files/pfo-reload-bar.h"

#include <glib/gi18n.h>

#include "study/pfo-study-open.h"
#include "ui/files/pfo-file-stamp.h"
#include "ui/state/pfo-settings.h"

/* A profiler writes its report in many pieces. */
#define QUIET_MS 500

typedef struct
{
  GFileMonitor *monitor;
  char *seen; /* the file's stamp when it was read, or when the user last answered */
} Watch;

struct _PfoReloadBar
{
  PfoPane parent_instance;

  PfoSession *session;
  GtkLabel *message;
  GHashTable *watches; /* path to Watch */
  guint timeout;
};

G_DEFINE_FINAL_TYPE (PfoReloadBar, pfo_reload_bar, PFO_TYPE_PANE)

typedef struct
{
  PfoSession *session;
  GStrv paths;
  guint revision;
  PfoStudy *study;
} Reload;

static void
watch_free (gpointer data)
{
  Watch *watch = data;

  g_file_monitor_cancel (watch->monitor);
  g_object_unref (watch->monitor);
  g_free (watch->seen);
  g_free (watch);
}

/* With `acknowledge`, the files count as unchanged from now on. */
static GStrv
list_changed (PfoReloadBar *self, gboolean acknowledge)
{
  g_autoptr (GStrvBuilder) changed = g_strv_builder_new ();
  GHashTableIter iter;
  gpointer path, value;

  g_hash_table_iter_init (&iter, self->watches);
  while (g_hash_table_iter_next (&iter, &path, &value))
    {
      Watch *watch = value;
      g_autofree char *now = pfo_file_dup_stamp (path);

      if (now == NULL || g_str_equal (now, watch->seen))
        continue;
      g_strv_builder_add (changed, path);
      if (acknowledge)
        pfo_request_set (&watch->seen, now);
    }
  return g_strv_builder_end (changed);
}

static void
update (PfoReloadBar *self)
{
  g_auto (GStrv) paths = list_changed (self, FALSE);
  guint count = g_strv_length (paths);
  g_autofree char *name = count == 1 ? g_filename_display_basename (paths[0]) : NULL;
  g_autofree char *message =
      name ? g_strdup_printf (_ ("%s has changed on disk."), name)
           : g_strdup_printf (ngettext ("%u report has changed on disk.", "%u reports have changed on disk.", count),
                              count);

  gtk_label_set_text (self->message, message);
  gtk_widget_set_visible (GTK_WIDGET (self), count > 0);
}

static gboolean
on_quiet (gpointer data)
{
  PfoReloadBar *self = data;

  self->timeout = 0;
  update (self);
  return G_SOURCE_REMOVE;
}

static void
on_file_changed (PfoReloadBar *self)
{
  g_clear_handle_id (&self->timeout, g_source_remove);
  self->timeout = g_timeout_add (QUIET_MS, on_quiet, self);
}

static Watch *
watch_new (PfoReloadBar *self, const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autofree char *stamp = pfo_file_dup_stamp (path);
  Watch watch = { stamp != NULL ? g_file_monitor (file, G_FILE_MONITOR_NONE, NULL, NULL) : NULL };

  if (watch.monitor == NULL)
    return NULL;
  watch.seen = g_steal_pointer (&stamp);
  g_signal_connect_object (watch.monitor, "changed", G_CALLBACK (on_file_changed), self, G_CONNECT_SWAPPED);
  return g_memdup2 (&watch, sizeof watch);
}

static void
follow_study (PfoReloadBar *self)
{
  const PfoStudy *study = pfo_document_get_study (self->session->document);
  g_autoptr (GHashTable) old = self->watches;

  self->watches = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, watch_free);
  for (guint e = 0; e < study->runs->len; e++)
    for (guint r = 0; r < pfo_study_run (study, e)->repeats->len; r++)
      {
        const char *origin = pfo_study_run_repeat (pfo_study_run (study, e), r)->origin;
        gpointer path, watch;

        if (!origin || g_hash_table_contains (self->watches, origin))
          continue;
        if (old && g_hash_table_steal_extended (old, origin, &path, &watch))
          g_hash_table_insert (self->watches, path, watch);
        else if ((watch = watch_new (self, origin)))
          g_hash_table_insert (self->watches, g_strdup (origin), watch);
      }
  update (self);
}

static gboolean
reload_run (gpointer data, const PfoJob *job, GError **error)
{
  const Reload *reload = data;

  for (guint i = 0; reload->paths[i]; i++)
    if (!pfo_study_reload (reload->study, reload->paths[i], job, error))
      return FALSE;
  return TRUE;
}

static void
reload_free (gpointer data)
{
  Reload *reload = data;

  g_object_unref (reload->session);
  g_strfreev (reload->paths);
  g_clear_pointer (&reload->study, pfo_study_free);
  g_free (reload);
}

static void start_reload (PfoSession *session, GStrv paths);

static void
reload_done (gpointer data, const GError *error)
{
  Reload *reload = data;

  if (error)
    pfo_session_toast (reload->session, "%s", error->message);
  else if (reload->revision != pfo_document_get_revision (reload->session->document))
    start_reload (reload->session, g_steal_pointer (&reload->paths)); /* or the edits made meanwhile would be lost */
  else if (pfo_document_get_path (reload->session->document))
    pfo_document_commit (reload->session->document, g_steal_pointer (&reload->study), NULL);
  else
    pfo_document_commit_saved (reload->session->document, g_steal_pointer (&reload->study));
}

/* Takes `paths`. */
static void
start_reload (PfoSession *session, GStrv paths)
{
  Reload *reload = g_new (Reload, 1);

  *reload = (Reload){ g_object_ref (session), paths, pfo_document_get_revision (session->document),
                      pfo_study_copy (pfo_document_get_study (session->document)) };
  pfo_settings_apply_symbol_search (reload->study);
  pfo_work_queue_add (session->work, _ ("Reloading…"), reload_run, reload_done, reload, reload_free);
}

static void
on_reload_clicked (PfoReloadBar *self)
{
  start_reload (self->session, list_changed (self, TRUE));
  update (self);
}

static void
on_dismiss_clicked (PfoReloadBar *self)
{
  g_strfreev (list_changed (self, TRUE));
  update (self);
}

static void
pfo_reload_bar_dispose (GObject *object)
{
  PfoReloadBar *self = PFO_RELOAD_BAR (object);

  g_clear_handle_id (&self->timeout, g_source_remove);
  g_clear_pointer (&self->watches, g_hash_table_unref);
  G_OBJECT_CLASS (pfo_reload_bar_parent_class)->dispose (object);
}

static void
pfo_reload_bar_attach (PfoPane *pane, PfoSession *session)
{
  PfoReloadBar *self = PFO_RELOAD_BAR (pane);

  self->session = session;
  pfo_follow (self, session->document, "study-changed", follow_study);
  follow_study (self);
}

static void
pfo_reload_bar_class_init (PfoReloadBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  PFO_PANE_CLASS (klass)->attach = pfo_reload_bar_attach;
  G_OBJECT_CLASS (klass)->dispose = pfo_reload_bar_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, PFO_RESOURCE ("files/pfo-reload-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, PfoReloadBar, message);
  gtk_widget_class_bind_template_callback (widget_class, on_reload_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_dismiss_clicked);
}

static void
pfo_reload_bar_init (PfoReloadBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

#include "ui/pfo-view-loader.h"

#include "present/table/pfo-arrange-noise.h"
#include "ui/state/pfo-work.h"

struct _PfoViewLoader
{
  GObject parent_instance;

  GtkWidget *owner; /* NULL once it is destroyed */
  PfoSession *session;
  const PfoViewType *type;
  GSignalGroup *options; /* that view's */
  guint refresh_source;
  PfoViewLoaderFlags flags;
  PfoViewLoaderAdjustFunc adjust;
  PfoViewLoaderShowFunc show;

  PfoView *view;
  GVariant *asked;           /* what is shown or being built; NULL where that is out of date */
  GCancellable *cancellable; /* while building */
};

G_DEFINE_FINAL_TYPE (PfoViewLoader, pfo_view_loader, G_TYPE_OBJECT)

enum
{
  PROP_BUSY = 1
};

typedef struct
{
  PfoViewLoader *loader;
  PfoContext *context;
  PfoStudy *study;
  PfoRequest *request;
  PfoView *view;
} Build;

static void
build_free (gpointer data)
{
  Build *build = data;

  g_object_unref (build->loader);
  pfo_context_unref (build->context);
  pfo_study_free (build->study);
  pfo_request_free (build->request);
  g_clear_pointer (&build->view, pfo_work_unref_view);
  g_free (build);
}

static gboolean
build_view (gpointer data, const PfoJob *job, GError **error)
{
  Build *build = data;

  build->view = pfo_view_build (build->context, build->study, build->request, job, error);
  if (build->view != NULL && (build->loader->flags & PFO_VIEW_LOADER_FOLD_NOISE)
      && (build->view->type->flags & PFO_VIEW_CHANGES))
    pfo_table_fold_noise (build->view->table);
  return build->view != NULL;
}

static void
deliver (PfoViewLoader *self, PfoView *view, const GError *error)
{
  PfoView *old = self->view;

  self->view = view != NULL ? pfo_view_ref (view) : NULL;
  self->show (self->owner, view, error);
  g_clear_pointer (&old, pfo_work_unref_view);
}

static void
on_built (gpointer data, const GError *error)
{
  Build *build = data;

  /* That frees what was shared, and no later view waits for an answer that a stuck worker owes. */
  if (g_error_matches (error, PFO_WORK_ERROR, PFO_WORK_ERROR_MEMORY))
    pfo_session_renew_context (build->loader->session);
  g_clear_object (&build->loader->cancellable);
  g_object_notify (G_OBJECT (build->loader), "busy");
  deliver (build->loader, error == NULL ? build->view : NULL, error);
}

static void
stop (PfoViewLoader *self)
{
  if (self->cancellable == NULL)
    return;
  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
  g_clear_pointer (&self->asked, g_variant_unref);
  g_object_notify (G_OBJECT (self), "busy");
}

/* The part of a request on which the view depends. */
static GVariant *
identify (PfoViewLoader *self, const PfoRequest *request)
{
  g_autoptr (PfoRequest) copy = pfo_request_copy (request);

  if (request->view == NULL)
    return g_variant_ref_sink (g_variant_new_boolean (FALSE));
  pfo_request_set (&copy->sort, NULL);
  copy->ascending = FALSE;
  if (!(self->flags & PFO_VIEW_LOADER_SELECTION))
    pfo_request_set (&copy->selection, NULL);
  pfo_request_set (&copy->search, NULL);
  pfo_request_set (&copy->zoom, NULL);
  return g_variant_ref_sink (pfo_request_to_variant (copy));
}

static void
load (PfoViewLoader *self)
{
  g_autoptr (PfoRequest) request = NULL;
  g_autoptr (GVariant) asked = NULL;
  Build *build;

  if (self->owner == NULL || !gtk_widget_get_mapped (self->owner))
    return;
  request = pfo_navigation_dup_request (self->session->navigation, self->type);
  if (!pfo_document_has_runs (self->session->document))
    pfo_request_set (&request->view, NULL);
  else if (self->adjust != NULL)
    self->adjust (self->owner, request);
  asked = identify (self, request);
  if (self->asked != NULL && g_variant_equal (asked, self->asked))
    return;

  stop (self);
  g_clear_pointer (&self->asked, g_variant_unref);
  self->asked = g_steal_pointer (&asked);
  if (request->view == NULL)
    {
      deliver (self, NULL, NULL);
      return;
    }
  build = g_new (Build, 1);
  *build = (Build){ g_object_ref (self), pfo_context_ref_or_new (self->session->context),
                    pfo_document_dup_study (self->session->document), g_steal_pointer (&request) };
  self->cancellable = g_cancellable_new ();
  pfo_work_run (self->cancellable, build_view, on_built, build, build_free);
  g_object_notify (G_OBJECT (self), "busy");
}

static gboolean
refresh (gpointer data)
{
  PFO_VIEW_LOADER (data)->refresh_source = 0;
  load (data);
  return G_SOURCE_REMOVE;
}

/* It waits until all handlers of the present change have run, and makes one request of them. */
void
pfo_view_loader_refresh (PfoViewLoader *self)
{
  if (self->refresh_source == 0 && self->owner != NULL && gtk_widget_get_mapped (self->owner))
    self->refresh_source = g_idle_add_full (G_PRIORITY_HIGH, refresh, self, NULL);
}

void
pfo_view_loader_set_view_type (PfoViewLoader *self, const PfoViewType *view)
{
  self->type = view;
  g_signal_group_set_target (self->options, pfo_navigation_get_options (self->session->navigation, view));
  pfo_view_loader_refresh (self);
}

static void
on_study_changed (PfoViewLoader *self)
{
  stop (self);
  g_clear_pointer (&self->asked, g_variant_unref);
  pfo_view_loader_refresh (self);
}

static void
on_owner_destroyed (PfoViewLoader *self)
{
  stop (self);
  g_clear_handle_id (&self->refresh_source, g_source_remove);
  self->owner = NULL;
  g_object_unref (self);
}

PfoViewLoader *
pfo_view_loader_attach (GtkWidget *owner, PfoSession *session, const PfoViewType *view, PfoViewLoaderFlags flags,
                        PfoViewLoaderAdjustFunc adjust, PfoViewLoaderShowFunc show)
{
  PfoViewLoader *self = g_object_new (PFO_TYPE_VIEW_LOADER, NULL);

  self->owner = owner;
  self->session = g_object_ref (session);
  self->flags = flags;
  self->adjust = adjust;
  self->show = show;
  pfo_view_loader_set_view_type (self, view);
  pfo_follow (self, session->document, "study-changed", on_study_changed);
  if (flags & PFO_VIEW_LOADER_SELECTION)
    pfo_follow (self, session->navigation, "notify::selection", pfo_view_loader_refresh);
  g_signal_connect_object (owner, "map", G_CALLBACK (load), self, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  g_signal_connect_object (owner, "unmap", G_CALLBACK (stop), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (owner, "destroy", G_CALLBACK (on_owner_destroyed), self, G_CONNECT_SWAPPED);
  return self;
}

PfoView *
pfo_view_loader_get_view (PfoViewLoader *self)
{
  return self->view;
}

static void
pfo_view_loader_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_set_boolean (value, PFO_VIEW_LOADER (object)->cancellable != NULL);
}

static void
pfo_view_loader_finalize (GObject *object)
{
  PfoViewLoader *self = PFO_VIEW_LOADER (object);

  g_object_unref (self->session);
  g_object_unref (self->options);
  g_clear_pointer (&self->view, pfo_work_unref_view);
  g_clear_pointer (&self->asked, g_variant_unref);
  G_OBJECT_CLASS (pfo_view_loader_parent_class)->finalize (object);
}

static void
pfo_view_loader_class_init (PfoViewLoaderClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = pfo_view_loader_get_property;
  object_class->finalize = pfo_view_loader_finalize;
  g_object_class_install_property (
      object_class, PROP_BUSY,
      g_param_spec_boolean ("busy", NULL, NULL, FALSE, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
}

static void
pfo_view_loader_init (PfoViewLoader *self)
{
  self->options = g_signal_group_new (PFO_TYPE_VIEW_OPTIONS);
  g_signal_group_connect_swapped (self->options, "changed", G_CALLBACK (pfo_view_loader_refresh), self);
}

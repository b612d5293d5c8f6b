#include "ui/pfo-pane.h"

typedef struct
{
  PfoSession *session;
  gboolean is_attached;
} PfoPanePrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (PfoPane, pfo_pane, ADW_TYPE_BIN)

enum
{
  PROP_SESSION = 1,
  PROP_DOCUMENT,
  PROP_NAVIGATION,
  N_PROPERTIES
};
static GParamSpec *properties[N_PROPERTIES];

static PfoPanePrivate *
private_of (gpointer pane)
{
  return pfo_pane_get_instance_private (PFO_PANE (pane));
}

PfoSession *
pfo_pane_get_session (gpointer pane)
{
  return private_of (pane)->session;
}

static void
pfo_pane_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  PfoSession *session = private_of (object)->session;

  if (id == PROP_SESSION || session == NULL)
    g_value_set_object (value, session);
  else
    g_object_get_property (G_OBJECT (session), spec->name, value);
}

static void
pfo_pane_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  if (private_of (object)->session != NULL || g_value_get_object (value) == NULL)
    return;
  private_of (object)->session = g_value_dup_object (value);
  for (guint i = PROP_SESSION; i < N_PROPERTIES; i++)
    g_object_notify_by_pspec (object, properties[i]);
}

/* The template's bindings hand the session on during the notification, so children attach before their parent. */
static void
pfo_pane_dispatch_properties_changed (GObject *object, guint n_specs, GParamSpec **specs)
{
  PfoPanePrivate *private = private_of (object);
  gboolean is_due = private->session != NULL && !private->is_attached;

  private->is_attached |= is_due;
  G_OBJECT_CLASS (pfo_pane_parent_class)->dispatch_properties_changed (object, n_specs, specs);
  if (is_due && PFO_PANE_GET_CLASS (object)->attach != NULL)
    PFO_PANE_GET_CLASS (object)->attach (PFO_PANE (object), private->session);
}

static void
pfo_pane_dispose (GObject *object)
{
  const PfoSession *session = private_of (object)->session;

  /* A pane that something still holds must not act on the children that it has lost. */
  if (session != NULL)
    {
      g_signal_handlers_disconnect_by_data (session->document, object);
      g_signal_handlers_disconnect_by_data (session->navigation, object);
    }
  G_OBJECT_CLASS (pfo_pane_parent_class)->dispose (object);
}

static void
pfo_pane_finalize (GObject *object)
{
  g_clear_object (&private_of (object)->session);
  G_OBJECT_CLASS (pfo_pane_parent_class)->finalize (object);
}

static void
pfo_pane_class_init (PfoPaneClass *klass)
{
  const GParamFlags flags = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = pfo_pane_get_property;
  object_class->set_property = pfo_pane_set_property;
  object_class->dispatch_properties_changed = pfo_pane_dispatch_properties_changed;
  object_class->dispose = pfo_pane_dispose;
  object_class->finalize = pfo_pane_finalize;

  properties[PROP_SESSION] =
      g_param_spec_object ("session", NULL, NULL, PFO_TYPE_SESSION, flags | G_PARAM_WRITABLE | G_PARAM_EXPLICIT_NOTIFY);
  properties[PROP_DOCUMENT] = g_param_spec_object ("document", NULL, NULL, PFO_TYPE_DOCUMENT, flags);
  properties[PROP_NAVIGATION] = g_param_spec_object ("navigation", NULL, NULL, PFO_TYPE_NAVIGATION, flags);
  g_object_class_install_properties (object_class, N_PROPERTIES, properties);
}

static void
pfo_pane_init (PfoPane *self)
{
}

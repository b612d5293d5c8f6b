#include "ui/state/pfo-session.h"

G_DEFINE_FINAL_TYPE (PfoSession, pfo_session, G_TYPE_OBJECT)

enum
{
  PROP_DOCUMENT = 1,
  PROP_NAVIGATION,
  PROP_WORK,
  N_PROPERTIES
};

enum
{
  TOAST,
  OPEN_DETAILS,
  N_SIGNALS
};
static guint signals[N_SIGNALS];

void
pfo_session_renew_context (PfoSession *self)
{
  pfo_context_unref (self->context);
  self->context = pfo_context_new ();
}

void
pfo_session_toast (PfoSession *self, const char *format, ...)
{
  g_autofree char *text = NULL;
  va_list arguments;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_signal_emit (self, signals[TOAST], 0, text);
}

void
pfo_session_open_details (PfoSession *self)
{
  g_signal_emit (self, signals[OPEN_DETAILS], 0);
}

static void
pfo_session_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  PfoSession *self = PFO_SESSION (object);
  const gpointer parts[] = {
    [PROP_DOCUMENT] = self->document, [PROP_NAVIGATION] = self->navigation, [PROP_WORK] = self->work
  };

  g_value_set_object (value, parts[id]);
}

static void
pfo_session_finalize (GObject *object)
{
  PfoSession *self = PFO_SESSION (object);

  g_object_unref (self->work);
  g_object_unref (self->navigation);
  g_object_unref (self->document);
  pfo_context_unref (self->context);
  g_free (self->joined_key);
  G_OBJECT_CLASS (pfo_session_parent_class)->finalize (object);
}

#define NEW_SIGNAL(name, ...) \
  g_signal_new (name, PFO_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, __VA_ARGS__)

static void
pfo_session_class_init (PfoSessionClass *klass)
{
  const GParamFlags flags = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  static GParamSpec *properties[N_PROPERTIES];

  object_class->get_property = pfo_session_get_property;
  object_class->finalize = pfo_session_finalize;

  properties[PROP_DOCUMENT] = g_param_spec_object ("document", NULL, NULL, PFO_TYPE_DOCUMENT, flags);
  properties[PROP_NAVIGATION] = g_param_spec_object ("navigation", NULL, NULL, PFO_TYPE_NAVIGATION, flags);
  properties[PROP_WORK] = g_param_spec_object ("work", NULL, NULL, PFO_TYPE_WORK_QUEUE, flags);
  g_object_class_install_properties (object_class, N_PROPERTIES, properties);

  signals[TOAST] = NEW_SIGNAL ("toast", 1, G_TYPE_STRING);
  signals[OPEN_DETAILS] = NEW_SIGNAL ("open-details", 0);
}

static void
pfo_session_init (PfoSession *self)
{
  self->document = pfo_document_new ();
  self->navigation = pfo_navigation_new (self->document);
  self->work = pfo_work_queue_new ();
  self->context = pfo_context_new ();
}

PfoSession *
pfo_session_new (void)
{
  return g_object_new (PFO_TYPE_SESSION, NULL);
}

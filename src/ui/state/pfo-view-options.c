#include "ui/state/pfo-view-options.h"

/* Members of PfoRequest that hold for every view, and those that are no options. Any other is kept for each view. */
static const char *const common_members[] = { "event", "runs", "match", "inlining", "filter", NULL };
static const char *const other_members[] = { "view", "search", "selection", "part", NULL };

#define MAX_MEMBERS 96

static struct
{
  const char *key;
  const char *type;
  gboolean is_common;
} members[MAX_MEMBERS];
static guint n_members;

struct _PfoViewOptions
{
  GObject parent_instance;

  PfoViewOptions *common;        /* NULL in the common object */
  GVariant *values[MAX_MEMBERS]; /* NULL is the default */
};

G_DEFINE_FINAL_TYPE (PfoViewOptions, pfo_view_options, G_TYPE_OBJECT)

static GParamSpec *properties[MAX_MEMBERS];
static guint changed_signal;

static PfoViewOptions *
keeper_of (PfoViewOptions *self, guint member)
{
  return members[member].is_common && self->common != NULL ? self->common : self;
}

PfoRequest *
pfo_view_options_dup_request (PfoViewOptions *self)
{
  PfoRequest *request = pfo_request_new (NULL);

  for (guint i = 0; i < n_members; i++)
    if (keeper_of (self, i)->values[i] != NULL)
      pfo_request_set_member (request, members[i].key, keeper_of (self, i)->values[i]);
  return request;
}

/* Takes `value`. Returns whether it differs. */
static gboolean
store (PfoViewOptions *self, guint member, GVariant *value)
{
  GVariant **kept = &keeper_of (self, member)->values[member];
  g_autoptr (GVariant) old = *kept;

  *kept = value;
  return old != NULL && value != NULL ? !g_variant_equal (old, value) : old != value;
}

/* Every value is stored by now, so a handler never sees half of a change. */
static gboolean
announce (PfoViewOptions *self, const gboolean *has_changed)
{
  PfoViewOptions *widest = NULL;

  for (guint i = 0; i < n_members; i++)
    if (has_changed[i])
      {
        g_object_notify_by_pspec (G_OBJECT (keeper_of (self, i)), properties[i]);
        if (widest == NULL || members[i].is_common)
          widest = keeper_of (self, i);
      }
  if (widest != NULL)
    g_signal_emit (widest, changed_signal, 0);
  return widest != NULL;
}

gboolean
pfo_view_options_apply (PfoViewOptions *self, const PfoRequest *request)
{
  gboolean has_changed[MAX_MEMBERS] = { FALSE };

  for (guint i = 0; i < n_members; i++)
    has_changed[i] = store (self, i, pfo_request_dup_member (request, members[i].key));
  return announce (self, has_changed);
}

/* NULL for a default. */
static GVariant *
value_to_variant (const GValue *value, GParamSpec *spec, guint member)
{
  if (g_param_value_defaults (spec, value))
    return NULL;
  if (G_VALUE_HOLDS_VARIANT (value))
    return g_value_dup_variant (value);
  return g_dbus_gvalue_to_gvariant (value, G_VARIANT_TYPE (members[member].type));
}

static void
pfo_view_options_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  gboolean has_changed[MAX_MEMBERS] = { FALSE };

  has_changed[id - 1] = store (PFO_VIEW_OPTIONS (object), id - 1, value_to_variant (value, spec, id - 1));
  announce (PFO_VIEW_OPTIONS (object), has_changed);
}

static void
pfo_view_options_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  GVariant *kept = keeper_of (PFO_VIEW_OPTIONS (object), id - 1)->values[id - 1];
  g_auto (GValue) converted = G_VALUE_INIT;

  if (kept == NULL)
    g_param_value_set_default (spec, value);
  else if (G_VALUE_HOLDS_VARIANT (value))
    g_value_set_variant (value, kept);
  else
    {
      g_dbus_gvariant_to_gvalue (kept, &converted);
      g_value_copy (&converted, value);
    }
}

void
pfo_view_options_reset (PfoViewOptions *self, const char *name)
{
  GParamSpec *spec = g_object_class_find_property (G_OBJECT_GET_CLASS (self), name);

  g_return_if_fail (spec != NULL);

  g_object_set_property (G_OBJECT (self), name, g_param_spec_get_default_value (spec));
}

GSimpleActionGroup *
pfo_view_options_new_actions (PfoViewOptions *self)
{
  GSimpleActionGroup *group = g_simple_action_group_new ();

  for (guint i = 0; i < n_members; i++)
    if (properties[i]->value_type == G_TYPE_BOOLEAN || properties[i]->value_type == G_TYPE_UINT)
      {
        g_autoptr (GPropertyAction) action = g_property_action_new (properties[i]->name, self, properties[i]->name);

        g_action_map_add_action (G_ACTION_MAP (group), G_ACTION (action));
      }
  return group;
}

static void
pfo_view_options_finalize (GObject *object)
{
  PfoViewOptions *self = PFO_VIEW_OPTIONS (object);

  for (guint i = 0; i < n_members; i++)
    g_clear_pointer (&self->values[i], g_variant_unref);
  g_clear_object (&self->common);
  G_OBJECT_CLASS (pfo_view_options_parent_class)->finalize (object);
}

static GParamSpec *
spec_new (const char *key, const char *type)
{
  const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_EXPLICIT_NOTIFY;

  switch (*type)
    {
    case 's':
      return g_param_spec_string (key, NULL, NULL, NULL, flags);
    case 'b':
      return g_param_spec_boolean (key, NULL, NULL, FALSE, flags);
    case 'u':
      return g_param_spec_uint (key, NULL, NULL, 0, G_MAXUINT, 0, flags);
    case 'd':
      return g_param_spec_double (key, NULL, NULL, -G_MAXDOUBLE, G_MAXDOUBLE, 0, flags);
    case 'a':
      return g_param_spec_boxed (key, NULL, NULL, G_TYPE_STRV, flags);
    default:
      return g_param_spec_variant (key, NULL, NULL, G_VARIANT_TYPE_ANY, NULL, flags);
    }
}

static void
pfo_view_options_class_init (PfoViewOptionsClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  const char *key, *type;

  object_class->get_property = pfo_view_options_get_property;
  object_class->set_property = pfo_view_options_set_property;
  object_class->finalize = pfo_view_options_finalize;
  for (guint i = 0; (key = pfo_request_get_member_name (i, &type)) != NULL; i++)
    {
      if (g_strv_contains (other_members, key))
        continue;
      g_assert (n_members < MAX_MEMBERS);
      members[n_members].key = key;
      members[n_members].type = type;
      members[n_members].is_common = g_strv_contains (common_members, key);
      properties[n_members] = spec_new (key, type);
      g_object_class_install_property (object_class, n_members + 1, properties[n_members]);
      n_members++;
    }
  changed_signal =
      g_signal_new ("changed", PFO_TYPE_VIEW_OPTIONS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
pfo_view_options_init (PfoViewOptions *self)
{
}

static void
on_common_changed (PfoViewOptions *self)
{
  g_signal_emit (self, changed_signal, 0);
}

PfoViewOptions *
pfo_view_options_new (PfoViewOptions *common)
{
  PfoViewOptions *self = g_object_new (PFO_TYPE_VIEW_OPTIONS, NULL);

  if (common == NULL)
    return self;
  self->common = g_object_ref (common);
  g_signal_connect_object (common, "notify", G_CALLBACK (g_object_notify_by_pspec), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (common, "changed", G_CALLBACK (on_common_changed), self, G_CONNECT_SWAPPED);
  return self;
}

#include "ui/state/pfo-navigation.h"

#include "ui/state/pfo-filter-list.h"

/* What one pfo_navigation_go() replaced. */
typedef struct
{
  PfoRequest *overwritten; /* of the view that it went to */
  PfoRequest *front;
} Step;

struct _PfoNavigation
{
  GObject parent_instance;

  PfoDocument *document;
  const PfoViewType *view;
  char *selection, *search;
  PfoViewOptions *common;
  GHashTable *options; /* by view */
  GArray *history;     /* Step */
  GListStore *filters;
};

G_DEFINE_FINAL_TYPE (PfoNavigation, pfo_navigation, G_TYPE_OBJECT)

enum
{
  PROP_VIEW = 1,
  PROP_SELECTION,
  PROP_SEARCH,
  PROP_OPTIONS,
  PROP_CAN_GO_BACK,
  PROP_FILTERED,
  PROP_FILTERS,
  N_PROPERTIES
};
static GParamSpec *properties[N_PROPERTIES];

static void
notify (PfoNavigation *self, guint id)
{
  g_object_notify_by_pspec (G_OBJECT (self), properties[id]);
}

static void
step_clear (gpointer data)
{
  Step *step = data;

  pfo_request_free (step->overwritten);
  pfo_request_free (step->front);
}

static gboolean
is_filtered (PfoNavigation *self)
{
  return g_list_model_get_n_items (G_LIST_MODEL (self->filters)) > 0;
}

static void
list_filters (PfoNavigation *self)
{
  g_autoptr (PfoRequest) request = pfo_navigation_dup_request (self, NULL);
  gboolean was_filtered = is_filtered (self);

  pfo_filter_list_fill (self->filters, request);
  if (was_filtered != is_filtered (self))
    notify (self, PROP_FILTERED);
}

static void
on_options_changed (PfoNavigation *self, PfoViewOptions *options)
{
  if (options == g_hash_table_lookup (self->options, self->view))
    list_filters (self);
}

PfoViewOptions *
pfo_navigation_get_options (PfoNavigation *self, const PfoViewType *view)
{
  PfoViewOptions *options = view != NULL ? g_hash_table_lookup (self->options, view) : self->common;

  if (options != NULL)
    return options;
  options = pfo_view_options_new (self->common);
  g_hash_table_insert (self->options, (gpointer) view, options);
  g_signal_connect_object (options, "changed", G_CALLBACK (on_options_changed), self, G_CONNECT_SWAPPED);
  return options;
}

static gboolean
set_text (PfoNavigation *self, char **member, const char *text, guint id)
{
  if (g_strcmp0 (*member, text) == 0)
    return FALSE;
  pfo_request_set (member, text);
  notify (self, id);
  return TRUE;
}

static gboolean
bring_to_front (PfoNavigation *self, const PfoViewType *view)
{
  if (self->view == view)
    return FALSE;
  self->view = view;
  notify (self, PROP_VIEW);
  notify (self, PROP_OPTIONS);
  return TRUE;
}

const PfoViewType *
pfo_navigation_get_view (PfoNavigation *self)
{
  return self->view;
}

void
pfo_navigation_set_view (PfoNavigation *self, const PfoViewType *view)
{
  g_return_if_fail (view != NULL);

  if (bring_to_front (self, view))
    list_filters (self);
}

const char *
pfo_navigation_get_selection (PfoNavigation *self)
{
  return self->selection;
}

void
pfo_navigation_select (PfoNavigation *self, const char *key)
{
  set_text (self, &self->selection, key, PROP_SELECTION);
}

const char *
pfo_navigation_get_search (PfoNavigation *self)
{
  return self->search;
}

void
pfo_navigation_set_search (PfoNavigation *self, const char *search)
{
  set_text (self, &self->search, search != NULL && *search != '\0' ? search : NULL, PROP_SEARCH);
}

/* A run may have been renamed, hidden or removed since it was chosen. */
static void
drop_missing_run (const PfoStudy *study, char **name)
{
  guint index = *name != NULL ? pfo_study_find_run (study, *name) : PFO_NONE;

  if (index == PFO_NONE || pfo_study_run (study, index)->hidden)
    g_clear_pointer (name, g_free);
}

PfoRequest *
pfo_navigation_dup_request (PfoNavigation *self, const PfoViewType *view)
{
  const PfoViewType *type = view != NULL ? view : self->view;
  PfoRequest *request = pfo_view_options_dup_request (pfo_navigation_get_options (self, type));

  request->view = g_strdup (type->name);
  request->search = g_strdup (self->search);
  request->selection = g_strdup (self->selection);
  drop_missing_run (pfo_document_get_study (self->document), &request->run);
  drop_missing_run (pfo_document_get_study (self->document), &request->baseline);
  return request;
}

/* Returns whether anything changed. Handlers run only once all of it is in place. */
static gboolean
store_request (PfoNavigation *self, const PfoRequest *request, gboolean to_front)
{
  const PfoViewType *view = pfo_view_type_find (request->view);
  gboolean has_changed = FALSE;

  g_return_val_if_fail (view != NULL, FALSE);

  g_object_freeze_notify (G_OBJECT (self));
  has_changed |= set_text (self, &self->search, request->search, PROP_SEARCH);
  has_changed |= set_text (self, &self->selection, request->selection, PROP_SELECTION);
  has_changed |= to_front && bring_to_front (self, view);
  has_changed |= pfo_view_options_apply (pfo_navigation_get_options (self, view), request);
  list_filters (self);
  g_object_thaw_notify (G_OBJECT (self));
  return has_changed;
}

void
pfo_navigation_set_request (PfoNavigation *self, const PfoRequest *request)
{
  store_request (self, request, FALSE);
}

void
pfo_navigation_sort (PfoNavigation *self, const PfoViewType *view, const char *key, gboolean ascending)
{
  g_autoptr (PfoRequest) request = pfo_navigation_dup_request (self, view);

  pfo_request_set (&request->sort, key);
  request->ascending = key != NULL && ascending;
  store_request (self, request, FALSE);
}

void
pfo_navigation_go (PfoNavigation *self, const PfoRequest *request)
{
  Step step = { pfo_navigation_dup_request (self, pfo_view_type_find (request->view)),
                pfo_navigation_dup_request (self, NULL) };

  if (!store_request (self, request, TRUE))
    {
      step_clear (&step);
      return;
    }
  g_array_append_val (self->history, step);
  notify (self, PROP_CAN_GO_BACK);
}

void
pfo_navigation_go_back (PfoNavigation *self)
{
  Step step = { NULL }, *last;

  if (self->history->len == 0)
    return;
  last = &g_array_index (self->history, Step, self->history->len - 1);
  step = (Step){ g_steal_pointer (&last->overwritten), g_steal_pointer (&last->front) };
  g_array_set_size (self->history, self->history->len - 1);
  store_request (self, step.overwritten, FALSE);
  store_request (self, step.front, TRUE);
  step_clear (&step);
  notify (self, PROP_CAN_GO_BACK);
}

void
pfo_navigation_clear (PfoNavigation *self)
{
  g_autoptr (PfoRequest) blank = pfo_request_new (self->view->name);
  g_autoptr (GList) all = g_hash_table_get_values (self->options);

  g_array_set_size (self->history, 0);
  for (const GList *options = all; options != NULL; options = options->next)
    pfo_view_options_apply (options->data, blank);
  store_request (self, blank, FALSE);
  notify (self, PROP_CAN_GO_BACK);
}

PfoFilter *
pfo_navigation_dup_filter (PfoNavigation *self)
{
  g_autoptr (GVariant) filter = NULL;

  g_object_get (self->common, "filter", &filter, NULL);
  return pfo_filter_from_variant (filter);
}

static void
go_to_filter (PfoNavigation *self, const PfoFilter *filter)
{
  g_autoptr (PfoRequest) request = pfo_navigation_dup_request (self, NULL);

  g_clear_pointer (&request->filter, g_variant_unref);
  if (pfo_filter_get_n_steps (filter) > 0)
    request->filter = g_variant_ref_sink (pfo_filter_to_variant (filter));
  pfo_navigation_go (self, request);
}

void
pfo_navigation_add_filter_step (PfoNavigation *self, const PfoFilterStep *step)
{
  g_autoptr (PfoFilter) filter = pfo_navigation_dup_filter (self);

  pfo_filter_add (filter, step);
  go_to_filter (self, filter);
}

void
pfo_navigation_switch_filter_step (PfoNavigation *self, const PfoFilterStep *step, gboolean is_on)
{
  g_autoptr (PfoFilter) filter = pfo_navigation_dup_filter (self);

  if (is_on)
    pfo_filter_add (filter, step);
  else
    for (guint i = pfo_filter_get_n_steps (filter); i-- > 0;)
      if (pfo_filter_get_step (filter, i)->kind == step->kind)
        pfo_filter_remove (filter, i);
  go_to_filter (self, filter);
}

GListModel *
pfo_navigation_get_filters (PfoNavigation *self)
{
  return G_LIST_MODEL (self->filters);
}

void
pfo_navigation_remove_filter (PfoNavigation *self, guint position)
{
  PfoFilterItem *item = pfo_list_peek (self->filters, position);
  g_autoptr (PfoRequest) request = pfo_navigation_dup_request (self, NULL);
  g_autoptr (PfoRequest) without = item != NULL ? pfo_filter_item_dup_without (item, request) : NULL;

  if (without != NULL)
    pfo_navigation_go (self, without);
}

static void
pfo_navigation_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  PfoNavigation *self = PFO_NAVIGATION (object);

  switch (id)
    {
    case PROP_VIEW:
      g_value_set_pointer (value, (gpointer) self->view);
      break;
    case PROP_SELECTION:
      g_value_set_string (value, self->selection);
      break;
    case PROP_SEARCH:
      g_value_set_string (value, self->search);
      break;
    case PROP_OPTIONS:
      g_value_set_object (value, pfo_navigation_get_options (self, self->view));
      break;
    case PROP_CAN_GO_BACK:
      g_value_set_boolean (value, self->history->len > 0);
      break;
    case PROP_FILTERED:
      g_value_set_boolean (value, is_filtered (self));
      break;
    case PROP_FILTERS:
      g_value_set_object (value, self->filters);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, spec);
    }
}

static void
pfo_navigation_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  PfoNavigation *self = PFO_NAVIGATION (object);

  switch (id)
    {
    case PROP_VIEW:
      pfo_navigation_set_view (self, g_value_get_pointer (value));
      break;
    case PROP_SELECTION:
      pfo_navigation_select (self, g_value_get_string (value));
      break;
    case PROP_SEARCH:
      pfo_navigation_set_search (self, g_value_get_string (value));
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, spec);
    }
}

static void
pfo_navigation_finalize (GObject *object)
{
  PfoNavigation *self = PFO_NAVIGATION (object);

  g_object_unref (self->document);
  g_free (self->selection);
  g_free (self->search);
  g_object_unref (self->common);
  g_hash_table_unref (self->options);
  g_array_unref (self->history);
  g_object_unref (self->filters);
  G_OBJECT_CLASS (pfo_navigation_parent_class)->finalize (object);
}

static void
pfo_navigation_class_init (PfoNavigationClass *klass)
{
  const GParamFlags readable = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;
  const GParamFlags writable = readable | G_PARAM_WRITABLE | G_PARAM_EXPLICIT_NOTIFY;
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = pfo_navigation_get_property;
  object_class->set_property = pfo_navigation_set_property;
  object_class->finalize = pfo_navigation_finalize;

  properties[PROP_VIEW] = g_param_spec_pointer ("view", NULL, NULL, writable);
  properties[PROP_SELECTION] = g_param_spec_string ("selection", NULL, NULL, NULL, writable);
  properties[PROP_SEARCH] = g_param_spec_string ("search", NULL, NULL, NULL, writable);
  properties[PROP_OPTIONS] = g_param_spec_object ("options", NULL, NULL, PFO_TYPE_VIEW_OPTIONS, readable);
  properties[PROP_CAN_GO_BACK] = g_param_spec_boolean ("can-go-back", NULL, NULL, FALSE, readable);
  properties[PROP_FILTERED] = g_param_spec_boolean ("filtered", NULL, NULL, FALSE, readable);
  properties[PROP_FILTERS] = g_param_spec_object ("filters", NULL, NULL, G_TYPE_LIST_MODEL, readable);
  g_object_class_install_properties (object_class, N_PROPERTIES, properties);
}

static void
pfo_navigation_init (PfoNavigation *self)
{
  self->view = pfo_view_types[0];
  self->common = pfo_view_options_new (NULL);
  self->options = g_hash_table_new_full (NULL, NULL, NULL, g_object_unref);
  self->history = g_array_new (FALSE, FALSE, sizeof (Step));
  self->filters = g_list_store_new (PFO_TYPE_FILTER_ITEM);
  g_array_set_clear_func (self->history, step_clear);
  pfo_navigation_get_options (self, self->view);
}

/* A link's own choice of runs ends when the user takes over. */
static void
on_study_changed (PfoNavigation *self)
{
  pfo_view_options_reset (self->common, "runs");
}

PfoNavigation *
pfo_navigation_new (PfoDocument *document)
{
  PfoNavigation *self = g_object_new (PFO_TYPE_NAVIGATION, NULL);

  self->document = g_object_ref (document);
  g_signal_connect_object (document, "study-changed", G_CALLBACK (on_study_changed), self, G_CONNECT_SWAPPED);
  return self;
}

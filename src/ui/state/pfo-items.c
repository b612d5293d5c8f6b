#include "ui/state/pfo-items.h"

#include "present/pfo-request.h"

G_DEFINE_BOXED_TYPE (PfoRequest, pfo_request, pfo_request_copy, pfo_request_free)

#define DEFINE_ITEM(Name, name)                   \
  struct _##Name                                  \
  {                                               \
    PfoItem parent_instance;                      \
  };                                              \
  G_DEFINE_FINAL_TYPE (Name, name, PFO_TYPE_ITEM) \
  static void name##_init (Name *self) {}

/* clang-format off */
DEFINE_ITEM (PfoRunItem, pfo_run_item)
DEFINE_ITEM (PfoFindingItem, pfo_finding_item)
DEFINE_ITEM (PfoModuleItem, pfo_module_item)
DEFINE_ITEM (PfoFilterItem, pfo_filter_item)
DEFINE_ITEM (PfoSlideItem, pfo_slide_item)
DEFINE_ITEM (PfoWarningItem, pfo_warning_item)
DEFINE_ITEM (PfoChoiceItem, pfo_choice_item)

static void
pfo_run_item_class_init (PfoRunItemClass *klass)
/* clang-format on */
{
  pfo_item_class_add (klass, "position", G_TYPE_UINT);
  pfo_item_class_add (klass, "name", G_TYPE_STRING);
  pfo_item_class_add (klass, "colour", G_TYPE_UINT);
  pfo_item_class_add (klass, "hidden", G_TYPE_BOOLEAN);
  pfo_item_class_add (klass, "is-baseline", G_TYPE_BOOLEAN); /* of several runs */
  pfo_item_class_add (klass, "repeats", G_TYPE_UINT);
  pfo_item_class_add (klass, "failures", G_TYPE_UINT); /* repeats that failed */
  pfo_item_class_add (klass, "workers", G_TYPE_UINT);  /* 0 where unknown, or not worth showing */
  /* From the analysis, once the sidebar has asked for it. */
  pfo_item_class_add (klass, "figures", G_TYPE_STRING);
  pfo_item_class_add (klass, "standing", G_TYPE_STRING); /* in the ranking of the runs */
}

static void
pfo_finding_item_class_init (PfoFindingItemClass *klass)
{
  pfo_item_class_add (klass, "sentence", G_TYPE_STRING);
  pfo_item_class_add (klass, "link", PFO_TYPE_REQUEST); /* shows the evidence; may be NULL */
  pfo_item_class_add (klass, "has-link", G_TYPE_BOOLEAN);
  pfo_item_class_add (klass, "repeat", G_TYPE_VARIANT); /* that may be left out, as "win.leave-out" takes it */
  pfo_item_class_add (klass, "has-repeat", G_TYPE_BOOLEAN);
}

static void
pfo_module_item_class_init (PfoModuleItemClass *klass)
{
  pfo_item_class_add (klass, "name", G_TYPE_STRING);
  pfo_item_class_add (klass, "key", G_TYPE_STRING);
  pfo_item_class_add (klass, "share", G_TYPE_STRING); /* as its table shows it */
}

static void
pfo_filter_item_class_init (PfoFilterItemClass *klass)
{
  pfo_item_class_add (klass, "label", G_TYPE_STRING);
  pfo_item_class_add (klass, "removal", G_TYPE_STRING); /* says what removing it does */
  pfo_item_class_add (klass, "target", G_TYPE_VARIANT); /* its position, for actions */
  pfo_item_class_add (klass, "option", G_TYPE_STRING);  /* the property that it stands for; NULL for a filter step */
  pfo_item_class_add (klass, "step", G_TYPE_UINT);      /* its place in the filter, or in the option's list */
}

static void
pfo_slide_item_class_init (PfoSlideItemClass *klass)
{
  pfo_item_class_add (klass, "target", G_TYPE_VARIANT); /* its position, for actions */
  pfo_item_class_add (klass, "title", G_TYPE_STRING);
  pfo_item_class_add (klass, "subtitle", G_TYPE_STRING);
  pfo_item_class_add (klass, "can-rise", G_TYPE_BOOLEAN);
  pfo_item_class_add (klass, "can-sink", G_TYPE_BOOLEAN);
  pfo_item_class_add (klass, "opacity", G_TYPE_DOUBLE);
  pfo_item_class_add (klass, "toggle-label", G_TYPE_STRING); /* of the button that drops it or brings it back */
  pfo_item_class_add (klass, "toggle-icon", G_TYPE_STRING);
}

static void
pfo_warning_item_class_init (PfoWarningItemClass *klass)
{
  pfo_item_class_add (klass, "message", G_TYPE_STRING);
  pfo_item_class_add (klass, "is-failure", G_TYPE_BOOLEAN);
  pfo_item_class_add (klass, "dismissed", G_TYPE_BOOLEAN);
}

/* One value that an option can take. */
static void
pfo_choice_item_class_init (PfoChoiceItemClass *klass)
{
  pfo_item_class_add (klass, "value", G_TYPE_STRING);
  pfo_item_class_add (klass, "label", G_TYPE_STRING);
}

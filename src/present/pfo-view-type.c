#include "present/views/pfo-views.h"

#define LIST(name) &pfo_##name##_view,
const PfoViewType *const pfo_view_types[] = { PFO_VIEWS (LIST) NULL };

const PfoViewType *
pfo_view_type_find (const char *name)
{
  const PfoViewType *const *type = pfo_view_types;

  while (*type != NULL && g_strcmp0 ((*type)->name, name) != 0)
    type++;
  return *type;
}

void
pfo_request_set_view (PfoRequest *request, const PfoViewType *type)
{
  pfo_request_set (&request->view, type->name);
}

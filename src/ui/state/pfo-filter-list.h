/* What narrows or alters a request, as PfoFilterItems. */
#pragma once

#include "present/pfo-request.h"
#include "ui/state/pfo-items.h"

void pfo_filter_list_fill (GListStore *store, const PfoRequest *request);

/* A copy of the request that the list was filled from, without what `item` stands for. */
PfoRequest *pfo_filter_item_dup_without (PfoFilterItem *item, const PfoRequest *request);

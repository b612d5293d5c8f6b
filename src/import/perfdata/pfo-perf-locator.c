#include "import/perfdata/pfo-perf-locator.h"

#define CACHED_RULES (1 << 15)

void
pfo_perf_locator_clear (PfoPerfLocator *locator)
{
  g_clear_pointer (&locator->rules, g_free);
}

void
pfo_perf_cached_mapping_fill (PfoPerfCachedMapping *cached, PfoPerfMoment moment, guint64 address)
{
  const PfoPerfMapping *mapping = pfo_perf_space_find (moment.space, address, moment.time, &cached->extent);

  cached->space = moment.space;
  cached->module = mapping != NULL ? PFO_PERF_PLACE (mapping->module, 0) : PFO_PERF_PLACE_UNKNOWN;
  cached->shift = mapping != NULL ? mapping->offset - mapping->start : 0;
  cached->mask = mapping != NULL ? PFO_PERF_PLACE_OFFSET (G_MAXUINT64) : 0;
}

static const PfoUnwindRule *
read_rule (const PfoPerfContext *context, PfoPerfPlace place)
{
  const PfoPerfModule *module = pfo_perf_modules_open (context->modules, PFO_PERF_PLACE_MODULE (place));
  guint64 address;

  if (module->binary == NULL || pfo_binary_get_machine (module->binary) != context->machine
      || !pfo_binary_offset_to_address (module->binary, PFO_PERF_PLACE_OFFSET (place), &address))
    return NULL;
  return pfo_unwind_table_lookup (pfo_binary_get_unwind_table (module->binary), address);
}

void
pfo_perf_locator_find_rules (PfoPerfLocator *locator, const PfoPerfPlace *places, const PfoUnwindRule **rules,
                             guint count)
{
  if (G_UNLIKELY (locator->rules == NULL))
    locator->rules = g_new0 (PfoPerfCachedRule, CACHED_RULES);
  for (guint i = 0; i < count; i++)
    {
      PfoPerfCachedRule *cached = &locator->rules[(pfo_hash_mix (0, places[i]) >> 32) % CACHED_RULES];

      if (cached->place != places[i])
        *cached = (PfoPerfCachedRule){ places[i], read_rule (locator->context, places[i]) };
      rules[i] = cached->rule;
    }
}

#include "analysis/match/pfo-doubts.h"

#include "analysis/match/pfo-evidence.h"
#include "analysis/match/pfo-inlining.h"
#include "symbols/pfo-module-name.h"

/* In percent of a run. */
#define LEAST_COST 1
/* Two costs are alike where they differ by this part of the larger at most. */
#define TOLERANCE 0.25
/* Where no calls are known, a host must grow by this part of itself, or its noise would pass for the guest. */
#define LEAST_GROWTH 0.15
#define MAX_INLINED_DEPTH 8
/* A caller makes up for its callees where its change is the opposite of theirs, times a factor in this range. */
#define LEAST_OFFSET 0.6
#define MOST_OFFSET 1.5
/* Of several callers, those count that bring this part of a function's cost. */
#define LEAST_CALLER 0.1

typedef struct
{
  const PfoMatching *matching;
  PfoSuspects suspects;
  GPtrArray *lone[2]; /* const PfoSuspect *, not yet explained */
  GArray *doubts;
} Search;

static void
add_doubt (Search *self, PfoDoubtKind kind, const PfoSuspect *subject, const PfoSuspect *other)
{
  PfoDoubt doubt = { kind, self->suspects.runs[1], subject->id, other->id };

  g_array_append_val (self->doubts, doubt);
}

static gboolean
is_open (const Search *self, const PfoSuspect *suspect)
{
  return !self->matching->groups[suspect->id].is_settled
         && pfo_doubts_lookup (self->doubts, suspect->id, self->suspects.runs[1]) == NULL;
}

static gboolean
are_alike (double a, double b)
{
  return fabs (a - b) <= TOLERANCE * fmax (a, b);
}

/* A library that the user does not build picks other functions for another processor or input. */
static gboolean
may_be_guessed (const Search *self, const PfoSuspect *suspect, guint side)
{
  const char *module = pfo_module_group (self->matching->modules, suspect->module)->name;

  return module == NULL || pfo_module_name_classify (module) != PFO_MODULE_KIND_LIBRARY
         || suspect->sides[side].callers != NULL || pfo_suspect_function (&self->suspects, suspect, side)->file != NULL;
}

static GPtrArray *
list_weighty (const Search *self, guint side)
{
  g_autoptr (GPtrArray) lone = pfo_suspects_list_lone (&self->suspects, side);
  /* What is near the other report's threshold may just be below it. */
  double least = fmax (LEAST_COST, 2 * self->matching->scope->runs[self->suspects.runs[!side]].threshold);
  GPtrArray *weighty = g_ptr_array_new ();

  for (guint i = 0; i < lone->len; i++)
    {
      const PfoSuspect *suspect = lone->pdata[i];

      if (suspect->sides[side].self >= least && suspect->sides[side].is_symbol
          && !self->matching->groups[suspect->id].is_settled)
        g_ptr_array_add (weighty, lone->pdata[i]);
    }
  return weighty;
}

static gboolean
may_be_renamed (const Search *self, const PfoSuspect *before, const PfoSuspect *after)
{
  PfoWitness *witnesses[2];
  gboolean is_refuted;

  if (before->module != after->module || !are_alike (before->sides[0].self, after->sides[1].self)
      || pfo_calls_compare (before->sides[0].callers, after->sides[1].callers) < 0.5
      || !may_be_guessed (self, before, 0))
    return FALSE;
  witnesses[0] = pfo_witness_new (&self->suspects, before, 0);
  witnesses[1] = pfo_witness_new (&self->suspects, after, 1);
  is_refuted = pfo_evidence_weigh (witnesses[0], witnesses[1]).is_refuted;
  pfo_witness_free (witnesses[0]);
  pfo_witness_free (witnesses[1]);
  return !is_refuted;
}

/* The only function of the other side that `suspect` may be, or NULL. */
static const PfoSuspect *
find_partner (const Search *self, const PfoSuspect *suspect, guint side)
{
  const PfoSuspect *found = NULL;

  for (guint i = 0; i < self->lone[!side]->len; i++)
    {
      const PfoSuspect *other = self->lone[!side]->pdata[i];

      if (!may_be_renamed (self, side == 0 ? suspect : other, side == 0 ? other : suspect))
        continue;
      if (found != NULL)
        return NULL;
      found = other;
    }
  return found;
}

static void
find_renames (Search *self)
{
  for (guint i = self->lone[0]->len; i-- > 0;)
    {
      const PfoSuspect *before = self->lone[0]->pdata[i], *after = find_partner (self, before, 0);

      if (after == NULL || find_partner (self, after, 1) != before)
        continue;
      add_doubt (self, PFO_DOUBT_RENAMED_TO, before, after);
      add_doubt (self, PFO_DOUBT_RENAMED_FROM, after, before);
      g_ptr_array_remove_index (self->lone[0], i);
      g_ptr_array_remove (self->lone[1], (gpointer) after);
    }
}

/* What is left has no partner or several. Which is which cannot be told, but they cancel all the same. */
static void
find_replaced (Search *self)
{
  for (guint i = 0; i < self->lone[0]->len; i++)
    {
      const PfoSuspect *before = self->lone[0]->pdata[i], *nearest = NULL;
      double least = INFINITY;

      for (guint j = 0; is_open (self, before) && j < self->lone[1]->len; j++)
        {
          const PfoSuspect *after = self->lone[1]->pdata[j];
          double gap = fabs (after->sides[1].self - before->sides[0].self);

          if (gap < least && is_open (self, after) && may_be_renamed (self, before, after))
            {
              least = gap;
              nearest = after;
            }
        }
      if (nearest == NULL)
        continue;
      add_doubt (self, PFO_DOUBT_REPLACED, before, nearest);
      add_doubt (self, PFO_DOUBT_REPLACED, nearest, before);
    }
  for (guint side = 0; side < 2; side++)
    for (guint i = self->lone[side]->len; i-- > 0;)
      if (!is_open (self, self->lone[side]->pdata[i]))
        g_ptr_array_remove_index (self->lone[side], i);
}

/* What a function gained on the side that lacks the guest. */
static double
get_growth (const PfoSuspect *host, guint side)
{
  return host->sides[!side].self - host->sides[side].self;
}

static gboolean
may_be_host (const PfoSuspect *host, const PfoSuspect *guest, guint side)
{
  return host != guest && host->module == guest->module && host->sides[!side].is_there;
}

static gboolean
is_row (const PfoSuspect *suspect, guint side)
{
  return suspect->sides[!side].is_there && (suspect->sides[0].is_symbol || suspect->sides[1].is_symbol);
}

/* The nearest caller that both runs have as a row, through which most of the guest's cost comes; or NULL. */
static const PfoSuspect *
find_caller (const Search *self, const PfoSuspect *guest, guint side)
{
  const PfoSuspect *callee = guest;

  for (guint depth = 0; depth < MAX_INLINED_DEPTH; depth++)
    {
      const PfoSuspect *caller = NULL;

      for (guint i = 0; caller == NULL && i < self->suspects.all->len; i++)
        if (pfo_calls_get_part (callee->sides[side].callers, pfo_suspect (&self->suspects, i)->id) > 0.5)
          caller = pfo_suspect (&self->suspects, i);
      if (caller == NULL)
        return NULL;
      if (is_row (caller, side))
        return may_be_host (caller, guest, side) ? caller : NULL;
      callee = caller;
    }
  return NULL;
}

/* The only function that grew by `cost`. */
static const PfoSuspect *
find_grown_host (const Search *self, const PfoSuspect *guest, guint side, double cost)
{
  const PfoSuspect *found = NULL;

  for (guint i = 0; i < self->suspects.all->len; i++)
    {
      const PfoSuspect *host = pfo_suspect (&self->suspects, i);

      if (!may_be_host (host, guest, side) || !are_alike (get_growth (host, side), cost)
          || cost < LEAST_GROWTH * host->sides[side].self
          || !(host->sides[side].is_there || g_str_equal (self->matching->groups[host->id].name, "main")))
        continue;
      if (found != NULL)
        return NULL;
      found = host;
    }
  return found;
}

static const PfoSuspect *
find_host (const Search *self, const PfoSuspect *guest, guint side)
{
  const PfoSuspect *host;
  double together = 0;

  if (pfo_inlining_is_known (self->matching->scope, self->matching->modules, self->suspects.runs[!side], guest->module))
    return NULL;
  if (guest->sides[side].callers != NULL)
    {
      host = find_caller (self, guest, side);
      return host != NULL && get_growth (host, side) >= guest->sides[side].self / 2 ? host : NULL;
    }
  if (!may_be_guessed (self, guest, side))
    return NULL;
  for (guint i = 0; i < self->lone[side]->len; i++)
    {
      const PfoSuspect *other = self->lone[side]->pdata[i];

      together += other->module == guest->module ? other->sides[side].self : 0;
    }
  host = find_grown_host (self, guest, side, together);
  return host != NULL ? host : find_grown_host (self, guest, side, guest->sides[side].self);
}

static void
find_inlined (Search *self, guint side)
{
  const GPtrArray *guests = self->lone[side];
  g_autofree const PfoSuspect **hosts = g_new (const PfoSuspect *, guests->len + 1);

  for (guint i = 0; i < guests->len; i++)
    hosts[i] = find_host (self, guests->pdata[i], side);
  for (guint i = 0; i < guests->len; i++)
    {
      gboolean is_heaviest = TRUE;
      double taken_in = 0;

      if (hosts[i] == NULL)
        continue;
      add_doubt (self, PFO_DOUBT_INLINED_INTO, guests->pdata[i], hosts[i]);
      for (guint j = 0; j < guests->len; j++)
        if (hosts[j] == hosts[i])
          {
            taken_in += ((const PfoSuspect *) guests->pdata[j])->sides[side].self;
            is_heaviest &= j >= i;
          }
      /* A host that grew by much more than its guests has a change of its own. */
      if (is_heaviest && taken_in >= (1 - TOLERANCE) * get_growth (hosts[i], side))
        add_doubt (self, PFO_DOUBT_HOLDS, hosts[i], guests->pdata[i]);
    }
}

static double
get_change (const PfoSuspect *suspect)
{
  return suspect->sides[1].self - suspect->sides[0].self;
}

/* Debug information draws the border of inlined code loosely, and a refactoring moves it. So a function that is a
 * symbol on one side only can trade cost with its callers. */
static gboolean
may_trade (const Search *self, const PfoSuspect *guest)
{
  guint side = get_change (guest) > 0;

  return guest->sides[0].is_symbol != guest->sides[1].is_symbol && fabs (get_change (guest)) >= LEAST_COST / 2.0
         && is_open (self, guest)
         && pfo_inlining_is_known (self->matching->scope, self->matching->modules, self->suspects.runs[!side],
                                   guest->module);
}

static gboolean
makes_up (double of_callers, double of_guests)
{
  return fabs (of_guests) >= LEAST_COST && -of_callers / of_guests >= LEAST_OFFSET
         && -of_callers / of_guests <= MOST_OFFSET;
}

static const PfoSuspect *
find_trading_caller (const Search *self, const PfoSuspect *guest)
{
  guint side = get_change (guest) > 0;
  const PfoSuspect *host;
  const char *file;

  if (!may_trade (self, guest))
    return NULL;
  if (guest->sides[side].callers != NULL)
    return find_caller (self, guest, side);
  host = find_grown_host (self, guest, side, fabs (get_change (guest)));
  file = pfo_suspect_function (&self->suspects, guest, side)->file;
  return host != NULL && host->sides[side].is_there && host->sides[!side].is_symbol && file != NULL
                 && g_strcmp0 (file, pfo_suspect_function (&self->suspects, host, side)->file) == 0
             ? host
             : NULL;
}

static void
weigh_trade (Search *self, const PfoSuspect *host, const PfoSuspect *const *hosts)
{
  const PfoSuspect *heaviest = NULL;
  double together = 0;

  for (guint i = 0; i < self->suspects.all->len; i++)
    together += hosts[i] == host ? get_change (pfo_suspect (&self->suspects, i)) : 0;
  if (!makes_up (get_change (host), together))
    return;
  for (guint i = 0; i < self->suspects.all->len; i++)
    {
      const PfoSuspect *guest = pfo_suspect (&self->suspects, i);

      if (hosts[i] != host || get_change (guest) / together < 0)
        continue;
      add_doubt (self, PFO_DOUBT_MOVED, guest, host);
      if (heaviest == NULL || fabs (get_change (guest)) > fabs (get_change (heaviest)))
        heaviest = guest;
    }
  if (heaviest != NULL)
    add_doubt (self, PFO_DOUBT_MAKES_UP, host, heaviest);
}

/* For a function that is inlined in several callers, none of which makes up for it alone. */
static void
weigh_scattered_trade (Search *self, const PfoSuspect *guest)
{
  guint side = get_change (guest) > 0;
  g_autoptr (GPtrArray) hosts = g_ptr_array_new ();
  const PfoSuspect *heaviest = NULL;
  double together = 0;

  for (guint i = 0; i < self->suspects.all->len; i++)
    {
      const PfoSuspect *host = pfo_suspect (&self->suspects, i);

      if (pfo_calls_get_part (guest->sides[side].callers, host->id) < LEAST_CALLER)
        continue;
      host = is_row (host, side) ? host : find_caller (self, host, side);
      if (host == NULL || !may_be_host (host, guest, side) || !is_open (self, host)
          || g_ptr_array_find (hosts, host, NULL))
        continue;
      g_ptr_array_add (hosts, (gpointer) host);
      together += get_change (host);
      if (heaviest == NULL || get_change (host) / get_change (guest) < get_change (heaviest) / get_change (guest))
        heaviest = host;
    }
  if (hosts->len < 2 || heaviest == NULL || !makes_up (together, get_change (guest)))
    return;
  add_doubt (self, PFO_DOUBT_MOVED, guest, heaviest);
  for (guint i = 0; i < hosts->len; i++)
    if (get_change (hosts->pdata[i]) / get_change (guest) < 0)
      add_doubt (self, PFO_DOUBT_MAKES_UP, hosts->pdata[i], guest);
}

static void
find_trades (Search *self)
{
  g_autofree const PfoSuspect **hosts = g_new (const PfoSuspect *, self->suspects.all->len + 1);

  for (guint i = 0; i < self->suspects.all->len; i++)
    hosts[i] = find_trading_caller (self, pfo_suspect (&self->suspects, i));
  for (guint i = 0; i < self->suspects.all->len; i++)
    if (hosts[i] != NULL && is_open (self, hosts[i]))
      weigh_trade (self, hosts[i], hosts);
  for (guint i = 0; i < self->suspects.all->len; i++)
    if (may_trade (self, pfo_suspect (&self->suspects, i)))
      weigh_scattered_trade (self, pfo_suspect (&self->suspects, i));
}

static gboolean
has_one_sided_symbol (const PfoSuspects *suspects)
{
  for (guint i = 0; i < suspects->all->len; i++)
    if (pfo_suspect (suspects, i)->sides[0].is_symbol != pfo_suspect (suspects, i)->sides[1].is_symbol)
      return TRUE;
  return FALSE;
}

static gboolean
knows_callers (const GPtrArray *lone)
{
  for (guint i = 0; i < lone->len; i++)
    {
      const PfoSuspect *suspect = lone->pdata[i];

      if (suspect->sides[0].callers != NULL || suspect->sides[1].callers != NULL)
        return TRUE;
    }
  return FALSE;
}

static void
find_in_run (Search *self)
{
  if (!has_one_sided_symbol (&self->suspects))
    return;

  g_autoptr (GPtrArray) before = list_weighty (self, 0);
  g_autoptr (GPtrArray) after = list_weighty (self, 1);

  self->lone[0] = before;
  self->lone[1] = after;
  pfo_suspects_find_calls (&self->suspects);
  find_renames (self);
  /* A caller is evidence of inlining. Without calls, a partner of like cost is a better guess than a host that grew. */
  if (!knows_callers (before) && !knows_callers (after))
    find_replaced (self);
  for (guint side = 0; side < 2; side++)
    find_inlined (self, side);
  find_replaced (self);
  if (self->matching->scope->by_source)
    find_trades (self);
}

GArray *
pfo_doubts_find (const PfoMatching *matching)
{
  const PfoScope *scope = matching->scope;
  GArray *doubts = g_array_new (FALSE, FALSE, sizeof (PfoDoubt));

  for (guint run = 0; matching->mode == PFO_MATCH_SMART && run < scope->n_runs; run++)
    {
      Search search = {
        .matching = matching,
        .suspects = { scope,
                      matching->modules,
                      { scope->baseline, run },
                      matching->group_of,
                      NULL,
                      matching->n_groups },
        .doubts = doubts,
      };

      if (run == scope->baseline)
        continue;
      pfo_suspects_find (&search.suspects);
      find_in_run (&search);
      pfo_suspects_clear (&search.suspects);
    }
  return doubts;
}

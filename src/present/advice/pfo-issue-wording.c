#include "present/advice/pfo-advice-wording.h"

#include <glib/gi18n.h>

#include "present/charts/pfo-cost-charts.h"
#include "present/wording/pfo-format.h"

static const struct
{
  const char *code, *label;
} kinds[] = {
  [PFO_ADVICE_SCALAR] = { "scalar", NC_ ("issue", "not vectorised") },
  [PFO_ADVICE_NARROW] = { "narrow", NC_ ("issue", "narrow vectors") },
  [PFO_ADVICE_DIVISION] = { "division", NC_ ("issue", "division") },
  [PFO_ADVICE_MODULO] = { "division", NC_ ("issue", "integer division") },
  [PFO_ADVICE_CALL] = { "call", NC_ ("issue", "call") },
  [PFO_ADVICE_STRIDE] = { "stride", NC_ ("issue", "strided access") },
  [PFO_ADVICE_INDIRECT] = { "indirect", NC_ ("issue", "indirect access") },
  [PFO_ADVICE_CHASE] = { "indirect", NC_ ("issue", "pointer chasing") },
  [PFO_ADVICE_RECURRENCE] = { "dependency", NC_ ("issue", "dependency") },
  [PFO_ADVICE_REDUCTION] = { "dependency", NC_ ("issue", "ordered sum") },
  [PFO_ADVICE_ACCUMULATOR] = { "dependency", NC_ ("issue", "one accumulator") },
  [PFO_ADVICE_ALIASED] = { "dependency", NC_ ("issue", "sum in memory") },
  [PFO_ADVICE_SPILL] = { "spill", NC_ ("issue", "spills") },
  [PFO_ADVICE_PRECISION] = { "conversion", NC_ ("issue", "mixed precision") },
  [PFO_ADVICE_CONVERSION] = { "conversion", NC_ ("issue", "conversions") },
  [PFO_ADVICE_BRANCHES] = { "branches", NC_ ("issue", "many branches") },
  [PFO_ADVICE_REMAINDER] = { "remainder", NC_ ("issue", "hot remainder") },
  [PFO_ADVICE_UNFUSED] = { "unfused", NC_ ("issue", "no FMA") },
  [PFO_ADVICE_INTEGER] = { "integer", NC_ ("issue", "integer overhead") },
  [PFO_ADVICE_OUTER] = { "outer", NC_ ("issue", "not innermost") },
  [PFO_ADVICE_UNALIGNED] = { "unaligned", NC_ ("issue", "unaligned") },
  [PFO_ADVICE_SHUFFLE] = { "shuffle", NC_ ("issue", "shuffles") },
  [PFO_ADVICE_OTHER] = { "other", NC_ ("issue", "other") },
};

const char *
pfo_issue_get_code (PfoAdviceKind kind)
{
  return kinds[kind].code;
}

const char *
pfo_issue_get_label (PfoAdviceKind kind)
{
  return g_dpgettext2 (NULL, "issue", kinds[kind].label);
}

#define WHOLE(number) (pfo_format (round (number), PFO_UNIT_COUNT).text)
#define PERCENT(share) (pfo_format_brief ((share), PFO_UNIT_PERCENT).text)

static char *
describe_call (const PfoIssue *issue)
{
  const PfoAdvice *call = &issue->whole;
  g_autofree char *callee = call->subject != NULL ? pfo_name_dup_short (call->subject) : NULL;
  g_autofree char *what = NULL;

  if (callee == NULL)
    what = g_strdup_printf (ngettext ("It makes %u call.", "It makes %u calls.", call->count), call->count);
  else if (issue->n_subjects == 1)
    what = g_strdup_printf (_ ("It calls %s."), callee);
  else
    what = g_strdup_printf (
        ngettext ("It calls %s and %u other function.", "It calls %s and %u other functions.", issue->n_subjects - 1),
        callee, issue->n_subjects - 1);
  if (!(call->figure >= 0.5))
    return g_steal_pointer (&what);
  /* Translators: the sentence "It calls exp.", then a percentage. */
  return g_strdup_printf (_ ("%s What it calls takes another %s of the run."), what, PERCENT (call->figure));
}

static char *
describe_chain (const PfoAdvice *chain)
{
  switch (chain->kind)
    {
    case PFO_ADVICE_REDUCTION:
      return g_strdup (_ ("It keeps a running sum or extreme in order, so each step waits for the one before."));
    case PFO_ADVICE_ACCUMULATOR:
      return g_strdup (_ ("Its vector sum has a single accumulator, so each step waits for the one before."));
    case PFO_ADVICE_ALIASED:
      return g_strdup (_ ("It stores its running sum to memory and loads it back in each iteration."));
    default:
      return g_strdup_printf (_ ("Each iteration waits about %s cycles for a result of the one before."),
                              WHOLE (chain->figure));
    }
}

static char *
describe (const PfoIssue *issue)
{
  const PfoAdvice *row = &issue->whole;

  switch (row->kind)
    {
    case PFO_ADVICE_SCALAR:
      return g_strdup (isnan (row->figure)
                           ? _ ("Most of its instructions work on one element at a time, without vectors.")
                           : _ ("It works on one element at a time, without vectors."));
    case PFO_ADVICE_NARROW:
      return isnan (row->figure) ? g_strdup (_ ("It uses only part of the processor’s vector width."))
                                 : g_strdup_printf (_ ("Its vectors are only %s bits wide."), WHOLE (row->figure));
    case PFO_ADVICE_DIVISION:
      return g_strdup_printf (
          ngettext ("It has %u division or square root.", "It has %u divisions or square roots.", row->count),
          row->count);
    case PFO_ADVICE_MODULO:
      return g_strdup_printf (ngettext ("It has %u integer division or remainder.",
                                        "It has %u integer divisions or remainders.", row->count),
                              row->count);
    case PFO_ADVICE_CALL:
      return describe_call (issue);
    case PFO_ADVICE_STRIDE:
      return isnan (row->figure)
                 ? g_strdup (_ ("It steps through memory by a distance that is probably more than one element."))
                 : g_strdup_printf (_ ("It steps through memory %s bytes at a time, and uses at most half of them."),
                                    WHOLE (row->figure));
    case PFO_ADVICE_INDIRECT:
      return g_strdup (_ ("It reaches memory through indexes or pointers that it has just loaded."));
    case PFO_ADVICE_CHASE:
      return g_strdup (_ ("Each load needs the address that the one before fetched, as in a list or a tree."));
    case PFO_ADVICE_RECURRENCE:
    case PFO_ADVICE_REDUCTION:
    case PFO_ADVICE_ACCUMULATOR:
    case PFO_ADVICE_ALIASED:
      return describe_chain (row);
    case PFO_ADVICE_SPILL:
      /* Translators: two counts, each of at least four. */
      return g_strdup_printf (_ ("%s of its %s instructions use the stack, for spilled registers or local arrays."),
                              WHOLE (row->count), WHOLE (row->figure));
    case PFO_ADVICE_PRECISION:
      return g_strdup_printf (ngettext ("It converts between float and double in %u place.",
                                        "It converts between float and double in %u places.", row->count),
                              row->count);
    case PFO_ADVICE_CONVERSION:
      return g_strdup_printf (ngettext ("It converts between types of numbers in %u place.",
                                        "It converts between types of numbers in %u places.", row->count),
                              row->count);
    case PFO_ADVICE_BRANCHES:
      return !isnan (row->figure) ? g_strdup_printf (_ ("There are %s paths through it."), WHOLE (row->figure))
                                  : g_strdup_printf (ngettext ("It has %u branch that goes either way.",
                                                               "It has %u branches that go either way.", row->count),
                                                     row->count);
    case PFO_ADVICE_REMAINDER:
      return isnan (row->figure)
                 ? g_strdup (_ ("It is the remainder of a vectorised loop."))
                 : g_strdup_printf (_ ("The compiler also made a wider version of this loop, but %s of their time is "
                                       "spent in this one."),
                                    PERCENT (row->figure));
    default:
      return g_strdup (pfo_issue_get_label (row->kind));
    }
}

char *
pfo_issue_dup_text (const PfoIssue *issue)
{
  return issue->whole.text != NULL ? g_strdup (issue->whole.text) : describe (issue);
}

/* Which functions of a scope's runs are one row. Every function of every run, listed or not, is in exactly one group.
 */
#pragma once

#include "analysis/match/pfo-module-matching.h"
#include "model/pfo-row-key.h"
#include "symbols/pfo-symbol-key.h"

typedef struct
{
  guint32 repeat; /* an index into the scope's repeats */
  PfoId function;
} PfoMember;

typedef struct
{
  const char *name;     /* for people */
  guint32 first_member; /* members lie together, in order of repeat */
  guint32 n_members : 30;
  guint32 is_settled : 1; /* the user joined or split it */
  guint32 is_merged : 1;  /* it has several spellings */
} PfoGroup;

typedef enum
{
  PFO_DOUBT_RENAMED_TO, /* only the baseline has the group, and the run probably calls it `other` */
  PFO_DOUBT_RENAMED_FROM,
  PFO_DOUBT_REPLACED, /* one side lacks the group, and has several of like cost that the other lacks, such as `other` */
  PFO_DOUBT_INLINED_INTO, /* one side lacks the group, and probably has it inlined in `other` */
  PFO_DOUBT_HOLDS,        /* the group is that host, and `other` its heaviest guest */

  /* These leave a change that is within noise its verdict. */
  PFO_DOUBT_MOVED, /* the group is new, gone or inlined on one side, and its caller `other` makes up for its change */
  PFO_DOUBT_MAKES_UP, /* the group is that caller */
  PFO_DOUBT_REROUTED, /* its total changed, but the work in it, chiefly in `other`, is only on other stacks */
} PfoDoubtKind;

/* A change between the baseline and `run` that is probably none. */
typedef struct
{
  PfoDoubtKind kind;
  guint run;
  guint32 group, other;
} PfoDoubt;

typedef struct PfoMatching PfoMatching;
struct PfoMatching
{
  PfoScope *scope; /* to read figures from: it may show more functions apart than the scope that was matched */
  PfoMatchMode mode;
  gboolean folds_addresses;
  PfoModuleMatching *modules;
  PfoGroup *groups;
  guint n_groups;
  gboolean lacks_sources; /* known to have no function with a file or compile options */
  PfoMember *members;
  guint32 **group_of;      /* [repeat][function] */
  PfoMatchReason *reasons; /* by group: those that its members' names do not show */
  const char **qualifiers; /* by group: what tells it from one with the same symbol and module; mostly NULL */
  GStringChunk *strings;
  GStringChunk *names;   /* demangled */
  GArray *doubts;        /* PfoDoubt, of self costs */
  PfoMatching *original; /* the matching of an equal scope, whose arrays these are; or NULL */
  gatomicrefcount references;
};

PfoMatching *pfo_matching_ref (const PfoMatching *matching);
void pfo_matching_unref (PfoMatching *matching);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoMatching, pfo_matching_unref)

static inline const PfoMember *
pfo_matching_member (const PfoMatching *matching, guint32 group, guint index)
{
  return &matching->members[matching->groups[group].first_member + index];
}

static inline const PfoFunction *
pfo_member_function (const PfoMatching *matching, const PfoMember *member)
{
  return pfo_run_function (matching->scope->repeats[member->repeat].data, member->function);
}

static inline const char *
pfo_member_module (const PfoMatching *matching, const PfoMember *member)
{
  return pfo_run_get_module_name (matching->scope->repeats[member->repeat].data, member->function);
}

typedef struct
{
  const char *module, *file, *compile_options;
  guint32 line, last_line;
} PfoPlace;

/* Each member from the first run that has it; only from one run's repeats, unless `run` is PFO_NONE. */
PfoPlace pfo_matching_get_place (const PfoMatching *matching, guint32 group, guint run);

/* One member (const PfoMember *) for each distinct symbol and module. */
GPtrArray *pfo_matching_list_spellings (const PfoMatching *matching, guint32 group);

/* Whether the group stands for the raw addresses of a module. */
gboolean pfo_matching_is_folded (const PfoMatching *matching, guint32 group);

/* Why the group's spellings are one row; PFO_MATCH_NONE where there is one spelling. */
PfoMatchReason pfo_matching_get_reasons (const PfoMatching *matching, guint32 group);

/* The key of the member that sorts first, with the matching's strings; and its text. */
PfoRowKey pfo_matching_get_key (const PfoMatching *matching, guint32 group);
char *pfo_matching_dup_key (const PfoMatching *matching, guint32 group);

/* The group that holds the key's symbol, also where the key comes from another matching or names something within the
 * function. Each returns PFO_NONE where there is none. */
guint32 pfo_matching_find_key (const PfoMatching *matching, const char *text);
guint32 pfo_matching_find_name (const PfoMatching *matching, const char *name_or_symbol);

/* Whether the group is a raw address in a build that one of the two runs does not have. */
gboolean pfo_matching_is_unmatchable (const PfoMatching *matching, guint32 group, guint a, guint b);

/* NULL where the change of the group in that run is not in doubt, or `doubts` is NULL. */
const PfoDoubt *pfo_doubts_lookup (const GArray *doubts, guint32 group, guint run);

typedef enum
{
  PFO_CODE_UNKNOWN,
  PFO_CODE_SAME, /* the same instructions, which can still be slower for their data or alignment */
  PFO_CODE_DIFFERENT,
} PfoCodeChange;

PfoCodeChange pfo_matching_compare_code (const PfoMatching *matching, guint32 group, guint a, guint b);

/* The member of a run that tells most: a symbol before an inlined frame, the body before its cold part. NULL where the
 * run has none. */
const PfoMember *pfo_matching_get_main_member (const PfoMatching *matching, guint32 group, guint run);

/* The inner of the two functions that Clang makes of an OpenMP region. It belongs to the outer one. */
static inline gboolean
pfo_function_is_region_body (const PfoFunction *function)
{
  return (function->flags & PFO_FUNCTION_INLINED) && strstr (function->symbol, "omp_outlined") != NULL;
}

#pragma once

#include "analysis/filter/pfo-filter.h"
#include "analysis/pfo-options.h"

typedef enum
{
  PFO_PART_AUTO,
  PFO_PART_TABLE,
  PFO_PART_CHART,
} PfoViewPart;

/* Everything that picks one view of a study. Zero is the default of every member; strings and variants are owned.
 * To add an option, add a member here and a line to the table in pfo-request.c. */
typedef struct
{
  char *view;  /* a name that pfo_view_build() knows, such as "functions" */
  char *event; /* NULL: each run's first event that has samples */
  char **runs; /* names of the runs to show; NULL: all that are not hidden */
  PfoMatchMode match;
  PfoInline inlining; /* PFO_INLINE_DEFAULT: as the filter says, else the view's choice */
  GVariant *filter;   /* a PfoFilter in its serialised form */

  /* These need no new table: see pfo_view_arrange(). */
  char *search;
  char *sort; /* a column's key; NULL: the view's own order */
  gboolean ascending;
  char *selection; /* a row's key; also the subject of the details, callers, lines and disassembly views */
  char *zoom;      /* the key of the frame that a flame graph is zoomed to */

  /* functions */
  gboolean nested;         /* rows unfold to their loops and merged members */
  gboolean fold_addresses; /* one row for the raw addresses of each module */
  char *metric;            /* id of the figure to show by run; NULL: "share" */
  char *within;            /* the key of a module or category row: list only its functions */

  /* modules, compare */
  char **without;     /* keys of the parts that are left out */
  gboolean automatic; /* the view chooses the breakdown and the unit that tell most, where none is set */
  PfoGrouping by;
  char *baseline; /* a run's name; NULL: the study's baseline */
  char *run;      /* the run that headline and chart are about; NULL: the view chooses */
  PfoBasis basis;
  char *fail_on; /* the gate's threshold in percent, as it was typed */
  PfoCostKind cost;

  /* history */
  gboolean by_commit;

  /* scaling */
  PfoScalingTime time;
  gboolean weak;

  /* calls, lines */
  gboolean bottom_up;
  gboolean inverted;     /* the flame graph hangs from the top */
  gboolean differential; /* colour by the change against the baseline */
  char *function;        /* a function's name, where there is no selection */

  /* source */
  char *against; /* the run on the left; NULL: the baseline */
  gboolean machine_code;

  /* slides */
  gboolean in_story; /* the view's headline and first chart make a slide of the deck's story */
  guint part;        /* a PfoViewPart; PFO_PART_CHART + n is chart n */

  gboolean charts_only; /* a view may leave a costly table empty; not stored with the others */
} PfoRequest;

PfoRequest *pfo_request_new (const char *view);
PfoRequest *pfo_request_copy (const PfoRequest *request);
void pfo_request_free (PfoRequest *request);

/* Replaces one of a request's strings with a copy of `value`. */
void pfo_request_set (char **member, const char *value);

/* A member by its name, as a string, strings, a boolean or, for a choice, a uint32. NULL stands for zero. Setting sinks
 * a floating value, and ignores one of the wrong type or range. */
GVariant *pfo_request_dup_member (const PfoRequest *request, const char *member);
void pfo_request_set_member (PfoRequest *request, const char *member, GVariant *value);

/* Lists the members, each with its GVariant type. NULL past the last. */
const char *pfo_request_get_member_name (guint index, const char **type);

/* A floating a{sv} of the members that are not zero. */
GVariant *pfo_request_to_variant (const PfoRequest *request);

/* Unknown keys and values of the wrong type or range are ignored. */
PfoRequest *pfo_request_new_from_variant (GVariant *variant);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoRequest, pfo_request_free)

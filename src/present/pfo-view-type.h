/* All that the rest of Perfolio knows of a view: how it is built, its options, its command, its page and its part in
 * the deck. Each file of views/ defines one, and views/pfo-views.h lists them. Texts are marked with N_(). */
#pragma once

#include "analysis/pfo-scope.h"
#include "present/deck/pfo-deck-role.h"
#include "present/pfo-request.h"

typedef struct PfoViewType PfoViewType;
typedef struct PfoViewBuilder PfoViewBuilder;

typedef enum
{
  PFO_OPTION_FLAG,
  PFO_OPTION_CHOICE,
  PFO_OPTION_TEXT,
  PFO_OPTION_TEXTS,  /* text that may be given several times */
  PFO_OPTION_RUN,    /* text: the name of a run */
  PFO_OPTION_MODULE, /* text: the key of a module */
  PFO_OPTION_METRIC, /* text: the id of a column of figures */
  PFO_OPTION_LIMIT,  /* text: a gate's threshold in percent */
} PfoOptionKind;

typedef struct
{
  guint value;
  const char *word;  /* on the command line; NULL where it is only the default */
  const char *label; /* in the window; NULL leaves it out there */
} PfoOptionChoice;

typedef struct
{
  const char *member; /* of PfoRequest. The command line spells "bottom_up" as --bottom-up */
  PfoOptionKind kind;
  const char *help;               /* NULL: the command line does not have it */
  const char *label;              /* NULL: the page has no control for it */
  const PfoOptionChoice *choices; /* ends with one that has neither word nor label */
  const char *argument;           /* what --help calls a text's value; NULL: NAME */
} PfoViewOption;

#define PFO_CHOICES(...) ((const PfoOptionChoice[]){ __VA_ARGS__, { 0 } })
#define PFO_OPTIONS(...) ((const PfoViewOption[]){ __VA_ARGS__, { 0 } })

static inline gboolean
pfo_option_choice_is_end (const PfoOptionChoice *choice)
{
  return choice->word == NULL && choice->label == NULL;
}

typedef enum
{
  PFO_VIEW_BY_WORKERS = 1 << 0,       /* its runs stand in the order of their worker counts */
  PFO_VIEW_EXACT_IN_COMMAND = 1 << 1, /* its command matches exactly, unless told otherwise */
  PFO_VIEW_OF_SELECTION = 1 << 2,     /* it is about the request's selection or function */
  PFO_VIEW_SENTENCES = 1 << 3,        /* its rows are sentences with links, not a table of figures */
  PFO_VIEW_CHANGES = 1 << 4,          /* its rows are changes, and a gate can judge them */
} PfoViewFlags;

struct PfoViewType
{
  const char *name; /* of its command, and in saved slides */
  const char *title;
  const char *summary; /* of its command, for --help; NULL: it has none */
  PfoViewFlags flags;
  const PfoViewOption *options; /* beyond those that every view obeys; may be NULL */

  /* Fills the builder's view. */
  gboolean (*build) (PfoViewBuilder *builder, GError **error);
  /* What it needs of a recording. `needs_all`, which may be NULL, raises that to PFO_SCOPE_FULL. */
  PfoScopeDetail detail;
  gboolean (*needs_all) (const PfoRequest *request);
  PfoInline inlined; /* where the request does not say */

  /* A view with a `title` here has a page. One with a `host` is a tab of the host's page. */
  struct
  {
    const char *title, *icon;
    const PfoViewType *host;
    const char *tab; /* NULL: the view's title */
    gboolean shows_charts;
  } page;

  PfoDeckRole deck;
};

/* In the order of the pages and of --help; ends with NULL. */
extern const PfoViewType *const pfo_view_types[];

/* Each returns NULL where there is none. */
const PfoViewType *pfo_view_type_find (const char *name);

/* Makes `request` one for that view, with the same runs, filters and options. */
void pfo_request_set_view (PfoRequest *request, const PfoViewType *type);

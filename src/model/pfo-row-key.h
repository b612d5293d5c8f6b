/* What a row is about, whichever view shows it. Requests, notes and charts hold a key as text, and only this file knows
 * that text's form. Studies store it, so the form cannot change. */
#pragma once

#include <glib.h>

/* The name in the key of a PFO_ROW_UNLISTED row that stands for pruned calls. */
#define PFO_ROW_PRUNED "pruned"

typedef enum
{
  PFO_ROW_FUNCTION,
  PFO_ROW_MEMBER, /* one spelling of a merged function */
  PFO_ROW_LOOP,
  PFO_ROW_MODULE,
  PFO_ROW_CATEGORY,
  PFO_ROW_NAMESPACE,
  PFO_ROW_FOLDER,
  PFO_ROW_FILE,
  PFO_ROW_THREAD,
  PFO_ROW_PROCESS,
  PFO_ROW_FRAME,
  PFO_ROW_LINE,
  PFO_ROW_INSTRUCTION,
  PFO_ROW_STEP,
  PFO_ROW_FINDING,
  PFO_ROW_FACT,
  PFO_ROW_UNLISTED, /* the remainder; sorts last among its siblings */
  PFO_ROW_NONE,     /* what text that is no key parses to */
} PfoRowKind;

/* As JSON and keys spell it. */
const char *pfo_row_kind_to_string (PfoRowKind kind);

/* A member, loop, line or instruction lies in a function, and has all the fields of that function's key too. */
typedef struct
{
  PfoRowKind kind;
  const char *name;      /* a function's symbol; else the module, category, path or thread. Never NULL once parsed */
  const char *module;    /* of a function, or NULL */
  const char *qualifier; /* tells a function from one with the same symbol and module, or NULL */
  gint64 id;             /* of a thread, or the rank of a process */

  struct
  {
    const char *name;   /* a member's symbol, a loop's name, or the last name of a line's file */
    const char *module; /* of a member, or NULL */
    guint64 place;      /* the line of a line or loop, or an instruction's address */
    guint version;      /* of a line: 0, or 1 + the first run of a text in which that number is another line */
  } part;

  char *storage; /* private */
} PfoRowKey;

char *pfo_row_key_to_string (const PfoRowKey *key);
#define pfo_row_key_dup(...) pfo_row_key_to_string (&(PfoRowKey){ __VA_ARGS__ })

/* `text` may be NULL. Clear the result. */
PfoRowKey pfo_row_key_parse (const char *text);
void pfo_row_key_clear (PfoRowKey *key);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PfoRowKey, pfo_row_key_clear)

PfoRowKind pfo_row_key_get_kind (const char *text);

/* Whether the row is a function or lies in one. */
gboolean pfo_row_key_has_function (const PfoRowKey *key);

/* Whether the key's function is that symbol. Sets `qualifier`, since a symbol that holds a tab parses as two fields. */
gboolean pfo_row_key_names_symbol (const PfoRowKey *key, const char *symbol, const char **qualifier);

/* The text as this release writes it. The first release named a loop in the user's language. */
char *pfo_row_key_dup_current (const char *text);

/* The text with each of its fields replaced. It also takes the name of an alias group, which begins with a key. */
typedef char *(*PfoKeyFieldFunc) (const char *field, PfoRowKind kind, gpointer data);
char *pfo_row_key_map_fields (const char *text, PfoKeyFieldFunc replace, gpointer data);

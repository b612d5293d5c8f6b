/* Walks a JSON document in place. Profiles run to hundreds of megabytes of numbers, for which json-glib's tree needs
 * twenty times the memory and cannot be cancelled. After the first fault every call fails or gives nothing, so a
 * reader checks once, with pfo_json_finish(). */
#pragma once

#include "model/pfo-error.h"

typedef struct
{
  const char *start, *at, *end;
  GString *text; /* the last key or string */
  const PfoJob *job;
  const char *checked; /* where progress was last reported */
  GError *error;
} PfoJson;

void pfo_json_init (PfoJson *json, GBytes *bytes, const PfoJob *job);
void pfo_json_clear (PfoJson *json);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PfoJson, pfo_json_clear)

/* The first character of the next value; 0 at the end or after a fault. */
char pfo_json_peek (PfoJson *json);

/* Enters an object ('{') or an array ('['). Any other value is passed over, and gives FALSE. */
gboolean pfo_json_enter (PfoJson *json, char bracket);

/* Each returns FALSE, having left the object or array, at its end. Otherwise the caller must take one value. */
gboolean pfo_json_next_member (PfoJson *json);
gboolean pfo_json_next_element (PfoJson *json);

/* Of the member just entered, until its value is taken. */
#define pfo_json_key_is(json, key) (strcmp ((json)->text->str, (key)) == 0)

/* A value of another type is passed over, and gives NAN or NULL. A string lasts until the next call. */
double pfo_json_number (PfoJson *json);
const char *pfo_json_string (PfoJson *json);
void pfo_json_skip (PfoJson *json);

/* Appends the elements of an array to an array of doubles. */
void pfo_json_numbers (PfoJson *json, GArray *numbers);

gboolean pfo_json_finish (PfoJson *json, GError **error);

/* [metadata, passes, records]. GCC tries each vector width in turn and reports the failure of the last, which is
 * mostly that so narrow a vector has no type. The telling reason is then among the children of the loop's record. */
#include "import/remarks/pfo-remarks-private.h"
#include "import/stacks/pfo-json-cursor.h"

#include <string.h>

typedef struct
{
  PfoJson json;
  GArray *remarks;
  guint first_open;
} Reader;

static void
take_string (PfoJson *json, char **to)
{
  g_free (*to);
  *to = g_strdup (pfo_json_string (json));
}

/* Of `location` and `impl_location`. */
static void
read_location (PfoJson *json, PfoRemark *place)
{
  for (gboolean entered = pfo_json_enter (json, '{'); entered && pfo_json_next_member (json);)
    if (pfo_json_key_is (json, "file"))
      take_string (json, &place->file);
    else if (pfo_json_key_is (json, "function"))
      take_string (json, &place->name);
    else if (pfo_json_key_is (json, "line"))
      {
        double line = pfo_json_number (json);

        place->line = line > 0 && line < G_MAXINT ? (guint) line : 0;
      }
    else
      pfo_json_skip (json);
}

/* The words before the first of GCC's own statements, which a reader of the source would not know. */
static void
read_message (PfoJson *json, char **text)
{
  for (gboolean entered = pfo_json_enter (json, '['); entered && pfo_json_next_element (json);)
    if (*text == NULL)
      take_string (json, text);
    else
      pfo_json_skip (json);
}

static gboolean
says_nothing (const char *text)
{
  static const char *const vague[] = { "no vectype", "bad data references", "bad loop form", "bad operation",
                                       "can't determine vectorization factor" };

  for (gsize i = 0; i < G_N_ELEMENTS (vague); i++)
    if (strstr (text, vague[i]) != NULL)
      return TRUE;
  return FALSE;
}

static void
take_failure (Reader *reader, PfoRemark *record, gboolean is_final)
{
  const char *text = g_strstrip (record->text);
  PfoRemark reason = { .line = record->line };

  if (g_str_has_prefix (text, "couldn't vectorize loop"))
    {
      pfo_remarks_close_loop (reader->remarks, &reader->first_open, record);
      return;
    }
  if (says_nothing (text) || (!is_final && reader->remarks->len > reader->first_open))
    return;
  if (g_str_has_prefix (text, "not vectorized"))
    text += strlen ("not vectorized") + strspn (text + strlen ("not vectorized"), ":, ");
  reason.text = g_strndup (text, strcspn (text, ".:\n"));
  reason.file = g_strdup (record->file);
  g_array_set_size (reader->remarks, reader->first_open);
  g_array_append_val (reader->remarks, reason);
}

/* It goes one level deep; what lies deeper is the vectoriser's own trace. */
static void
read_records (Reader *reader, gboolean is_top)
{
  PfoJson *json = &reader->json;

  for (gboolean entered = pfo_json_enter (json, '['); entered && pfo_json_next_element (json);)
    {
      PfoRemark record = { 0 }, origin = { 0 };

      for (gboolean is_object = pfo_json_enter (json, '{'); is_object && pfo_json_next_member (json);)
        if (pfo_json_key_is (json, "kind"))
          take_string (json, &record.name);
        else if (pfo_json_key_is (json, "function"))
          take_string (json, &record.function);
        else if (pfo_json_key_is (json, "message"))
          read_message (json, &record.text);
        else if (pfo_json_key_is (json, "location"))
          read_location (json, &record);
        else if (pfo_json_key_is (json, "impl_location"))
          read_location (json, &origin);
        else if (is_top && pfo_json_key_is (json, "children"))
          read_records (reader, FALSE);
        else
          pfo_json_skip (json);

      /* Straight-line code has a vectoriser of its own, whose failures are about no loop. */
      if (origin.file != NULL && strstr (origin.file, "tree-vect") != NULL)
        {
          if (g_strcmp0 (record.name, "success") == 0 || (is_top && strstr (origin.file, "vect-slp") != NULL))
            g_array_set_size (reader->remarks, reader->first_open);
          else if (g_strcmp0 (record.name, "failure") == 0 && record.text != NULL
                   && strstr (origin.file, "vect-slp") == NULL)
            take_failure (reader, &record, is_top);
        }
      pfo_remark_clear (&record);
      pfo_remark_clear (&origin);
    }
}

gboolean
pfo_remarks_read_gcc (GBytes *bytes, GArray *remarks)
{
  Reader reader = { .remarks = remarks };
  guint n_parts = 0;
  gboolean is_whole;

  pfo_json_init (&reader.json, bytes, NULL);
  for (gboolean entered = pfo_json_enter (&reader.json, '['); entered && pfo_json_next_element (&reader.json);)
    if (n_parts++ == 2)
      read_records (&reader, TRUE);
    else
      pfo_json_skip (&reader.json);
  is_whole = pfo_json_finish (&reader.json, NULL) && n_parts >= 3;
  pfo_json_clear (&reader.json);
  return is_whole;
}

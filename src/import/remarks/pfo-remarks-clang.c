/* A YAML document for each remark: a tag, then Pass, Name, DebugLoc, Function and the pieces of a sentence in Args. */
#include "import/remarks/pfo-remarks-private.h"

#include <string.h>
#include <yaml.h>

#define MAX_DEPTH 8

typedef struct
{
  GArray *remarks;
  guint first_open;
  PfoRemark remark;
  GString *sentence;
  char *key; /* whose value comes next, or NULL */
  guint depth;
  gboolean is_analysis, is_missed, is_vectoriser, in_arguments;
} Reader;

static void
take_value (Reader *reader, const char *key, const char *value)
{
  PfoRemark *remark = &reader->remark;

  /* An argument may have a DebugLoc of its own. */
  if (reader->in_arguments)
    g_string_append (reader->sentence, reader->depth == 2 ? value : "");
  else if (g_str_equal (key, "Pass"))
    reader->is_vectoriser = g_str_equal (value, "loop-vectorize");
  else if (g_str_equal (key, "Line"))
    remark->line = (guint) g_ascii_strtoull (value, NULL, 10);
  else if (g_str_equal (key, "Name") && remark->name == NULL)
    remark->name = g_strdup (value);
  else if (g_str_equal (key, "File") && remark->file == NULL)
    remark->file = g_strdup (value);
  else if (g_str_equal (key, "Function") && remark->function == NULL)
    remark->function = g_strdup (value);
}

static void
end_document (Reader *reader)
{
  static const char prefix[] = "loop not vectorized: ";
  PfoRemark *remark = &reader->remark;
  const char *sentence = reader->sentence->str;
  gboolean is_cost = g_strcmp0 (remark->name, "VectorizationNotBeneficial") == 0;

  if (reader->is_vectoriser && (is_cost || (reader->is_analysis && g_str_has_prefix (sentence, prefix))))
    {
      PfoRemark reason = { .name = g_strdup (remark->name),
                           .text = g_strdup (sentence + (is_cost ? 0 : strlen (prefix))),
                           .file = g_strdup (remark->file),
                           .line = remark->line };

      g_array_append_val (reader->remarks, reason);
    }
  if (reader->is_vectoriser && reader->is_missed)
    pfo_remarks_close_loop (reader->remarks, &reader->first_open, remark);
  else if (reader->is_vectoriser && !reader->is_analysis)
    g_array_set_size (reader->remarks, reader->first_open);
  pfo_remark_clear (remark);
  g_string_truncate (reader->sentence, 0);
  reader->is_vectoriser = FALSE;
}

static void
take_event (Reader *reader, const yaml_event_t *event)
{
  const char *tag = event->type == YAML_MAPPING_START_EVENT ? (const char *) event->data.mapping_start.tag : NULL;
  g_autofree char *key = g_steal_pointer (&reader->key);

  if (event->type == YAML_SCALAR_EVENT && key == NULL)
    reader->key = g_strdup ((const char *) event->data.scalar.value);
  else if (event->type == YAML_SCALAR_EVENT)
    take_value (reader, key, (const char *) event->data.scalar.value);
  else if (event->type == YAML_SEQUENCE_START_EVENT || event->type == YAML_SEQUENCE_END_EVENT)
    reader->in_arguments = event->type == YAML_SEQUENCE_START_EVENT;
  else if (event->type == YAML_MAPPING_END_EVENT)
    reader->depth--;
  else if (event->type == YAML_DOCUMENT_END_EVENT)
    end_document (reader);
  else if (event->type == YAML_MAPPING_START_EVENT && reader->depth++ == 0)
    {
      reader->is_analysis = tag != NULL && g_str_has_prefix (tag, "!Analysis");
      reader->is_missed = g_strcmp0 (tag, "!Missed") == 0;
    }
}

gboolean
pfo_remarks_read_clang (GBytes *yaml, GArray *remarks)
{
  g_autoptr (GString) sentence = g_string_new (NULL);
  Reader reader = { remarks, .sentence = sentence };
  gsize length;
  const guchar *text = g_bytes_get_data (yaml, &length);
  gboolean is_done = length == 0;
  yaml_parser_t parser;
  yaml_event_t event;

  if (is_done || !yaml_parser_initialize (&parser))
    return is_done;
  yaml_parser_set_input_string (&parser, text, length);
  while (!is_done && reader.depth <= MAX_DEPTH && yaml_parser_parse (&parser, &event))
    {
      is_done = event.type == YAML_STREAM_END_EVENT;
      take_event (&reader, &event);
      yaml_event_delete (&event);
    }
  yaml_parser_delete (&parser);
  pfo_remark_clear (&reader.remark);
  g_free (reader.key);
  return is_done;
}

/* Fields are joined by tabs, and a newline leads from a function to what lies in it:
 *
 *   function MODULE SYMBOL [QUALIFIER]      then: member SYMBOL MODULE | loop NAME LINE | FILE:LINE [RUN] | ADDRESS
 *   thread TID NAME, process RANK NAME
 *   unlisted, pruned
 *   KIND NAME */
#include "model/pfo-row-key.h"

#include <string.h>

#define DIGITS "0123456789"

static const char *const kind_names[] = {
  [PFO_ROW_FUNCTION] = "function",
  [PFO_ROW_MEMBER] = "member",
  [PFO_ROW_LOOP] = "loop",
  [PFO_ROW_MODULE] = "module",
  [PFO_ROW_CATEGORY] = "category",
  [PFO_ROW_NAMESPACE] = "namespace",
  [PFO_ROW_FOLDER] = "folder",
  [PFO_ROW_FILE] = "file",
  [PFO_ROW_THREAD] = "thread",
  [PFO_ROW_PROCESS] = "process",
  [PFO_ROW_FRAME] = "frame",
  [PFO_ROW_LINE] = "line",
  [PFO_ROW_INSTRUCTION] = "instruction",
  [PFO_ROW_STEP] = "step",
  [PFO_ROW_FINDING] = "finding",
  [PFO_ROW_FACT] = "fact",
  [PFO_ROW_UNLISTED] = "unlisted",
  [PFO_ROW_NONE] = "",
};

const char *
pfo_row_kind_to_string (PfoRowKind kind)
{
  return kind_names[kind];
}

gboolean
pfo_row_key_has_function (const PfoRowKey *key)
{
  return key->kind == PFO_ROW_FUNCTION || key->kind == PFO_ROW_MEMBER || key->kind == PFO_ROW_LOOP
         || key->kind == PFO_ROW_LINE || key->kind == PFO_ROW_INSTRUCTION;
}

static const char *
or_empty (const char *text)
{
  return text != NULL ? text : "";
}

/* "Schleife 2" is "Loop 2", so that a key is the same in every language. */
static void
append_loop (GString *text, const char *name, guint64 line)
{
  const char *number = strchr (name, ' ');

  if (number != NULL && number[1] != '\0' && number[1 + strspn (number + 1, DIGITS)] == '\0')
    g_string_append_printf (text, "\nloop\tLoop%s", number);
  else
    g_string_append_printf (text, "\nloop\t%s", *name != '\0' ? name : "Loop");
  g_string_append_printf (text, "\t%" G_GUINT64_FORMAT, line);
}

static char *
dup_function_key (const PfoRowKey *key)
{
  GString *text = g_string_new ("function\t");

  g_string_append (g_string_append_c (g_string_append (text, or_empty (key->module)), '\t'), key->name);
  if (key->qualifier != NULL)
    g_string_append (g_string_append_c (text, '\t'), key->qualifier);

  if (key->kind == PFO_ROW_MEMBER)
    g_string_append_printf (text, "\nmember\t%s\t%s", key->part.name, or_empty (key->part.module));
  else if (key->kind == PFO_ROW_LOOP)
    append_loop (text, or_empty (key->part.name), key->part.place);
  else if (key->kind == PFO_ROW_LINE)
    g_string_append_printf (text, "\n%s:%" G_GUINT64_FORMAT, or_empty (key->part.name), key->part.place);
  else if (key->kind == PFO_ROW_INSTRUCTION)
    g_string_append_printf (text, "\n%" G_GINT64_MODIFIER "x", key->part.place);
  if (key->part.version > 0)
    g_string_append_printf (text, "\t%u", key->part.version - 1);
  return g_string_free (text, FALSE);
}

char *
pfo_row_key_to_string (const PfoRowKey *key)
{
  if (pfo_row_key_has_function (key))
    return dup_function_key (key);
  if (key->kind == PFO_ROW_THREAD || key->kind == PFO_ROW_PROCESS)
    return g_strdup_printf ("%s\t%" G_GINT64_FORMAT "\t%s", kind_names[key->kind], key->id, or_empty (key->name));
  if (key->kind == PFO_ROW_UNLISTED)
    return g_strdup (g_strcmp0 (key->name, PFO_ROW_PRUNED) == 0 ? PFO_ROW_PRUNED : kind_names[key->kind]);
  return g_strconcat (kind_names[key->kind], "\t", or_empty (key->name), NULL);
}

/* Ends the text at `separator`, and returns what followed; NULL where there is no separator. */
static char *
cut (char *separator)
{
  if (separator == NULL)
    return NULL;
  *separator = '\0';
  return separator + 1;
}

static void
parse_part (PfoRowKey *key, char *part)
{
  char *last = cut (strrchr (part, '\t')), *name = cut (strchr (part, '\t')), *line;

  if (name != NULL && g_str_equal (part, kind_names[PFO_ROW_MEMBER]))
    {
      key->kind = PFO_ROW_MEMBER;
      key->part.name = name;
      key->part.module = *last != '\0' ? last : NULL;
    }
  else if (name != NULL && g_str_equal (part, kind_names[PFO_ROW_LOOP]))
    {
      key->kind = PFO_ROW_LOOP;
      key->part.name = name;
      key->part.place = g_ascii_strtoull (last, NULL, 10);
    }
  else if ((line = cut (strrchr (part, ':'))) != NULL)
    {
      key->kind = PFO_ROW_LINE;
      key->part.name = part;
      key->part.place = g_ascii_strtoull (line, NULL, 10);
      key->part.version = last != NULL ? (guint) g_ascii_strtoull (last, NULL, 10) + 1 : 0;
    }
  else
    {
      key->kind = PFO_ROW_INSTRUCTION;
      key->part.place = g_ascii_strtoull (part, NULL, 16);
    }
}

static void
parse_function (PfoRowKey *key, char *fields)
{
  char *part = cut (strchr (fields, '\n')), *symbol = cut (strchr (fields, '\t'));

  if (symbol == NULL)
    return;
  key->kind = PFO_ROW_FUNCTION;
  key->module = *fields != '\0' ? fields : NULL;
  key->qualifier = cut (strchr (symbol, '\t'));
  key->name = symbol;
  if (part != NULL)
    parse_part (key, part);
}

PfoRowKey
pfo_row_key_parse (const char *text)
{
  PfoRowKey key = { PFO_ROW_NONE, "", .storage = g_strdup (or_empty (text)) };
  char *fields = cut (strchr (key.storage, '\t'));
  PfoRowKind kind = 0;

  while (kind < PFO_ROW_NONE && !g_str_equal (kind_names[kind], key.storage))
    kind++;
  if (kind == PFO_ROW_UNLISTED || g_str_equal (key.storage, PFO_ROW_PRUNED))
    return (PfoRowKey){ PFO_ROW_UNLISTED, key.storage, .storage = key.storage };
  if (fields == NULL || kind == PFO_ROW_NONE)
    return key;

  if (kind == PFO_ROW_FUNCTION)
    parse_function (&key, fields);
  else if (kind == PFO_ROW_THREAD || kind == PFO_ROW_PROCESS)
    key = (PfoRowKey){ kind, or_empty (cut (strchr (fields, '\t'))), .id = g_ascii_strtoll (fields, NULL, 10),
                       .storage = key.storage };
  else
    key = (PfoRowKey){ kind, fields, .storage = key.storage };
  return key;
}

void
pfo_row_key_clear (PfoRowKey *key)
{
  g_clear_pointer (&key->storage, g_free);
}

PfoRowKind
pfo_row_key_get_kind (const char *text)
{
  g_auto (PfoRowKey) key = pfo_row_key_parse (text);

  return key.kind;
}

gboolean
pfo_row_key_names_symbol (const PfoRowKey *key, const char *symbol, const char **qualifier)
{
  const char *rest;

  if (*symbol != *key->name || !g_str_has_prefix (symbol, key->name))
    return FALSE;
  rest = symbol + strlen (key->name);
  *qualifier = key->qualifier;
  if (*rest == '\0')
    return TRUE;
  if (*rest != '\t' || key->qualifier == NULL || !g_str_has_prefix (key->qualifier, rest + 1))
    return FALSE;
  rest = key->qualifier + strlen (rest + 1);
  *qualifier = *rest != '\0' ? rest + 1 : NULL;
  return *rest == '\0' || *rest == '\t';
}

char *
pfo_row_key_dup_current (const char *text)
{
  g_auto (PfoRowKey) key = pfo_row_key_parse (text);

  return key.kind == PFO_ROW_LOOP ? pfo_row_key_to_string (&key) : g_strdup (text);
}

char *
pfo_row_key_map_fields (const char *text, PfoKeyFieldFunc replace, gpointer data)
{
  PfoRowKind kind = pfo_row_key_get_kind (text);
  GString *result = g_string_new (NULL);

  while (*text != '\0')
    {
      gsize length = strcspn (text, "\t\n"), gap = strspn (text + length, "\t\n");
      g_autofree char *field = g_strndup (text, length);
      g_autofree char *replaced = length > 0 ? replace (field, kind, data) : NULL;

      g_string_append_len (g_string_append (result, or_empty (replaced)), text + length, (gssize) gap);
      text += length + gap;
    }
  return g_string_free (result, FALSE);
}

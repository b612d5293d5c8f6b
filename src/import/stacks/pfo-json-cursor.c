#include "import/stacks/pfo-json-cursor.h"

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

#include "import/pfo-scan.h"
#include "model/pfo-limits.h"

#define BYTES_BETWEEN_CHECKS (1 << 20)

void
pfo_json_init (PfoJson *json, GBytes *bytes, const PfoJob *job)
{
  gsize length;
  const char *data = g_bytes_get_data (bytes, &length);

  /* Empty bytes have no data pointer. */
  if (data == NULL)
    data = "";

  *json = (PfoJson){ data, data, data + length, g_string_new (NULL), job, data, NULL };
}

void
pfo_json_clear (PfoJson *json)
{
  if (json->text != NULL)
    g_string_free (json->text, TRUE);
  g_clear_error (&json->error);
}

static gboolean
fail (PfoJson *json)
{
  gulong line = 1;

  if (json->error != NULL)
    return FALSE;
  for (const char *c = json->start; c < json->at; c++)
    line += *c == '\n';
  if (json->at >= json->end)
    g_set_error (&json->error, PFO_ERROR, PFO_ERROR_DAMAGED, _ ("line %lu: the JSON is cut off"), line);
  else
    g_set_error (&json->error, PFO_ERROR, PFO_ERROR_DAMAGED, _ ("line %lu: the JSON is invalid at byte %lu"), line,
                 (gulong) (json->at - json->start));
  return FALSE;
}

char
pfo_json_peek (PfoJson *json)
{
  if (json->error == NULL && json->at - json->checked > BYTES_BETWEEN_CHECKS)
    {
      json->checked = json->at;
      pfo_job_report (json->job, (double) (json->at - json->start) / (double) (json->end - json->start), _ ("Reading"),
                      &json->error);
    }
  while (json->at < json->end && g_ascii_isspace (*json->at))
    json->at++;
  if (json->error != NULL || json->at == json->end)
    return 0;
  return *json->at;
}

static gboolean
accept (PfoJson *json, char c)
{
  if (pfo_json_peek (json) != c)
    return FALSE;
  json->at++;
  return TRUE;
}

static gunichar
scan_code_unit (PfoJson *json)
{
  gunichar unit = 0;

  for (guint i = 0; i < 4 && json->at < json->end && g_ascii_isxdigit (*json->at); i++)
    unit = unit << 4 | (gunichar) g_ascii_xdigit_value (*json->at++);
  return unit;
}

static void
scan_escape (PfoJson *json)
{
  char letter = *json->at++;
  gunichar c;

  if (letter != 'u')
    {
      /* Names are shown on one line, so a control character becomes a blank. */
      g_string_append_c (json->text, strchr ("bfnrt", letter) != NULL ? ' ' : letter);
      return;
    }
  c = scan_code_unit (json);
  if (c >= 0xd800 && c < 0xdc00 && json->end - json->at >= 6 && memcmp (json->at, "\\u", 2) == 0)
    {
      json->at += 2;
      c = 0x10000 + ((c - 0xd800) << 10) + (scan_code_unit (json) & 0x3ff);
    }
  g_string_append_unichar (json->text, c < ' ' ? ' ' : g_unichar_validate (c) ? c : 0xfffd);
}

static gboolean
scan_string (PfoJson *json)
{
  g_string_truncate (json->text, 0);
  if (!accept (json, '"'))
    return fail (json);
  while (json->at < json->end)
    {
      char c = *json->at++;

      if (c == '"')
        return TRUE;
      if (c == '\\' && json->at < json->end)
        scan_escape (json);
      else
        g_string_append_c (json->text, c);
    }
  return fail (json);
}

/* A number, true, false or null. */
static gsize
scan_word (PfoJson *json)
{
  const char *start = json->at;

  while (json->at < json->end
         && (g_ascii_isalnum (*json->at) || *json->at == '.' || *json->at == '-' || *json->at == '+'))
    json->at++;
  if (json->at == start)
    fail (json);
  return (gsize) (json->at - start);
}

void
pfo_json_skip (PfoJson *json)
{
  guint depth = 0;

  do
    {
      char c = pfo_json_peek (json);

      if (c == '"')
        scan_string (json);
      else if (c == '{' || c == '[')
        {
          json->at++;
          if (++depth > PFO_LIMIT_NESTING)
            g_set_error (&json->error, PFO_ERROR, PFO_ERROR_LIMIT,
                         _ ("The JSON is nested deeper than the limit of %d levels"), PFO_LIMIT_NESTING);
        }
      else if (depth > 0 && (c == '}' || c == ']' || c == ',' || c == ':'))
        {
          json->at++;
          depth -= c == '}' || c == ']';
        }
      else
        scan_word (json);
    }
  while (depth > 0 && json->error == NULL);
}

gboolean
pfo_json_enter (PfoJson *json, char bracket)
{
  if (accept (json, bracket))
    return TRUE;
  pfo_json_skip (json);
  return FALSE;
}

gboolean
pfo_json_next_member (PfoJson *json)
{
  if (accept (json, '}'))
    return FALSE;
  accept (json, ',');
  return scan_string (json) && (accept (json, ':') || fail (json));
}

gboolean
pfo_json_next_element (PfoJson *json)
{
  if (accept (json, ']'))
    return FALSE;
  accept (json, ',');
  return pfo_json_peek (json) != 0 || fail (json);
}

double
pfo_json_number (PfoJson *json)
{
  char first = pfo_json_peek (json), word[64];
  const char *cursor = word;
  gsize length;
  double value;

  if (first != '-' && !g_ascii_isdigit (first))
    {
      pfo_json_skip (json);
      return NAN;
    }
  length = scan_word (json);
  if (length >= sizeof word)
    return NAN;
  memcpy (word, json->at - length, length);
  word[length] = '\0';
  return pfo_scan_double (&cursor, &value) && *cursor == '\0' ? value : NAN;
}

const char *
pfo_json_string (PfoJson *json)
{
  if (pfo_json_peek (json) == '"')
    return scan_string (json) ? json->text->str : NULL;
  pfo_json_skip (json);
  return NULL;
}

void
pfo_json_numbers (PfoJson *json, GArray *numbers)
{
  if (!pfo_json_enter (json, '['))
    return;
  while (pfo_json_next_element (json))
    {
      double value = pfo_json_number (json);

      g_array_append_val (numbers, value);
    }
}

gboolean
pfo_json_finish (PfoJson *json, GError **error)
{
  if (json->error == NULL)
    return TRUE;
  g_propagate_error (error, g_error_copy (json->error));
  return FALSE;
}

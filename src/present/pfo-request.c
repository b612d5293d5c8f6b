#include "present/pfo-request.h"

#include "model/pfo-variant.h"

typedef enum
{
  STRING,
  STRINGS,
  VARIANT,
  FLAG,
  CHOICE,
} Type;

#define MEMBER(name, ...)                                 \
  {                                                       \
#name, G_STRUCT_OFFSET(PfoRequest, name), __VA_ARGS__ \
  }

static const struct
{
  const char *key;
  glong offset;
  Type type;
  guint last_choice;
} members[] = {
  MEMBER (view, STRING),
  MEMBER (event, STRING),
  MEMBER (runs, STRINGS),
  MEMBER (match, CHOICE, PFO_MATCH_EXACT),
  MEMBER (inlining, CHOICE, PFO_INLINE_SHOW),
  MEMBER (filter, VARIANT),
  MEMBER (search, STRING),
  MEMBER (sort, STRING),
  MEMBER (ascending, FLAG),
  MEMBER (selection, STRING),
  MEMBER (zoom, STRING),
  MEMBER (nested, FLAG),
  MEMBER (fold_addresses, FLAG),
  MEMBER (metric, STRING),
  MEMBER (within, STRING),
  MEMBER (without, STRINGS),
  MEMBER (by, CHOICE, PFO_BY_LOOP),
  MEMBER (baseline, STRING),
  MEMBER (run, STRING),
  MEMBER (basis, CHOICE, PFO_BASIS_SHARE),
  MEMBER (fail_on, STRING),
  MEMBER (cost, CHOICE, PFO_COST_TOTAL),
  MEMBER (time, CHOICE, PFO_TIME_SLOWEST),
  MEMBER (weak, FLAG),
  MEMBER (by_commit, FLAG),
  MEMBER (automatic, FLAG),
  MEMBER (in_story, FLAG),
  MEMBER (bottom_up, FLAG),
  MEMBER (inverted, FLAG),
  MEMBER (differential, FLAG),
  MEMBER (function, STRING),
  MEMBER (against, STRING),
  MEMBER (machine_code, FLAG),
  MEMBER (part, CHOICE, G_MAXUINT8),
};

#define VALUE(type, request, i) G_STRUCT_MEMBER (type, request, members[i].offset)

PfoRequest *
pfo_request_new (const char *view)
{
  PfoRequest *request = g_new0 (PfoRequest, 1);

  request->view = g_strdup (view);
  return request;
}

PfoRequest *
pfo_request_copy (const PfoRequest *request)
{
  PfoRequest *copy = g_memdup2 (request, sizeof *request);

  for (guint i = 0; i < G_N_ELEMENTS (members); i++)
    if (members[i].type == STRING)
      VALUE (char *, copy, i) = g_strdup (VALUE (char *, request, i));
    else if (members[i].type == STRINGS)
      VALUE (char **, copy, i) = g_strdupv (VALUE (char **, request, i));
    else if (members[i].type == VARIANT && VALUE (GVariant *, copy, i) != NULL)
      g_variant_ref (VALUE (GVariant *, copy, i));
  return copy;
}

static void
clear_member (PfoRequest *request, guint i)
{
  if (members[i].type == STRING)
    g_clear_pointer (&VALUE (char *, request, i), g_free);
  else if (members[i].type == STRINGS)
    g_clear_pointer (&VALUE (char **, request, i), g_strfreev);
  else if (members[i].type == VARIANT)
    g_clear_pointer (&VALUE (GVariant *, request, i), g_variant_unref);
  else
    VALUE (guint, request, i) = 0;
}

void
pfo_request_free (PfoRequest *request)
{
  for (guint i = 0; request != NULL && i < G_N_ELEMENTS (members); i++)
    clear_member (request, i);
  g_free (request);
}

void
pfo_request_set (char **member, const char *value)
{
  char *copy = value != NULL ? g_utf8_make_valid (value, -1) : NULL;

  g_free (*member);
  *member = copy;
}

static GVariant *
member_to_variant (const PfoRequest *request, guint i)
{
  switch (members[i].type)
    {
    case STRING:
      return VALUE (char *, request, i) != NULL
                 ? g_variant_new_take_string (g_utf8_make_valid (VALUE (char *, request, i), -1))
                 : NULL;
    case STRINGS:
      return VALUE (char **, request, i) != NULL ? g_variant_new_strv (VALUE (const char **, request, i), -1) : NULL;
    case VARIANT:
      return VALUE (GVariant *, request, i);
    case FLAG:
      return VALUE (gboolean, request, i) ? g_variant_new_boolean (TRUE) : NULL;
    case CHOICE:
      return VALUE (guint, request, i) != 0 ? g_variant_new_uint32 (VALUE (guint, request, i)) : NULL;
    }
  return NULL;
}

GVariant *
pfo_request_to_variant (const PfoRequest *request)
{
  GVariantBuilder builder;

  g_variant_builder_init (&builder, G_VARIANT_TYPE_VARDICT);
  for (guint i = 0; i < G_N_ELEMENTS (members); i++)
    {
      GVariant *value = member_to_variant (request, i);

      if (value != NULL)
        g_variant_builder_add (&builder, "{sv}", members[i].key, value);
    }
  return g_variant_builder_end (&builder);
}

static guint
find_member (const char *member)
{
  guint i = 0;

  while (i < G_N_ELEMENTS (members) && !g_str_equal (members[i].key, member))
    i++;
  return i;
}

GVariant *
pfo_request_dup_member (const PfoRequest *request, const char *member)
{
  guint i = find_member (member);
  GVariant *value = i < G_N_ELEMENTS (members) ? member_to_variant (request, i) : NULL;

  return value != NULL ? g_variant_ref_sink (value) : NULL;
}

static const char *const types[] = { [STRING] = "s", [STRINGS] = "as", [VARIANT] = "*", [FLAG] = "b", [CHOICE] = "u" };

const char *
pfo_request_get_member_name (guint index, const char **type)
{
  if (index >= G_N_ELEMENTS (members))
    return NULL;
  *type = types[members[index].type];
  return members[index].key;
}

static gboolean
fits_member (GVariant *value, guint i)
{
  return g_variant_is_of_type (value, G_VARIANT_TYPE (types[members[i].type]))
         && (members[i].type != CHOICE || g_variant_get_uint32 (value) <= members[i].last_choice);
}

void
pfo_request_set_member (PfoRequest *request, const char *member, GVariant *value)
{
  g_autoptr (GVariant) owned = value != NULL ? g_variant_ref_sink (value) : NULL;
  guint i = find_member (member);

  if (i == G_N_ELEMENTS (members) || (owned != NULL && !fits_member (owned, i)))
    return;
  clear_member (request, i);
  if (owned == NULL)
    return;
  switch (members[i].type)
    {
    case STRING:
      VALUE (char *, request, i) = g_variant_dup_string (owned, NULL);
      break;
    case STRINGS:
      VALUE (char **, request, i) = g_variant_dup_strv (owned, NULL);
      break;
    case VARIANT:
      VALUE (GVariant *, request, i) = pfo_variant_freeze (g_steal_pointer (&owned));
      break;
    case FLAG:
      VALUE (gboolean, request, i) = g_variant_get_boolean (owned);
      break;
    case CHOICE:
      VALUE (guint, request, i) = g_variant_get_uint32 (owned);
      break;
    }
}

PfoRequest *
pfo_request_new_from_variant (GVariant *variant)
{
  PfoRequest *request = pfo_request_new (NULL);

  if (variant == NULL || !g_variant_is_of_type (variant, G_VARIANT_TYPE_VARDICT))
    return request;
  for (guint i = 0; i < G_N_ELEMENTS (members); i++)
    {
      g_autoptr (GVariant) value = g_variant_lookup_value (variant, members[i].key, NULL);

      pfo_request_set_member (request, members[i].key, value);
    }
  return request;
}

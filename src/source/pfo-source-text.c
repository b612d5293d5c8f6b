#include "source/pfo-source-text.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/pfo-index.h"

#define GAP "\x1a\n"

/* Not GLib's interned strings, which can be found again while their last reference is being dropped. */
G_LOCK_DEFINE_STATIC (texts);
static GHashTable *texts;

static guint
hash_text (gconstpointer text)
{
  return ((const PfoSourceText *) text)->hash;
}

static gboolean
texts_equal (gconstpointer a, gconstpointer b)
{
  return a == b || g_str_equal (((const PfoSourceText *) a)->content, ((const PfoSourceText *) b)->content);
}

static void
drop_carriage_returns (char *text)
{
  char *out = text;

  for (const char *in = text; *in; in++)
    if (*in != '\r')
      *out++ = *in;
    else if (in[1] != '\n')
      *out++ = '\n';
  *out = '\0';
}

static void
index_lines (PfoSourceText *text)
{
  GArray *starts = g_array_new (FALSE, FALSE, sizeof (guint));
  guint at = 0;

  while (at < text->length)
    {
      g_array_append_val (starts, at);
      at += strcspn (text->content + at, "\n") + 1;
    }
  text->n_lines = starts->len;
  text->starts = (guint *) (void *) g_array_free (g_array_append_val (starts, at), FALSE);
}

PfoSourceText *
pfo_source_text_new (const char *bytes, gssize length)
{
  gsize size = length < 0 ? strlen (bytes) : (gsize) length;
  PfoSourceText wanted = { 0 };
  PfoSourceText *text;

  if (size > (gsize) PFO_SOURCE_MAX_BYTES || (size > 0 && strnlen (bytes, size) < size))
    return NULL;
  wanted.content = g_utf8_make_valid (size > 0 ? bytes : "", (gssize) size);
  if (g_str_has_prefix (wanted.content, "\xef\xbb\xbf"))
    memmove (wanted.content, wanted.content + 3, strlen (wanted.content) - 2);
  drop_carriage_returns (wanted.content);
  wanted.length = strlen (wanted.content);
  wanted.hash = pfo_hash_bytes (wanted.content, wanted.length);

  G_LOCK (texts);
  if (texts == NULL)
    texts = g_hash_table_new (hash_text, texts_equal);
  if ((text = g_hash_table_lookup (texts, &wanted)) == NULL)
    {
      text = g_memdup2 (&wanted, sizeof wanted);
      wanted.content = NULL;
      index_lines (text);
      g_hash_table_add (texts, text);
    }
  text->references++;
  G_UNLOCK (texts);
  g_free (wanted.content);
  return text;
}

PfoSourceText *
pfo_source_text_new_with_excerpt (const PfoSourceText *text, guint first, const PfoSourceText *excerpt)
{
  g_autoptr (GString) merged = g_string_new (NULL);

  if (first == 0 || first > PFO_SOURCE_MAX_BYTES / strlen (GAP))
    return NULL;
  for (guint line = 1; line < MAX (first + excerpt->n_lines, text != NULL ? text->n_lines + 1 : 0); line++)
    {
      gsize length;
      const char *start = line >= first ? pfo_source_text_peek_line (excerpt, line - first + 1, &length) : NULL;

      if (start != NULL || (start = pfo_source_text_peek_line (text, line, &length)) != NULL)
        g_string_append_c (g_string_append_len (merged, start, (gssize) length), '\n');
      else
        g_string_append (merged, GAP);
    }
  return pfo_source_text_new (merged->str, (gssize) merged->len);
}

PfoSourceText *
pfo_source_text_ref (const PfoSourceText *text)
{
  G_LOCK (texts);
  ((PfoSourceText *) text)->references++;
  G_UNLOCK (texts);
  return (PfoSourceText *) text;
}

void
pfo_source_text_unref (PfoSourceText *text)
{
  G_LOCK (texts);
  if (--text->references == 0)
    {
      g_hash_table_remove (texts, text);
      g_free (text->starts);
      g_free (text->content);
      g_free (text);
    }
  G_UNLOCK (texts);
}

const char *
pfo_source_text_peek_line (const PfoSourceText *text, guint line, gsize *length)
{
  *length = 0;
  if (text == NULL || line == 0 || line > text->n_lines)
    return NULL;
  if (strncmp (text->content + text->starts[line - 1], GAP, strlen (GAP)) == 0)
    return NULL;
  *length = text->starts[line] - text->starts[line - 1] - 1;
  return text->content + text->starts[line - 1];
}

char *
pfo_source_text_dup_line (const PfoSourceText *text, guint line)
{
  gsize length;
  const char *start = pfo_source_text_peek_line (text, line, &length);

  return g_strndup (start, length);
}

char *
pfo_source_text_dup_lines (const PfoSourceText *text, guint first, guint last)
{
  first = CLAMP (first, 1, text->n_lines + 1);
  last = MIN (last, text->n_lines);
  if (last < first)
    return g_strdup ("");
  return g_strndup (text->content + text->starts[first - 1], text->starts[last] - text->starts[first - 1]);
}

/* With its dot; NULL for none. */
static const char *
get_extension (const char *path)
{
  const char *slash = strrchr (path, '/');

  return strrchr (slash != NULL ? slash : path, '.');
}

gboolean
pfo_source_path_is_source (const char *path)
{
  static const char extensions[] =
      " c h cc cpp cxx c++ hh hpp hxx h++ tcc txx tpp ipp inl inc def cppm ixx cu cuh hip cl ispc s asm f for ftn f77"
      " f90 f95 f03 f08 f18 fpp fh cuf y l yy ll rs go zig d hs lhs ml jl py pyx pxd r m mm swift java kt scala cs js"
      " mjs cjs jsx ts tsx rb php lua pl adb ads pas nim vala erl ex cr odin chpl ";
  const char *dot = get_extension (path);

  /* The headers of the C++ library have no extension. */
  if (dot == NULL)
    return strstr (path, "/include/c++/") != NULL;

  g_autofree char *lower = g_ascii_strdown (dot + 1, -1);
  g_autofree char *word = g_strconcat (" ", lower, " ", NULL);

  return strchr (lower, ' ') == NULL && strstr (extensions, word) != NULL;
}

gboolean
pfo_source_path_is_system (const char *path)
{
  static const char *const marks[] = { "/usr/include/", "/include/c++/", "/lib/gcc/", "/lib/clang/", "/rustc/" };

  for (gsize i = 0; path != NULL && i < G_N_ELEMENTS (marks); i++)
    if (strstr (path, marks[i]) != NULL)
      return TRUE;
  return FALSE;
}

static gint64
get_modified (const struct stat *status)
{
  return (gint64) status->st_mtim.tv_sec * G_USEC_PER_SEC + status->st_mtim.tv_nsec / 1000;
}

gint64
pfo_source_path_get_modified (const char *path)
{
  struct stat status;

  return path != NULL && stat (path, &status) == 0 ? get_modified (&status) : 0;
}

GBytes *
pfo_source_path_read (const char *path, gint64 *modified, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);
  g_autofree char *target = realpath (path, NULL);
  struct stat status;
  char *content;
  gsize length;

  if (target == NULL || stat (target, &status) != 0)
    {
      int code = errno;

      g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code), _ ("Cannot read %1$s: %2$s"), name,
                   g_strerror (code));
    }
  else if (!S_ISREG (status.st_mode))
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_REGULAR_FILE, _ ("%s is not a regular file."), name);
  else if (!pfo_source_path_is_source (target) || g_strcmp0 (get_extension (target), get_extension (path)) != 0)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_FILENAME,
                 _ ("%s is not read, since it is not named as a source file, or links to a file of another kind."),
                 name);
  else if (status.st_size > (off_t) PFO_SOURCE_MAX_BYTES)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NO_SPACE,
                 _ ("%1$s is larger than the limit of %2$d MiB for a source file."), name, PFO_SOURCE_MAX_BYTES >> 20);
  else if (g_file_get_contents (target, &content, &length, error))
    {
      *modified = get_modified (&status);
      return g_bytes_new_take (content, length);
    }
  return NULL;
}

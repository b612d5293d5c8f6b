/* The text of a source file, as valid UTF-8 with "\n" line ends. Texts never change and are kept once by content, so
 * equal texts are one pointer, in whichever run or thread they were made. */
#pragma once

#include <gio/gio.h>

#define PFO_SOURCE_MAX_BYTES (16 * 1024 * 1024)

typedef struct
{
  char *content;
  gsize length;
  guint n_lines;

  /* Private. */
  guint *starts; /* one more than there are lines */
  guint hash;
  guint references;
} PfoSourceText;

/* From the bytes of a file. A negative `length` means a string. Returns NULL where they are binary or too many. */
PfoSourceText *pfo_source_text_new (const char *bytes, gssize length);
PfoSourceText *pfo_source_text_ref (const PfoSourceText *text);
void pfo_source_text_unref (PfoSourceText *text);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoSourceText, pfo_source_text_unref)

/* `text`, which may be NULL, with `excerpt` in place of the lines from `first` on. Lines that no excerpt gave are gaps.
 */
PfoSourceText *pfo_source_text_new_with_excerpt (const PfoSourceText *text, guint first, const PfoSourceText *excerpt);

/* Lines count from 1, and come without their ends. Each returns NULL where there is no such line, or a gap. */
const char *pfo_source_text_peek_line (const PfoSourceText *text, guint line, gsize *length);
char *pfo_source_text_dup_line (const PfoSourceText *text, guint line);

/* From line `first` to line `last`, as far as the text has them. */
char *pfo_source_text_dup_lines (const PfoSourceText *text, guint first, guint last);

/* A report from elsewhere can name any path as a source, and a study is made to be passed on. So only files that are
 * named as source files are ever read. */
gboolean pfo_source_path_is_source (const char *path);
/* Whether it is a header of the compiler or the system. `path` may be NULL. */
gboolean pfo_source_path_is_system (const char *path);

/* The bytes of a source file, and when it was last changed (microseconds since 1970). Refuses what is not a regular
 * file, is too large, or is not named as a source file once links are followed. */
GBytes *pfo_source_path_read (const char *path, gint64 *modified, GError **error);

/* When a file was last changed, in the same unit; 0 where it is missing. */
gint64 pfo_source_path_get_modified (const char *path);

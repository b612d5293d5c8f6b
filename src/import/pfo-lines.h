/* The one source of lines for text readers. It decompresses and decodes, and takes off what a report gathers on its
 * way: colour codes, CRLF, "> " quoting, a margin, log timestamps, perf's notices of missing symbols. A Markdown fence
 * becomes an empty line and a no-break space a space; no other spacing changes. Prose and blank lines come through, and
 * a reader passes over them.
 */
#pragma once

#include "model/pfo-error.h"

typedef struct PfoLines PfoLines;

/* Valid UTF-8, NUL-terminated, with no NUL inside and no line end. */
typedef struct
{
  char *text;
  gsize length;
} PfoLine;

/* Reads `bytes`, such as a member of a result folder. Unreadable content shows in pfo_lines_finish(). */
PfoLines *pfo_lines_new_for_bytes (GBytes *bytes, const PfoJob *job);
PfoLines *pfo_lines_new_for_path (const char *path, const PfoJob *job, GError **error);
void pfo_lines_free (PfoLines *lines);

/* Gives the next line, which the caller may write into, and which lasts until the next call. Returns FALSE at the end
 * and on an error (cancelled, a limit, unreadable). Progress and cancellation are handled here. */
gboolean pfo_lines_next (PfoLines *lines, PfoLine *line);

/* For a reader whose memory grows with every line: ends the lines with an error past PFO_LIMIT_TABLE_LINES. */
void pfo_lines_limit_count (PfoLines *lines);

/* Makes the next call give the last line again, as the caller left it. */
void pfo_lines_unread (PfoLines *lines);

/* The number of the last line given, from 1. */
guint64 pfo_lines_get_number (const PfoLines *lines);

/* Whether the last line given ended the input without a line end, and so may be cut off. */
gboolean pfo_lines_is_unterminated (const PfoLines *lines);

/* Returns FALSE with the error that ended the lines, if one did. The importer checks this for a reader's own lines. */
gboolean pfo_lines_finish (PfoLines *lines, GError **error);

/* Sets PFO_ERROR_DAMAGED with "line N: " and the message. Returns FALSE. */
gboolean pfo_lines_fail (const PfoLines *lines, GError **error, const char *format, ...) G_GNUC_PRINTF (3, 4);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoLines, pfo_lines_free)

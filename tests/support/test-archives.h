/* Archives and compressed files, written by libarchive. */
#pragma once

#include <glib.h>

typedef struct
{
  const char *name;
  const char *content;
  const char *link; /* makes the member a symbolic link to this */
  gsize length;     /* of the content; 0 for a string */
} TestMember;

/* `format` is "zip", "pax" or "raw"; `filter` is NULL, "gzip", "xz" and so on. A member without a name ends the list.
 */
GBytes *test_pack (const char *format, const char *filter, const TestMember *members);

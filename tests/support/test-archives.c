#include "support/test-archives.h"

#include <archive.h>
#include <archive_entry.h>

static la_ssize_t
append (struct archive *archive, void *packed, const void *block, size_t length)
{
  g_byte_array_append (packed, block, length);
  return (la_ssize_t) length;
}

GBytes *
test_pack (const char *format, const char *filter, const TestMember *members)
{
  GByteArray *packed = g_byte_array_new ();
  struct archive *archive = archive_write_new ();

  g_assert_cmpint (archive_write_set_format_by_name (archive, format), ==, ARCHIVE_OK);
  if (filter != NULL)
    g_assert_cmpint (archive_write_add_filter_by_name (archive, filter), ==, ARCHIVE_OK);
  archive_write_set_bytes_in_last_block (archive, 1);
  g_assert_cmpint (archive_write_open (archive, packed, NULL, append, NULL), ==, ARCHIVE_OK);
  for (const TestMember *member = members; member->name != NULL; member++)
    {
      struct archive_entry *entry = archive_entry_new ();
      gsize length = member->length > 0 || member->content == NULL ? member->length : strlen (member->content);

      archive_entry_set_pathname (entry, member->name);
      archive_entry_set_mode (entry, (member->link != NULL ? AE_IFLNK : AE_IFREG) | 0644);
      archive_entry_set_symlink (entry, member->link);
      archive_entry_set_size (entry, (la_int64_t) length);
      g_assert_cmpint (archive_write_header (archive, entry), ==, ARCHIVE_OK);
      if (length > 0)
        g_assert_cmpint (archive_write_data (archive, member->content, length), ==, length);
      archive_entry_free (entry);
    }
  g_assert_cmpint (archive_write_free (archive), ==, ARCHIVE_OK);
  return g_byte_array_free_to_bytes (packed);
}

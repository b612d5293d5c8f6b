#include "source/pfo-source-file.h"

PfoSourceFile *
pfo_source_file_new (const char *file, const char *checksum, gint64 built)
{
  PfoSourceFile *source = g_atomic_rc_box_new0 (PfoSourceFile);

  source->file = g_strdup (file);
  source->checksum = g_strdup (checksum);
  source->built = built;
  return source;
}

PfoSourceFile *
pfo_source_file_ref (const PfoSourceFile *source)
{
  return g_atomic_rc_box_acquire ((PfoSourceFile *) source);
}

static void
source_clear (gpointer data)
{
  PfoSourceFile *source = data;

  g_free (source->file);
  g_free (source->checksum);
  g_clear_pointer (&source->text, pfo_source_text_unref);
  g_free (source->revision);
  g_free (source->path);
  g_strfreev (source->candidates);
  g_free (source->problem);
}

void
pfo_source_file_unref (PfoSourceFile *source)
{
  g_atomic_rc_box_release_full (source, source_clear);
}

PfoSourceFile *
pfo_source_file_copy (const PfoSourceFile *source, const char *file)
{
  PfoSourceFile *copy = pfo_source_file_new (file, source->checksum, source->built);

  copy->state = source->state != PFO_SOURCE_AMBIGUOUS ? source->state : PFO_SOURCE_MISSING;
  copy->text = source->text != NULL ? pfo_source_text_ref (source->text) : NULL;
  copy->revision = g_strdup (source->revision);
  return copy;
}

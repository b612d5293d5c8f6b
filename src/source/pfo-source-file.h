/* What is known of one source file of one build. It never changes once it is shared. */
#pragma once

#include "source/pfo-source-text.h"

/* Saved by number: only append. */
typedef enum
{
  /* Without a text: */
  PFO_SOURCE_MISSING,
  PFO_SOURCE_AMBIGUOUS, /* several files may be it */
  PFO_SOURCE_OTHER,     /* what is on disk is known to be another version */
  /* With a text that needs a warning: */
  PFO_SOURCE_MISMATCHED, /* the user chose it, and it does not fit the build */
  PFO_SOURCE_NEWER,      /* changed after the build, though nothing else speaks against it */
  PFO_SOURCE_GUESSED,    /* from the git revision that was current at the time of the build */
  /* With a text that needs none: */
  PFO_SOURCE_UNCHECKED, /* there is nothing to check it against */
  PFO_SOURCE_CHOSEN,    /* the user named the file or the revision */
  PFO_SOURCE_OLDER,     /* last changed before the build */
  PFO_SOURCE_REPORTED,  /* the report holds it */
  PFO_SOURCE_VERIFIED,  /* it has the checksum that the compiler recorded */
  PFO_SOURCE_N_STATES,
} PfoSourceState;

typedef struct
{
  char *file;     /* as the run names it */
  char *checksum; /* the MD5 that the compiler recorded, in hexadecimal; or NULL */
  gint64 built;   /* a time by which it had been compiled, in microseconds since 1970; 0 where unknown */

  PfoSourceState state;
  PfoSourceText *text; /* or NULL */
  char *revision;      /* the git commit that the text is from, or NULL */

  /* Of this machine, and not saved. */
  char *path;       /* the local file, or NULL */
  GStrv candidates; /* PFO_SOURCE_AMBIGUOUS only */
  char *problem;    /* why a file or revision could not be read, or NULL */
} PfoSourceFile;

/* With no text yet. */
PfoSourceFile *pfo_source_file_new (const char *file, const char *checksum, gint64 built);
PfoSourceFile *pfo_source_file_ref (const PfoSourceFile *source);
void pfo_source_file_unref (PfoSourceFile *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoSourceFile, pfo_source_file_unref)

/* What is saved of `source`, under the name `file`. */
PfoSourceFile *pfo_source_file_copy (const PfoSourceFile *source, const char *file);

static inline gboolean
pfo_source_file_is_trusted (const PfoSourceFile *source)
{
  return source->state >= PFO_SOURCE_UNCHECKED;
}

/* Sentences about source files and their lines. */
#pragma once

#include "analysis/lines/pfo-line-changes.h"
#include "present/findings/pfo-findings.h"

/* Why a run's text is missing or in doubt, and what to do about it; NULL where it is neither. */
char *pfo_source_dup_problem (const PfoSourceFile *source, const char *run);

/* Where the text is from and how it was checked, in a few words. */
char *pfo_source_dup_provenance (const PfoSourceFile *source);

/* Whether it is in the executable. The kernel and the libraries seldom have source, and no one expects them to. */
gboolean pfo_group_is_of_program (const PfoMatching *matching, guint32 group);

/* Warns of the texts that a table of lines rests on, and says where those of `focus` were paired without them. */
void pfo_view_describe_sources (PfoViewBuilder *builder, const PfoLineCosts *costs, guint focus);
void pfo_view_note_assumed_lines (PfoView *view);

/* "Line 43 of app.c" or "The loop at line 43 of app.c", to begin a sentence with. */
char *pfo_line_dup_subject (const PfoSourceFile *source, guint line, gboolean is_loop);

/* What happened in the cause's function from `before` to `after`, as a headline. */
char *pfo_line_cause_dup_headline (const PfoMatching *matching, const PfoLineCause *cause, guint before, guint after,
                                   PfoBasis basis);

/* A headline that only names the line. */
char *pfo_line_cause_dup_gist (const PfoMatching *matching, const PfoLineCause *cause);

/* Sentences on the edit behind the cause, or on where its samples fell. NULL where there is nothing to add. */
char *pfo_line_cause_dup_explanation (const PfoMatching *matching, const PfoLineCause *cause, PfoBasis basis);

typedef enum
{
  PFO_NAMED_NO_LINE,
  PFO_NAMED_LINE, /* one that is not known to be edited */
  PFO_NAMED_EDIT,
  PFO_NAMED_CALL, /* an edited line of a caller */
} PfoNamedLine;

/* For a finding about the change of the function `group` from the baseline to the finding's run. Where one line
 * explains that change, adds a sentence that names it. Wherever lines are known, the finding then opens the source.
 * The lines of a function that `is_foreign` are not named. */
PfoNamedLine pfo_finding_name_line (const PfoFindings *findings, PfoFinding *finding, guint32 group,
                                    gboolean is_foreign);

/* Keeps pinned slides in step with the runs, as these are renamed or stripped. */
#pragma once

#include "study/pfo-study.h"

void pfo_study_rename_in_slides (PfoStudy *study, const char *old_name, const char *new_name);

typedef enum
{
  PFO_SLIDE_TEXT_SEARCH,
  PFO_SLIDE_TEXT_KEY,    /* a row's key, a path of them, or the name of a function or module */
  PFO_SLIDE_TEXT_THREAD, /* the name of a thread or process */
} PfoSlideText;

/* Returns what is to stand in place of `text`. */
typedef char *(*PfoSlideTextFunc) (const char *text, PfoSlideText kind, gpointer data);

/* Rewrites every text of the slides' requests that comes from the runs' contents. */
void pfo_study_rewrite_slides (PfoStudy *study, PfoSlideTextFunc rewrite, gpointer data);

/* Builds a session's deck off the main thread. */
#pragma once

#include "present/deck/pfo-deck.h"
#include "ui/pfo-pane.h"

typedef struct
{
  gpointer owner; /* must cancel the work before it goes */
  PfoContext *context;
  PfoStudy *study;
  PfoRequest *options;
  gboolean is_whole; /* with the slides that are dropped */
  GPtrArray *deck;
} PfoDeckWork;

PfoDeckWork *pfo_deck_work_new (gpointer owner, PfoSession *session, gboolean is_whole);
/* Each takes a PfoDeckWork, as pfo_work_run() wants. */
gboolean pfo_deck_work_run (gpointer data, const PfoJob *job, GError **error);
void pfo_deck_work_free (gpointer data);

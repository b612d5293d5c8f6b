/* The part of a comparison that gives its answer. */
#pragma once

#include "present/pfo-view-builder.h"

/* Applies the gate that the request asks for, or that the runs were recorded for. Returns the run that the view is
 * about, or PFO_NONE where the gate that was asked for cannot judge these runs. */
guint pfo_view_apply_gate (PfoViewBuilder *builder, PfoBasis basis, GError **error);

/* Sets the headline and its explanation, and notes what weakens them. */
void pfo_view_give_answer (PfoViewBuilder *builder, const PfoBuckets *buckets, PfoGrouping by, guint run,
                           PfoBasis basis);

/* Whether the answer for a run goes the way of `factor`, so that a word on drift would not contradict it. */
gboolean pfo_view_answer_agrees (const PfoViewBuilder *builder, guint run, PfoBasis basis, double factor);

/* Studies with chosen figures, and reading the views of them. */
#pragma once

#include "present/pfo-view.h"

/* An unfrozen run of cpu-clock at 4000 samples a second. `costs` reads "SYMBOL[ @ MODULE[ @ FILE:LINE]]=SECONDS; …",
 * and the module is "app" by default. */
PfoRun *test_run_new (const char *costs);

#define test_profile(run) ((PfoProfile *) g_ptr_array_index ((run)->profiles, 0))

/* Freezes the run and takes it. Runs of one name are repeats. */
void test_study_take (PfoStudy *study, const char *name, PfoRun *repeat);

/* From pairs of a name and costs. */
PfoStudy *test_study_new (const char *name, ...) G_GNUC_NULL_TERMINATED;

/* Asserts that the view builds. */
PfoView *test_view_new (const PfoStudy *study, const PfoRequest *request);
#define test_view(study, ...) test_view_new ((study), &(PfoRequest){ .view = (char *) __VA_ARGS__ })

void test_assert_no_view (const PfoStudy *study, const PfoRequest *request, PfoError code, const char *words);

/* Asserts that there is such a row, and gives the first. */
guint32 test_row (const PfoView *view, const char *name);
guint test_count_rows (const PfoView *view, PfoRowKind kind);

/* NAN where the column or the figure is absent. */
double test_cell (const PfoView *view, const char *name, const char *id, int run);
#define test_assert_cell(view, name, id, run, want) \
  g_assert_cmpfloat_with_epsilon (test_cell ((view), (name), (id), (run)), (want), 1e-6)

/* A figure of a run's JSON object, or NAN. */
double test_run_field (const PfoView *view, guint run, const char *member);

gboolean test_any_says (const GPtrArray *sentences, const char *words);

/* A study as one GVariant: the body of a .perfolio file. */
#pragma once

#include "study/pfo-array-writer.h"
#include "study/pfo-long-arrays.h"
#include "study/pfo-study.h"

#define PFO_KEY_OF_LONG_ARRAYS "long_arrays"

/* Returns a floating a{sv}, which may point into `study`. `arrays`, which takes the long ones, may be NULL. */
GVariant *pfo_study_pack (const PfoStudy *study, PfoArrayWriter *arrays);

/* `packed` is an untrusted a{sv}. */
PfoStudy *pfo_study_unpack (GVariant *packed, PfoLongArrays *arrays, const PfoJob *job, GError **error);

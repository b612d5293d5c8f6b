/* A study as one GVariant: the body of a .perfolio file. */
#pragma once

#include "study/pfo-study.h"

/* Returns a floating a{sv}, which may point into `study`. */
GVariant *pfo_study_pack (const PfoStudy *study);

/* `packed` is an untrusted a{sv}. */
PfoStudy *pfo_study_unpack (GVariant *packed, const PfoJob *job, GError **error);

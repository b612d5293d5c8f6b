#pragma once

#include <json-glib/json-glib.h>

#include "analysis/pfo-scope.h"

/* The members that a run has in the JSON of every table. */
JsonObject *pfo_run_to_json (const PfoScope *scope, guint index);

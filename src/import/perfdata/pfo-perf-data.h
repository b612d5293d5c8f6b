#pragma once

#include "import/pfo-reader.h"

extern const PfoReader pfo_perf_data_reader;

#pragma once

#include "base/lazy/pfo-lazy.h"

#include <capstone.h>

#define cs_close PFO_LAZY ("libcapstone", cs_close)
#define cs_disasm_iter PFO_LAZY ("libcapstone", cs_disasm_iter)
#define cs_free PFO_LAZY ("libcapstone", cs_free)
#define cs_malloc PFO_LAZY ("libcapstone", cs_malloc)
#define cs_open PFO_LAZY ("libcapstone", cs_open)
#define cs_option PFO_LAZY ("libcapstone", cs_option)

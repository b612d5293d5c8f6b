#pragma once

#include "base/lazy/pfo-lazy.h"

#include <libxml/HTMLparser.h>

#define htmlCreatePushParserCtxt PFO_LAZY ("libxml2", htmlCreatePushParserCtxt)
#define htmlCtxtReadMemory PFO_LAZY ("libxml2", htmlCtxtReadMemory)
#define htmlCtxtUseOptions PFO_LAZY ("libxml2", htmlCtxtUseOptions)
#define htmlFreeParserCtxt PFO_LAZY ("libxml2", htmlFreeParserCtxt)
#define htmlNewParserCtxt PFO_LAZY ("libxml2", htmlNewParserCtxt)
#define htmlParseChunk PFO_LAZY ("libxml2", htmlParseChunk)
#define xmlFreeDoc PFO_LAZY ("libxml2", xmlFreeDoc)
#define xmlInitParser PFO_LAZY ("libxml2", xmlInitParser)
#define xmlStopParser PFO_LAZY ("libxml2", xmlStopParser)
#define xmlStrEqual PFO_LAZY ("libxml2", xmlStrEqual)

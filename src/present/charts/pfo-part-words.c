#include "present/charts/pfo-part-words.h"

#include <glib/gi18n.h>

const PfoPartWords *
pfo_grouping_get_words (PfoGrouping by)
{
  /* Translators: the sentences have a percentage and a run. */
  static const PfoPartWords words[] = {
    [PFO_BY_MODULE] = { PFO_ROW_MODULE, N_ ("Modules"), N_ ("[module not named]"),
                        N_ ("The report names no module for %s of %s"), N_ ("Share by module"), N_ ("Time by module") },
    [PFO_BY_CATEGORY] = { PFO_ROW_CATEGORY, N_ ("Categories"), NULL, NULL, N_ ("Share by category"),
                          N_ ("Time by category") },
    [PFO_BY_NAMESPACE] = { PFO_ROW_NAMESPACE, N_ ("Namespaces"), N_ ("[no namespace]"),
                           N_ ("Functions in no namespace take %s of %s"), N_ ("Share by namespace"),
                           N_ ("Time by namespace") },
    [PFO_BY_FILE] = { PFO_ROW_FILE, N_ ("Files"), N_ ("[file not known]"), N_ ("No source file is known for %s of %s"),
                      N_ ("Share by source file"), N_ ("Time by source file") },
  };

  g_assert (by > PFO_BY_FUNCTION && by < G_N_ELEMENTS (words));
  return &words[by];
}

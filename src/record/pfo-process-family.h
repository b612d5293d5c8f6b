/* Every process that one run started. A process group would not do: at a terminal the program must stay in ours, and
 * tools such as timeout make their own. So they are known by descent, and orphans by a variable that they inherit. */
#pragma once

#include <glib.h>

#define PFO_FAMILY_VARIABLE "PERFOLIO_RECORDING"

typedef struct PfoProcessFamily PfoProcessFamily;

PfoProcessFamily *pfo_process_family_new (void);
void pfo_process_family_free (PfoProcessFamily *family);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoProcessFamily, pfo_process_family_free)

/* The value of PFO_FAMILY_VARIABLE that its first process must be given. */
const char *pfo_process_family_get_mark (const PfoProcessFamily *family);

/* Signals the living descendants of `root`, which must not have been reaped and is itself spared. Returns whether there
 * were any; the signal 0 only asks that. */
gboolean pfo_process_family_signal (PfoProcessFamily *family, GPid root, int number);

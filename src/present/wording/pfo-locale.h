#pragma once

/* Takes the user's locale, and finds the translations of an installed program or of one in its build folder. */
void pfo_locale_init (void);

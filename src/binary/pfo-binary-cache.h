/* The one cache of binaries and of the kernel's symbols. What several runs need is loaded once, and lives as long as
 * one of them does. Safe from any thread. */
#pragma once

#include <glib.h>

/* What is kept under `key`, to be released; or NULL. */
gpointer pfo_binary_cache_acquire (const char *key);

/* Takes `value` and keeps it under `key`. Where another thread was first, frees it and acquires that one's instead. */
gpointer pfo_binary_cache_share (const char *key, gpointer value, GDestroyNotify destroy);

/* NULL is allowed. */
void pfo_binary_cache_release (gconstpointer value);

/* Keeps an acquired value from being found again. */
void pfo_binary_cache_forget (gconstpointer value);

/* While a hold lasts, nothing is freed: for work that reads one recording after another and keeps none. */
typedef struct PfoBinaryCacheHold PfoBinaryCacheHold;

PfoBinaryCacheHold *pfo_binary_cache_hold (void);
void pfo_binary_cache_hold_free (PfoBinaryCacheHold *hold);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoBinaryCacheHold, pfo_binary_cache_hold_free)

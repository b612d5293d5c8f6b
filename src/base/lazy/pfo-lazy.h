/* Few commands need git, archives, HTML, drawing or a disassembler. Those libraries bring in TLS, Kerberos, ICU and
 * X11, and linked in the ordinary way they take most of a command's start-up. So each is loaded at its first call.
 *
 * Include a library through its header in this folder, and list there each function that you call. */
#pragma once

#include <glib.h>

/* A library that cannot be loaded is a fatal error in this domain. */
#define PFO_LAZY_LOG_DOMAIN "PfoLazy"

/* Made by the build, from what pfo-lazy-linked.c links to. */
extern const char *const pfo_lazy_sonames[];

gpointer pfo_lazy_find (const char *library, const char *function);

#define PFO_LAZY(library, function)                                                  \
  G_GNUC_EXTENSION ({                                                                \
    static gsize lazy_address;                                                       \
    if (g_once_init_enter (&lazy_address))                                           \
      g_once_init_leave (&lazy_address, (gsize) pfo_lazy_find (library, #function)); \
    (__typeof__ (&function)) lazy_address;                                           \
  })

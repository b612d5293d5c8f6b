/* Links to the lazy libraries in the ordinary way. The build learns their names from this. The window links it too: it
 * must not fail for want of one while a study is open, and packaging tools find them there. */
#include <archive.h>
#include <capstone.h>
#include <git2.h>
#include <glib-object.h>
#include <libxml/parser.h>
#include <pango/pangocairo.h>

__attribute__ ((used)) const GCallback pfo_lazy_linked[] = {
  G_CALLBACK (archive_read_new),        G_CALLBACK (cs_open),       G_CALLBACK (git_libgit2_init),
  G_CALLBACK (pango_cairo_show_layout), G_CALLBACK (xmlInitParser),
};

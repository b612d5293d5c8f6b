/* Gives every run the same standard input. A file is rewound. A pipe can be read only once, so what the programs take
 * of it is kept and played again. It is read no further than they ask, since it may never end. */
#pragma once

#include <glib.h>

typedef struct PfoRecordInput PfoRecordInput;

/* What was read of a pipe is kept in `folder`, in a file without a name. */
PfoRecordInput *pfo_record_input_new (int source, const char *folder);
void pfo_record_input_free (PfoRecordInput *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoRecordInput, pfo_record_input_free)

/* Starts from the beginning, and gives the descriptor that the next program reads, which stays the input's. */
gboolean pfo_record_input_restart (PfoRecordInput *input, int *descriptor, GError **error);

/* What to wait for while the program runs; its `fd` is -1 where there is nothing. Call pfo_record_input_write() when it
 * is ready. */
GPollFD pfo_record_input_get_poll (const PfoRecordInput *input);
gboolean pfo_record_input_write (PfoRecordInput *input, GError **error);

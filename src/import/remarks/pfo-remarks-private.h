#pragma once

#include "model/pfo-error.h"

typedef struct
{
  char *function; /* the symbol that holds the loop */
  char *loop_file;
  guint loop_line;
  char *name; /* or NULL */
  char *text;
  char *file; /* of the statement that is to blame */
  guint line;
} PfoRemark;

void pfo_remark_clear (gpointer data);

/* Both compilers give their reasons first, and then the loop that they gave up on. This gives the remarks from
 * `*first` on that loop's position, and moves `*first` past them. */
void pfo_remarks_close_loop (GArray *remarks, guint *first, const PfoRemark *loop);

/* Each appends PfoRemark to `remarks`, and returns FALSE where the file is damaged. */
gboolean pfo_remarks_read_clang (GBytes *yaml, GArray *remarks);
gboolean pfo_remarks_read_gcc (GBytes *bytes, GArray *remarks);

#pragma once

/* GLib aborts where memory runs out, as it does under a job's cap. This makes that a refusal that names the cap.
 * A lazy library that finds no room, or is broken, is refused with the loader's message. */
void pfo_cli_refuse_when_out_of_memory (void);

#include "cli/pfo-cli-options.h"

#include <glib/gi18n.h>

#include "cli/pfo-cli-query.h"

/* The PfoViewOption of `type`, or of every view, that the command line has; only those of `member` unless it is NULL.
 */
static GPtrArray *
list_options (const PfoViewType *type, const char *member)
{
  GPtrArray *options = g_ptr_array_new ();

  for (const PfoViewType *const *each = pfo_view_types; *each != NULL; each++)
    for (const PfoViewOption *option = (*each)->options; option != NULL && option->member != NULL; option++)
      if ((type == NULL || *each == type) && option->help != NULL
          && (member == NULL || g_str_equal (option->member, member)))
        g_ptr_array_add (options, (gpointer) option);
  return options;
}

/* "function|module|category" */
static char *
dup_words (const GPtrArray *options)
{
  g_autoptr (GPtrArray) words = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  for (guint i = 0; i < options->len; i++)
    for (const PfoOptionChoice *choice = ((const PfoViewOption *) options->pdata[i])->choices;
         !pfo_option_choice_is_end (choice); choice++)
      if (choice->word != NULL && !g_ptr_array_find_with_equal_func (words, choice->word, g_str_equal, NULL))
        g_ptr_array_add (words, (gpointer) choice->word);
  return g_strjoinv ("|", (char **) words->pdata);
}

void
pfo_cli_add_view_options (GOptionGroup *group, const PfoViewType *type, GOptionArgFunc take, GStringChunk *strings)
{
  g_autoptr (GPtrArray) options = list_options (type, NULL);

  for (guint i = 0; i < options->len; i++)
    {
      const PfoViewOption *option = options->pdata[i];
      g_autoptr (GPtrArray) namesakes = list_options (type, option->member);
      g_autofree char *words = option->kind == PFO_OPTION_CHOICE ? dup_words (namesakes) : NULL;
      gboolean is_flag = option->kind == PFO_OPTION_FLAG;
      const GOptionEntry entry = {
        .long_name = g_strdelimit (g_string_chunk_insert (strings, option->member), "_", '-'),
        .flags = is_flag ? G_OPTION_FLAG_NO_ARG : G_OPTION_FLAG_FILENAME,
        .arg = G_OPTION_ARG_CALLBACK,
        .arg_data = (gpointer) take,
        .description = option->help,
        .arg_description = is_flag                    ? NULL
                           : words != NULL            ? g_string_chunk_insert (strings, words)
                           : option->argument != NULL ? option->argument
                                                      : N_ ("NAME"),
      };

      if (namesakes->pdata[0] == option)
        g_option_group_add_entries (group, (const GOptionEntry[]){ entry, G_OPTION_ENTRY_NULL });
    }
}

gboolean
pfo_cli_apply_view_option (PfoRequest *request, const PfoViewType *type, gboolean any_view, const char *option,
                           const char *value, GError **error)
{
  g_autofree char *member = g_strdelimit (g_strdup (option + strlen ("--")), "-", '_');
  g_autoptr (GPtrArray) options = list_options (type, member);
  g_autofree char *words = NULL;
  PfoOptionKind kind;

  if (any_view)
    g_ptr_array_extend_and_steal (options, list_options (NULL, member));
  kind = ((const PfoViewOption *) options->pdata[0])->kind;
  if (kind == PFO_OPTION_TEXTS)
    {
      g_autoptr (GVariant) old = pfo_request_dup_member (request, member);
      g_autoptr (GStrvBuilder) texts = g_strv_builder_new ();
      g_autofree const char **earlier = old != NULL ? g_variant_get_strv (old, NULL) : g_new0 (const char *, 1);
      g_autofree char *text = g_utf8_make_valid (value, -1);

      g_strv_builder_addv (texts, earlier);
      g_strv_builder_add (texts, text);

      g_auto (GStrv) all = g_strv_builder_end (texts);

      pfo_request_set_member (request, member, g_variant_new_strv ((const char *const *) all, -1));
      return TRUE;
    }
  if (kind != PFO_OPTION_CHOICE)
    {
      g_autofree char *text = value != NULL ? g_utf8_make_valid (value, -1) : NULL;

      pfo_request_set_member (request, member,
                              kind == PFO_OPTION_FLAG ? g_variant_new_boolean (TRUE) : g_variant_new_string (text));
      return TRUE;
    }
  for (guint i = 0; i < options->len; i++)
    for (const PfoOptionChoice *choice = ((const PfoViewOption *) options->pdata[i])->choices;
         !pfo_option_choice_is_end (choice); choice++)
      if (g_strcmp0 (choice->word, value) == 0)
        {
          pfo_request_set_member (request, member, g_variant_new_uint32 (choice->value));
          return TRUE;
        }
  return pfo_cli_choose (option, value, words = dup_words (options), error) >= 0;
}

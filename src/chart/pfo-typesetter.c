#include "chart/pfo-typesetter.h"

#include "base/lazy/pfo-libpangocairo.h"

#define ELLIPSIS "…"
#define MAX_LINE_CHARACTERS 400
#define MIN_PIECE_BYTES 3
#define MAX_PARAGRAPH_CHARACTERS 2000

/* The glyphs of ASCII, then the ellipsis. */
#define ELLIPSIS_SLOT 128
#define N_SLOTS 129

/* Shaping a line costs Pango tens of microseconds, and a flame graph has a thousand. Names are nearly always ASCII,
 * which needs no shaping: those lines are set from a table of glyphs, and only the others go through a layout. */
typedef struct
{
  PfoFont font;
  PangoFontDescription *description;
  PangoFont *loaded; /* NULL where it lacks a glyph of the table */
  gulong glyphs[N_SLOTS];
  double advances[N_SLOTS];
} Face;

struct PfoTypesetter
{
  char *family;
  PangoContext *context;
  PangoLayout *layout;
  GPtrArray *faces;
  GString *line;
};

static void
face_free (gpointer data)
{
  Face *face = data;

  pango_font_description_free (face->description);
  g_clear_object (&face->loaded);
  g_free (face);
}

void
pfo_typesetter_prepare (void)
{
  pango_cairo_font_map_get_default ();
}

PfoTypesetter *
pfo_typesetter_new (const char *family)
{
  PfoTypesetter *self = g_new0 (PfoTypesetter, 1);
  cairo_font_options_t *options = cairo_font_options_create ();

  self->family = g_strdup (family);
  self->context = pango_font_map_create_context (pango_cairo_font_map_get_default ());
  cairo_font_options_set_hint_metrics (options, CAIRO_HINT_METRICS_OFF);
  cairo_font_options_set_hint_style (options, CAIRO_HINT_STYLE_SLIGHT);
  cairo_font_options_set_antialias (options, CAIRO_ANTIALIAS_GRAY);
  pango_cairo_context_set_font_options (self->context, options);
  cairo_font_options_destroy (options);
  pango_context_set_round_glyph_positions (self->context, FALSE);
  self->layout = pango_layout_new (self->context);
  pango_layout_set_auto_dir (self->layout, FALSE);
  self->faces = g_ptr_array_new_with_free_func (face_free);
  self->line = g_string_new (NULL);
  return self;
}

void
pfo_typesetter_free (PfoTypesetter *self)
{
  g_free (self->family);
  g_ptr_array_unref (self->faces);
  g_object_unref (self->layout);
  g_object_unref (self->context);
  g_string_free (self->line, TRUE);
  g_free (self);
}

static gboolean
load_glyphs (Face *face)
{
  cairo_scaled_font_t *scaled = pango_cairo_font_get_scaled_font (PANGO_CAIRO_FONT (face->loaded));

  for (guint slot = ' '; slot < N_SLOTS; slot++)
    {
      char letter[] = { slot == 0x7f ? ' ' : (char) slot, '\0' };
      cairo_glyph_t glyph = { 0 }, *glyphs = &glyph;
      cairo_text_extents_t extents;
      int n_glyphs = 1;

      if (scaled == NULL
          || cairo_scaled_font_text_to_glyphs (scaled, 0, 0, slot == ELLIPSIS_SLOT ? ELLIPSIS : letter, -1, &glyphs,
                                               &n_glyphs, NULL, NULL, NULL)
                 != CAIRO_STATUS_SUCCESS
          || glyph.index == 0)
        return FALSE;
      cairo_scaled_font_glyph_extents (scaled, &glyph, 1, &extents);
      face->glyphs[slot] = glyph.index;
      face->advances[slot] = extents.x_advance;
    }
  return TRUE;
}

static const Face *
get_face (PfoTypesetter *self, PfoFont font)
{
  for (guint i = 0; i < self->faces->len; i++)
    {
      const Face *face = g_ptr_array_index (self->faces, i);

      if (face->font.size == font.size && face->font.is_bold == font.is_bold && face->font.is_mono == font.is_mono)
        return face;
    }

  Face *face = g_new0 (Face, 1);

  face->font = font;
  face->description = pango_font_description_new ();
  pango_font_description_set_family (face->description, font.is_mono ? "monospace" : self->family);
  pango_font_description_set_absolute_size (face->description, font.size * PANGO_SCALE);
  pango_font_description_set_weight (face->description, font.is_bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
  face->loaded = pango_context_load_font (self->context, face->description);
  if (face->loaded != NULL && !load_glyphs (face))
    g_clear_object (&face->loaded);
  g_ptr_array_add (self->faces, face);
  return face;
}

/* Takes one character off `text`. Returns -1 for one that the table lacks. */
static int
take_slot (const char **text)
{
  if ((guchar) * *text < 0x80)
    return *(*text)++;
  if (!g_str_has_prefix (*text, ELLIPSIS))
    return -1;
  *text += strlen (ELLIPSIS);
  return ELLIPSIS_SLOT;
}

static void
set_layout (PfoTypesetter *self, const Face *face, const char *text)
{
  pango_layout_set_font_description (self->layout, face->description);
  pango_layout_set_text (self->layout, text, -1);
}

/* NAN where the line needs a layout. */
static double
measure_from_table (const Face *face, const char *text)
{
  double width = 0;

  while (*text != '\0')
    {
      int slot = take_slot (&text);

      if (slot < 0 || face->loaded == NULL)
        return NAN;
      width += face->advances[slot];
    }
  return width;
}

static double
measure (PfoTypesetter *self, const Face *face, const char *text)
{
  double width = measure_from_table (face, text);
  PangoRectangle extents;

  if (!isnan (width))
    return width;
  set_layout (self, face, text);
  pango_layout_get_extents (self->layout, NULL, &extents);
  return (double) extents.width / PANGO_SCALE;
}

static void
clean (GString *line, const char *text, guint max_characters)
{
  g_string_truncate (line, 0);
  for (guint n = 0; *text != '\0'; n++)
    {
      gunichar character = (guchar) *text < 0x80 ? (guchar) *text : g_utf8_get_char_validated (text, -1);
      gboolean is_valid = character < 0x110000;

      if (n == max_characters)
        {
          g_string_append (line, ELLIPSIS);
          return;
        }
      text = is_valid ? g_utf8_next_char (text) : text + 1;
      if (!is_valid || character == 0xfffe || character == 0xffff)
        g_string_append_unichar (line, 0xfffd);
      else if (character < ' ' || (character >= 0x7f && character < 0xa0) || character == 0x2028 || character == 0x2029)
        g_string_append_c (line, ' ');
      else if (character < 0x80)
        g_string_append_c (line, (char) character);
      else
        g_string_append_unichar (line, character);
    }
}

/* The number of bytes of `text` that fit. */
static gsize
count_fitting (PfoTypesetter *self, const Face *face, const char *text, double room)
{
  int index, trailing;

  if (isnan (measure_from_table (face, text)))
    {
      set_layout (self, face, text);
      pango_layout_xy_to_index (self->layout, (int) (fmax (room, 0) * PANGO_SCALE), 0, &index, &trailing);
      return index;
    }

  const char *end = text;

  for (const char *next = text; *next != '\0'; end = next)
    if ((room -= face->advances[take_slot (&next)]) < 0)
      break;
  return end - text;
}

/* A name that was shortened in the middle loses more there, rather than get a second ellipsis. Returns FALSE
 * where too little would be left of its head. */
static gboolean
narrow_middle (PfoTypesetter *self, const Face *face, double max_width, double *width)
{
  GString *line = self->line;
  const char *mark = strstr (line->str, ELLIPSIS);

  /* Those of "f(…)" and "T<…>" stand for something else. */
  while (mark != NULL && (mark == line->str || mark[-1] == '(' || mark[-1] == '<'))
    mark = strstr (mark + 1, ELLIPSIS);
  if (mark == NULL)
    return FALSE;

  g_autofree char *tail = g_strdup (mark);
  double room = max_width - measure (self, face, tail);

  if (room < max_width / 3)
    return FALSE;
  g_string_truncate (line, mark - line->str);
  g_string_append (g_string_truncate (line, count_fitting (self, face, line->str, room)), tail);
  *width = measure (self, face, line->str);
  return *width <= max_width;
}

const char *
pfo_typesetter_fit (PfoTypesetter *self, const char *text, PfoFont font, double max_width, double *width)
{
  const Face *face = get_face (self, font);
  GString *line = self->line;

  /* Room that was made by measuring this very text must not fail on a rounding error. */
  max_width += 0.01;
  clean (line, text != NULL ? text : "", MAX_LINE_CHARACTERS);
  *width = measure (self, face, line->str);
  if (*width <= max_width)
    return line->str;

  if (narrow_middle (self, face, max_width, width))
    return line->str;

  gsize length = count_fitting (self, face, line->str, max_width - measure (self, face, ELLIPSIS));

  /* Kerning and right-to-left text can leave the first guess too wide. */
  for (; length > 0; length = g_utf8_prev_char (line->str + length) - line->str)
    {
      if (!g_str_has_suffix (g_string_truncate (line, length)->str, ELLIPSIS))
        g_string_append (line, ELLIPSIS);
      *width = measure (self, face, line->str);
      if (*width <= max_width)
        return line->str;
    }
  *width = 0;
  return "";
}

/* A name without spaces breaks at a joint: after "_" or "::", or before a capital. */
static gsize
break_name (const char *text, gsize fitting)
{
  for (gsize end = fitting; end >= MIN_PIECE_BYTES; end--)
    if ((strchr ("_:./-<", text[end - 1]) != NULL && text[end] != text[end - 1])
        || (g_ascii_islower (text[end - 1]) && g_ascii_isupper (text[end])))
      return end;
  return MAX (fitting, (gsize) (g_utf8_next_char (text) - text));
}

GStrv
pfo_typesetter_wrap (PfoTypesetter *self, const char *text, PfoFont font, double width, guint max_lines)
{
  const Face *face = get_face (self, font);
  g_autoptr (GStrvBuilder) lines = g_strv_builder_new ();

  clean (self->line, text, MAX_PARAGRAPH_CHARACTERS);

  const char *rest = g_strstrip (self->line->str);

  for (guint n = 1; *rest != '\0'; n++)
    {
      gsize length = strlen (rest);

      if (n < max_lines && measure (self, face, rest) > width + 0.01)
        {
          gsize fitting = count_fitting (self, face, rest, width);
          const char *space = memrchr (rest, ' ', fitting + 1);

          /* A figure stays with its unit. */
          if (space != NULL && space > rest && g_ascii_isdigit (space[-1]) && memrchr (rest, ' ', space - rest) != NULL)
            space = memrchr (rest, ' ', space - rest);
          length = space != NULL ? (gsize) (space - rest) : break_name (rest, fitting);
        }

      g_autofree char *line = g_strndup (rest, length);

      g_strv_builder_add (lines, line);
      rest += length + strspn (rest + length, " ");
    }
  return g_strv_builder_end (lines);
}

void
pfo_typesetter_draw (PfoTypesetter *self, cairo_t *cr, const char *text, PfoFont font, double x, double baseline)
{
  const Face *face = get_face (self, font);
  cairo_glyph_t glyphs[MAX_LINE_CHARACTERS + 1];
  guint n_glyphs = 0;

  if (face->loaded == NULL || isnan (measure_from_table (face, text)))
    {
      set_layout (self, face, text);
      cairo_move_to (cr, x, baseline);
      pango_cairo_show_layout_line (cr, pango_layout_get_line_readonly (self->layout, 0));
      cairo_new_path (cr);
      return;
    }

  while (*text != '\0' && n_glyphs < G_N_ELEMENTS (glyphs))
    {
      int slot = take_slot (&text);

      glyphs[n_glyphs++] = (cairo_glyph_t){ face->glyphs[slot], x, baseline };
      x += face->advances[slot];
    }
  cairo_set_scaled_font (cr, pango_cairo_font_get_scaled_font (PANGO_CAIRO_FONT (face->loaded)));
  cairo_show_glyphs (cr, glyphs, (int) n_glyphs);
}

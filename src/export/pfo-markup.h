/* Writing HTML and SVG. */
#pragma once

#include <glib.h>

/* Appends `text` so that it stays text, in an element or a quoted attribute. What XML forbids becomes U+FFFD. */
void pfo_markup_append_text (GString *out, const char *text);

/* <tag class="css_class">text</tag>; nothing where `text` is NULL. `css_class` may be NULL. */
void pfo_markup_append_element (GString *out, const char *tag, const char *css_class, const char *text);

/* ` name="text"` */
void pfo_markup_append_attribute (GString *out, const char *name, const char *text);

/* ` name="1.5"`, to two decimals and in no locale. */
void pfo_markup_append_length (GString *out, const char *name, double length);

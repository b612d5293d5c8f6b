/* Reading the geometry of charts and slides. */
#pragma once

#include "chart/pfo-scene.h"

/* Whether `words` stand in the scene's lines, read in order. */
gboolean test_scene_says (const PfoScene *scene, const char *words);

/* Asserts that the scene draws, that every shape is finite, and that no text leaves the scene or overlaps another. */
void test_assert_scene_is_tidy (const PfoScene *scene);

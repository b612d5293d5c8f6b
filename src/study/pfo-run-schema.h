/* The saved name and type of every field of a run. The names are the file format: never change or reuse one. A field
 * that an older file lacks is read as zero, NULL or absent. */
#pragma once

#include "study/pfo-run-pack.h"

typedef enum
{
  PFO_FIELD_32,
  PFO_FIELD_64,
  PFO_FIELD_DOUBLE,
  PFO_FIELD_TEXT,
} PfoFieldType;

typedef struct
{
  const char *name;
  gsize offset;
  PfoFieldType type;
  PfoTextKind kind;
} PfoField;

/* An array of structs, which its owner holds as a GArray at `offset`. */
typedef struct
{
  const char *name;
  gsize offset;
  const PfoField *fields;
} PfoSchemaTable;

/* Each ends with an entry whose name is NULL. */
extern const PfoField pfo_run_fields[];
extern const PfoField pfo_profile_fields[];
extern const PfoField pfo_sample_fields[];
extern const PfoField pfo_number_cell_fields[];
extern const PfoField pfo_text_cell_fields[];
extern const PfoSchemaTable pfo_run_tables[];
extern const PfoSchemaTable pfo_profile_tables[];

static inline gsize
pfo_field_saved_size (const PfoField *field)
{
  return field->type == PFO_FIELD_32 || field->type == PFO_FIELD_TEXT ? 4 : 8;
}

static inline const GVariantType *
pfo_field_saved_type (const PfoField *field)
{
  return (const GVariantType *) (field->type == PFO_FIELD_64 ? "at" : field->type == PFO_FIELD_DOUBLE ? "ad" : "au");
}

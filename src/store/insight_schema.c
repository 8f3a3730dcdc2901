#include "store/schema.h"

/* A link whose concept is NULL says that the category has none. The key never leaves the
 * workspace, so nobody can work out a pseudonym from a list of student ids. */
const char INSIGHT_SCHEMA[] =
    "CREATE TABLE concept_links (dataset INTEGER NOT NULL, category TEXT NOT NULL, concept TEXT);"
    "CREATE TRIGGER forget_concept_links AFTER DELETE ON datasets"
    "  BEGIN DELETE FROM concept_links WHERE dataset = old.id; END;"

    "CREATE TABLE pseudonym_key (key INTEGER NOT NULL);"
    "INSERT INTO pseudonym_key VALUES (random());";

/* Adding answers as they are given, at a cost that does not depend on the dataset's size. */
#pragma once

#include "data/response.h"
#include "store/workspace.h"

typedef struct {
    const char *student, *question; /* their ids; new ones are added */
    const char *name, *group;       /* for a new student; NULL for none */
    const char *const *concepts;    /* for a new question */
    int concept_count;
    const char *choice; /* NULL for none */
    Response response;  /* from RESPONSE_NONE; its id, student, question and choice are not read */
} NewAnswer;

/* The id and the concept under which append_answers stores these, which differ after a merge or a
 * renaming. Each is left alone, or replaced by a text in the arena. */
bool append_resolve_student(Workspace *workspace, int64_t dataset, const char **id, Arena *arena,
                            Error *error);
bool append_resolve_concept(Workspace *workspace, int64_t dataset, const char **concept,
                            Arena *arena, Error *error);

/* One durable commit, of all or none. Answers appended with no other change between them are one
 * change in the dataset's history. Refuses a student who was forgotten. */
bool append_answers(Workspace *workspace, int64_t dataset, const NewAnswer *answers, int count,
                    Error *error);

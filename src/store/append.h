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

/* One durable commit, of all or none. Answers appended with no other change between them are one
 * change in the dataset's history. Refuses a student who was forgotten. */
bool append_answers(Workspace *workspace, int64_t dataset, const NewAnswer *answers, int count,
                    Error *error);

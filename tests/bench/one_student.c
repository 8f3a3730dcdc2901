/* Times appending one answer and reading one student: one_student WORKSPACE DATASET STUDENTS.
 * The students are s1 to sSTUDENTS. Prints the seconds that each takes, by the clock and of CPU. */
#include "store/append.h"
#include "store/log_load.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { TIMES = 1000, STRIDE = 7919 };

static double seconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static bool time_steps(Workspace *workspace, const Log *log, long students, bool appends,
                       Error *error) {
    double wall = seconds(CLOCK_MONOTONIC), cpu = seconds(CLOCK_PROCESS_CPUTIME_ID);
    Arena arena = {0};
    bool ok = true;
    for (long i = 0; ok && i < TIMES; i++) {
        char student[32];
        snprintf(student, sizeof student, "s%ld", 1 + i * STRIDE % students);
        NewAnswer answer = {student, log->questions.text[i % log->questions.count],
                            .response = RESPONSE_NONE};
        Responses history;
        ok = appends ? append_answers(workspace, log->dataset, &answer, 1, error)
                     : log_read_student(workspace, log, student, &arena, &history, error) &&
                           (history.count || error_set(error, "%s has no responses", student));
        arena_reset(&arena);
    }
    arena_free(&arena);
    printf("{\"what\": \"%s\", \"seconds\": %g, \"cpu\": %g}\n", appends ? "append" : "read",
           (seconds(CLOCK_MONOTONIC) - wall) / TIMES,
           (seconds(CLOCK_PROCESS_CPUTIME_ID) - cpu) / TIMES);
    return ok;
}

int main(int count, char **words) {
    Error error = {.message = "usage: one_student WORKSPACE DATASET STUDENTS"};
    Log log = {0};
    long students = count == 4 ? strtol(words[3], NULL, 10) : 0;
    Workspace *workspace = students > 0 ? workspace_open(words[1], false, &error) : NULL;
    bool ok = workspace && log_load_questions(workspace, words[2], &log, &error) &&
              time_steps(workspace, &log, students, false, &error) &&
              time_steps(workspace, &log, students, true, &error);
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    log_free(&log);
    workspace_close(workspace);
    return !ok;
}

/* chances WORKSPACE DATASET FILE: the measured chance for each student, tab and question in FILE.
 */
#include "app/views.h"

#include <stdio.h>
#include <stdlib.h>

static bool print_chances(const Insight *insight, FILE *pairs, Error *error) {
    const Log *log = insight->log;
    Posterior posterior = {0};
    char id[64], question_id[64];
    bool ok = true;
    while (ok && fscanf(pairs, " %63[^\t]\t%63[^\n]", id, question_id) == 2) {
        int student, number = names_find(&log->questions, question_id);
        ok = (number >= 0 || error_set(error, "no question %s", question_id)) &&
             views_find_student(log, id, &student, error) &&
             insight_posterior(insight, student, ALL_ANSWERS, &posterior, error);
        if (ok) {
            IrtQuestion question = calibration_question(&insight->calibration, log, number);
            printf("%.5f\n", posterior_chance(&posterior, &question));
        }
    }
    posterior_free(&posterior);
    return ok;
}

int main(int argc, char **argv) {
    FILE *pairs = argc == 4 ? fopen(argv[3], "r") : NULL;
    if (!pairs)
        return EXIT_FAILURE;
    Error error;
    Log log = {0};
    Insight insight = {0};
    Workspace *workspace = workspace_open(argv[1], true, &error);
    bool ok = workspace && log_load(workspace, argv[2], &log, NULL, &error) &&
              views_open(workspace, &log, NULL, &insight, NULL, &error) &&
              print_chances(&insight, pairs, &error);
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    insight_close(&insight);
    log_free(&log);
    workspace_close(workspace);
    fclose(pairs);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

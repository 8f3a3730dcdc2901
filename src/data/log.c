#include "data/log.h"

const char *log_class_at(const Log *log, int student, double time) {
    int low = 0, high = log->move_count;
    while (low < high) { /* the student's first move after `time` */
        int middle = (low + high) / 2;
        const ClassMove *move = &log->moves[middle];
        if (move->student < student || (move->student == student && !(time < move->time)))
            low = middle + 1;
        else
            high = middle;
    }
    return low < log->move_count && log->moves[low].student == student
               ? log->moves[low].before
               : log->student_group[student];
}

float log_maximum(const Log *log, size_t response) {
    if (log->maximum && log->maximum[response] > 0)
        return log->maximum[response];
    float full = log->full_marks ? log->full_marks[log->question[response]] : 0;
    return full > 0 ? full : 1;
}

float log_points(const Log *log, size_t response) {
    return log->points && !isnan(log->points[response])
               ? log->points[response]
               : (float)log->correct[response] * log_maximum(log, response);
}

void log_free(Log *log) {
    names_free(&log->students);
    names_free(&log->questions);
    names_free(&log->concepts);
    names_free(&log->choices);
    names_free(&log->strands);
    arena_free(&log->storage);
    *log = (Log){0};
}

const char *log_question_label(const Log *log, int question) {
    static const char JOIN[] = " / ";
    const char *id = log->questions.text[question];
    if (log->assessment[question] < 0)
        return id;
    const char *test = log->assessments[log->assessment[question]].name;
    size_t length = strlen(test);
    bool scoped = !strncmp(id, test, length) && !strncmp(id + length, JOIN, strlen(JOIN));
    return scoped ? id + length + strlen(JOIN) : id;
}

#include "data/ease.h"

FirstAttempts first_attempts_start(const Log *log, const char *class_name, Arena *arena) {
    return (FirstAttempts){log, class_name, ARENA_NEW(arena, int, log->questions.count)};
}

Ease *ease_count(const Log *log, const char *class_name, Arena *arena) {
    Ease *ease = ARENA_NEW(arena, Ease, log->questions.count);
    FirstAttempts attempts = first_attempts_start(log, class_name, arena);
    if (arena->failed)
        return NULL;
    for (int s = 0; s < log->students.count; s++)
        for (size_t i = log->first[s]; i < log->first[s + 1]; i++)
            if (first_attempts_take(&attempts, s, i)) {
                ease[log->question[i]].students++;
                ease[log->question[i]].shares += responses_score(&log->all, i);
            }
    return ease;
}

/* The students that a model is to read, and what it is to predict for them. */
#pragma once

#include "trace/model.h"

typedef struct {
    const Inquiry *inquiries;
    int count;
    bool every_response; /* predict each response into `p`; there are no probes */
    bool training;       /* statistics are cross-fitted (see Sample), and windows do not overlap */
} Workload;

/* Where an asked question's results belong. */
typedef struct {
    const Inquiry *inquiry;
    int index;
} Origin;

/* A probe reads the state before a row, so the last probe needs a row of its own. */
static inline int workload_rows(const Workload *workload, const Inquiry *inquiry) {
    if (workload->every_response)
        return (int)inquiry->history.count;
    return inquiry->probe_count ? inquiry->probes[inquiry->probe_count - 1].after + 1 : 0;
}

/* Responses to read and probes to answer. */
static inline int64_t workload_work(const Workload *workload) {
    int64_t work = 0;
    for (int i = 0; i < workload->count; i++)
        work +=
            workload_rows(workload, &workload->inquiries[i]) + workload->inquiries[i].probe_count;
    return work;
}

#pragma once
#include <stdlib.h>
#define X(name, usual)                                                                             \
    ({                                                                                             \
        static float v_ = -12345;                                                                  \
        if (v_ == -12345) {                                                                        \
            const char *t_ = getenv(#name);                                                        \
            v_ = t_ ? strtof(t_, 0) : (usual);                                                     \
        }                                                                                          \
        v_;                                                                                        \
    })

#include "store/schema.h"

const char INSIGHT_SCHEMA[] = "";

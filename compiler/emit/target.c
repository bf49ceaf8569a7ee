#include "emit/target.h"

const char *const SEMANTICS_NAMES[] = {"exact", "product", "godel", "lukasiewicz", NULL};
const char *const STYLE_NAMES[] = {"unrolled", "table", NULL};

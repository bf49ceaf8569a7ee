// Reelay needs CUDD only for quantifiers over data, which no pattern here has. This folder comes
// first on the include path, and leaves those out.
#pragma once
struct BDD {};

/* Which file each of a theory's readings gets from --data or --test. */
#ifndef THEORY_FILES_H
#define THEORY_FILES_H

#include "base/options.h"
#include "base/text.h"
#include "ltlfc_theory.h"

/* Each word is NAME=FILE, or FILE where only one name could be meant. A name is a source's, or that
 * of a domain or predicate read from it. Sets `paths`, by reading, for all readings of that source.
 */
bool files_assign(const ltlfc_theory *theory, const char *option, const OptionValues *words,
                  const char **paths, Error *error);

#endif

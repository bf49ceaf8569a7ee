/* Constants and facts join the knowledge base here, whether they are written out or in a table. */
#include "base/text.h"
#include "syntax/ltn/reader.h"

#include <string.h>

void ltn_sample(KbDomain *domain) {
    bool is_list = domain->written && domain->about.contents == LTLFC_NAMES;
    domain->about.sampled = !domain->about.classes && !is_list;
}

bool ltn_add_constant(LtnReader *reader, KbDomain *domain, const char *name, const float *vector,
                      size_t width, Error *error) {
    size_t count = domain->constants.list.count;
    if (count == KB_MAX_RANGE)
        return fail(error, STATUS_LIMIT, "a domain may have %d constants at most", KB_MAX_RANGE);
    if (names_intern(&domain->constants, name) != count)
        return fail(error, STATUS_INPUT, "%s already has a constant '%s'", domain->about.name,
                    name);
    domain->about.learns |= !vector;
    if (!vector)
        return true;
    if (width > KB_MAX_WIDTH)
        return fail(error, STATUS_LIMIT, "a vector may have %d numbers at most", KB_MAX_WIDTH);
    if (domain->about.width == 0)
        domain->about.width = (uint32_t)width;
    if (width != domain->about.width)
        return fail(error, STATUS_INPUT, "'%s' has %zu number%s, but the vectors of %s have %u",
                    name, width, plural(width), domain->about.name, domain->about.width);
    if ((reader->number_count += width) > KB_MAX_NUMBERS)
        return fail(error, STATUS_LIMIT, "the fixed vectors may hold %d numbers in all",
                    KB_MAX_NUMBERS);
    VEC_PUSH(domain->fixed, (uint32_t)count);
    for (size_t i = 0; i < width; i++)
        VEC_PUSH(domain->values, vector[i]);
    return true;
}

bool ltn_add_fact(LtnReader *reader, KbSymbol *predicate, KbFact fact, Error *error) {
    if (++reader->fact_count > KB_MAX_FACTS)
        return fail(error, STATUS_LIMIT, "the limit is %d facts", KB_MAX_FACTS);
    uint32_t *constants = arena_allocate(&reader->kb->arena, KB_MAX_ARITY, sizeof *constants);
    memcpy(constants, fact.constants, predicate->about.arity * sizeof *constants);
    fact.constants = constants;
    for (uint32_t i = 0; i < predicate->about.arity; i++)
        ltn_sample(&reader->kb->domains.items[predicate->about.domains[i]]);
    if (fact.negated) {
        double low = 1 - fact.high;
        fact.high = 1 - fact.low;
        fact.low = low;
    }
    VEC_PUSH(predicate->facts, fact);
    return true;
}

/* Time passes with no event: none will come before `now`. A deadline before `now` is missed. An
 * event from before the latest time given counts as happening at that time. */
${linkage}${name}_verdict ${name}_advance(${name}_monitor *m, int64_t now);
/* Whether a window in time has held more than there is room for (ltlfc's --capacity, here
 * ${capacity}). Until it is reset, that rule may count too few failures, and unless its verdict is
 * final, it is ${NAME}_VIOLATED_SO_FAR and ${name}_finish is false: neither is then known. */
${linkage}bool ${name}_overflowed(const ${name}_monitor *m);

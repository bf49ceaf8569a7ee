/* On Cortex-M0, GCC would call its library for a jump table, or a loop that clears. */
#if defined(__thumb__) && !defined(__thumb2__) && defined(__GNUC__) && !defined(__clang__)
#pragma GCC push_options
#pragma GCC optimize("no-jump-tables", "no-tree-loop-distribute-patterns")
#endif

${code}
#if defined(__thumb__) && !defined(__thumb2__) && defined(__GNUC__) && !defined(__clang__)
#pragma GCC pop_options
#endif

/* The rules run side by side, because their product is too large. Where they conflict, the spec
 * stays ${NAME}_VIOLATED_SO_FAR until one rule is violated by itself. */
#define ${NAME}_SEES_CONFLICTS 0

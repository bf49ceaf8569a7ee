/* The rules run side by side, without their product. Where they conflict, the spec stays
 * ${NAME}_VIOLATED_SO_FAR until one rule is violated by itself. */
#define ${NAME}_SEES_CONFLICTS 0

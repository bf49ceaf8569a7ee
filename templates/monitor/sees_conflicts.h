/* The spec's verdict comes from the product of all its rules, so a conflict between rules shows as
 * ${NAME}_VIOLATED at the earliest step. */
#define ${NAME}_SEES_CONFLICTS 1

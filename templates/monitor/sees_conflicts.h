/* A conflict between rules shows as ${NAME}_VIOLATED at the earliest step. */
#define ${NAME}_SEES_CONFLICTS 1

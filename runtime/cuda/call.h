/* What the host tells the kernels of a training step. This header is C and C++. */
#ifndef CUDA_CALL_H
#define CUDA_CALL_H

#include "data/warp.h"
#include "train/terms.h"

/* To the host, a pointer into the device's memory is only a number. */
#ifdef __cplusplus
#define ON_DEVICE(Type) Type * /* NOLINT: a type cannot be in brackets */
#else
#define ON_DEVICE(Type) uint64_t
#endif

enum { MEAN_THREADS = 256, DESCENT_THREADS = 256, DESCENT_WIDTH = 32 };

typedef enum {
    STAGE_WEIGHTED,
    STAGE_MAXIMUM,
    STAGE_MEAN,
    STAGE_DROPOUT,
    STAGE_ELU,
    STAGE_TANH,
    STAGE_SIGMOID,
} StageKind;

/* The batch's inputs are rows, sorted by classifier. */
typedef struct {
    ON_DEVICE(const void) values;
    uint64_t reading;
    uint32_t number; /* in the Batch */
    uint32_t known;  /* whether there is a reading */
} BatchRow;

/* One classifier's rows: its frames, and then the batch's labels. */
typedef struct {
    uint32_t first, frame_count, count;
} BatchStack;

typedef struct {
    uint32_t first_step, length; /* among the batch's steps */
    uint8_t accepted, unlabelled;
} BatchSequence;

/* A restart's own memory. The tables of rows are as wide as the largest classifier. */
typedef struct {
    ON_DEVICE(float) parameters;
    ON_DEVICE(float) first_moments;
    ON_DEVICE(float) second_moments;
    ON_DEVICE(double) totals;      /* of the loss, the right labels, and the loss of labels */
    ON_DEVICE(float) values;       /* [row][the inputs of all the stages] */
    ON_DEVICE(float) gradients;    /* [block][by those], where shared memory is too small */
    ON_DEVICE(float) partial;      /* [block][parameter]: the gradient of a block's rows */
    ON_DEVICE(float) probs;        /* [row][symbol] */
    ON_DEVICE(float) clean;        /* the same before distortion */
    ON_DEVICE(float) grads;        /* the gradient by the logits, and scratch before that */
    ON_DEVICE(float) by_means;     /* [classifier][3][symbol]: balance's slopes, and two boosts */
    ON_DEVICE(float) columns;      /* [3][step][column]: the layer's input, its gradient, scratch */
    ON_DEVICE(float) results;      /* [step][the widest result that is asked for] */
    ON_DEVICE(float) scores;       /* [sequence][6]: log_probs, their gradient, loss, rightness */
    ON_DEVICE(float) label_losses; /* [step + row]: shares of the mean over marks, or labels */
    ON_DEVICE(void) workspace;     /* the layer's */
} RestartMemory;

typedef struct {
    RestartMemory memory;
    Objective objective;
    Augmentation distortion;
    /* Adam's, with its corrections folded in. */
    float first_decay, second_decay, rate, epsilon, shrink;
} BatchMove;

typedef struct {
    ON_DEVICE(const BatchMove) moves; /* one for each row of the grid */
    ON_DEVICE(const BatchStack) stacks;
    ON_DEVICE(const BatchRow) rows;
    ON_DEVICE(const BatchSequence) sequences;
    ON_DEVICE(const uint32_t) places;   /* [input's number]: its row */
    ON_DEVICE(const uint32_t) givens;   /* [step][given] */
    ON_DEVICE(const uint32_t) marks;    /* [step][verdict, state], if there are any */
    ON_DEVICE(const PixelScale) scales; /* [channel] */
    uint64_t seed;
    uint32_t move_count, row_count, sequence_count, step_count;
    uint32_t verdict_count, state_count; /* of the marks */
    uint32_t known_count;                /* rows that have a reading */
    uint32_t net_blocks;                 /* for each classifier, which share out its rows */
    uint32_t needs_means;
} StepCall;

#endif

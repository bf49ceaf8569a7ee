/* One thread's inputs to one classifier in a training step: its frames, and then its labelled
 * images. They are read where they lie, and distorted a piece at a time, so that memory does not
 * grow with a recording's length. */
#ifndef TRAIN_STACK_H
#define TRAIN_STACK_H

#include "train/stepper.h"

typedef struct {
    uint32_t number; /* in the batch */
    uint32_t label;  /* among the data set's, or NO_LABEL */
} Entry;

typedef struct {
    const Model *model;
    const Samples *images;
    uint32_t classifier;
    size_t frame_count, count;
    const void **inputs;
    Entry *entries;
    float *probs, *grads, *clean, *tempered; /* [input][symbol] */
    /* The piece in hand. */
    size_t piece_size;
    NetWorkspace *workspace;
    char *distorted;
    const void **shown;
    uint32_t *numbers;
} Stack;

/* For up to `capacity` inputs. Release the stack even after a failure. */
bool stack_init(Stack *stack, const StepperSetup *setup, uint32_t classifier, size_t capacity,
                Error *error);
void stack_free(Stack *stack);

/* Returns the input's row. */
uint32_t stack_push(Stack *stack, uint32_t image, Entry entry);

/* What a pass depends on. `parameters` is laid out like the model's. */
typedef struct {
    const float *parameters;
    Objective objective;
    uint64_t seed;
} StackPass;

/* Fills in `clean` from the frames as they are, and `probs` from all the inputs, distorted. */
void stack_read_clean(Stack *stack, const StackPass *pass);
void stack_forward(Stack *stack, const StackPass *pass);
/* From `grads`, which are by the logits. Adds to a gradient that is laid out like the model's. */
void stack_backward(Stack *stack, const StackPass *pass, float *gradient);

#endif

/* The training step on a GPU. A generated trainer binds these functions to its own kernels. */
#ifndef CUDA_STEPPER_H
#define CUDA_STEPPER_H

#include "cuda/program.h"
#include "train/stepper.h"

void *cuda_stepper_create(const CudaProgram *program, const StepperSetup *setup, Error *error);
bool cuda_stepper_load(void *self, Error *error);
bool cuda_stepper_step(void *self, Batch batch, const Move *moves, size_t move_count, Error *error);
bool cuda_stepper_collect(void *self, Error *error);
void cuda_stepper_destroy(void *self);

#endif

/* Parameters from a plain safetensors file: a PyTorch state_dict, in any float type. */
#ifndef NN_IMPORT_H
#define NN_IMPORT_H

#include "base/safetensors.h"
#include "nn/net.h"

/* Fills the nets' parameters, which follow one another. The file must hold a NAME.weight for each
 * of their weighted layers, with or without a NAME.bias, and nothing else. Layers are matched by
 * shape, and those of equal shape by the numbers in their names, since the format keeps no order.
 */
bool nets_import(Net *const *nets, size_t count, const TensorFile *file, float *parameters,
                 Error *error);

#endif

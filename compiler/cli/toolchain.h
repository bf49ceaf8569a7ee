/* Runs the user's C compiler, as $CC with $CFLAGS and $LDFLAGS, on generated files. */
#ifndef CLI_TOOLCHAIN_H
#define CLI_TOOLCHAIN_H

#include "base/bundle.h"

typedef enum {
    PRODUCT_PROGRAM, /* needs only the C library */
    PRODUCT_TRAINER, /* links the runtime */
    PRODUCT_LIBRARY, /* a shared library that needs only the C library */
    PRODUCT_OBJECT,  /* one relocatable object */
} Product;

typedef enum {
    LINK_SHARED,
    LINK_STATIC,
    LINK_ALL_BUT_LIBC, /* static, for a program that loads the GPU's driver, which needs libc */
} Linkage;

/* Compiles every .c file of the bundle, side by side, in a scratch folder, and links them into
 * `output`, which appears whole or not at all. */
bool toolchain_build(const Bundle *sources, Product product, Linkage linkage, const char *output,
                     Error *error);

#endif

/* Uses all of an exported classifier's released API, and prints what it reads in a pattern. */
#include "eye.h"

#include <stdio.h>

int main(void) {
    static eye_workspace workspace;
    uint8_t image[EYE_HEIGHT * EYE_WIDTH * EYE_CHANNELS];
    for (size_t i = 0; i < sizeof image; i++)
        image[i] = (uint8_t)(i * 37 % 101);
    float probabilities[EYE_SYMBOLS];
    eye_probabilities(&workspace, image, probabilities);
    for (int symbol = 0; symbol < EYE_SYMBOLS; symbol++)
        printf("%.7g\n", probabilities[symbol]);
    printf("%d %d\n", eye_symbol_names[eye_classify(&workspace, image)][0],
           EYE_WORKSPACE_FLOATS > 0);
    return 0;
}

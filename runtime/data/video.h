/* A video's frames, from the ffmpeg program. */
#ifndef DATA_VIDEO_H
#define DATA_VIDEO_H

#include "base/error.h"
#include "nn/shape.h"

/* It may change the pixels. False stops the reading. */
typedef bool FrameHandler(void *context, uint8_t *pixels, Error *error);

/* Hands over every frame once, stretched to `shape`, of one channel or three. */
bool video_read(const char *path, Shape shape, FrameHandler *handler, void *context, Error *error);

#endif

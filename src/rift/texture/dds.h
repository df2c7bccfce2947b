/* DDS: a header, and a picture at several sizes, of which the largest is read. */
#pragma once

#include "texture.h"

/* Fails with ENOTSUP for a sound picture of a kind that we do not read. */
Texture *dds_read(Bytes bytes, Error *error);

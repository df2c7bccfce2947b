/* Pictures whose transparency an editor has replaced by a ground of one colour. */
#pragma once

#include "creaturefs/image/picture.h"

bool picture_is_solid(const Picture *picture);
/* What a pixel of such a picture was before it was flattened, if the old frame had `old` there. */
Colour unflatten(Colour colour, Colour ground, Colour old);

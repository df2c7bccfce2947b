/* Picture files: PNG and Windows BMP. */
#pragma once

#include "creaturefs/image/picture.h"

/* Either kind, told by its signature. The ground point is in its middle. */
Picture *picture_read(Bytes bytes, Error *error);

/* A sound BMP whose pixels have a form that is not read here gives an empty box, and its table. */
Picture *bmp_read(Bytes bytes, Error *error);

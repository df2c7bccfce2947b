/* A game's dialog.tlk. It is no resource, so it is found by its name but never listed or written.
 */
#pragma once

#include "creaturefs/store/source.h"

#define TALK_TABLE "DIALOG.TLK"
#define USUAL_LANGUAGE "en_US"

extern const SourceKind talk_source;

/* Other programs of the user's desktop. They are started with no shell, and never waited for. */
#pragma once

#include "creaturefs/base/error.h"

/* Starts a program that is found on the PATH. `words` ends with NULL. */
bool desktop_start(const char *const *words, Error *error);
/* Shows a notification, if there is a session bus and notify-send. Both texts are plain. */
void desktop_notify(const char *title, const char *text);

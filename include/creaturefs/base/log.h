/* What the user is told: the text of _log.txt, echoed as it comes. */
#pragma once

#include "creaturefs/base/blob.h"

typedef enum { LOG_NOTICE, LOG_WARNING, LOG_DAMAGE, LOG_REFUSED } LogLevel;

/* Adds a line. Control bytes in it are made visible. */
void log_line(LogLevel level, const char *format, ...) PRINTF_LIKE(2);
/* The same, unless this very line was given before: for findings about the game's files. */
void log_once(LogLevel level, const char *format, ...) PRINTF_LIKE(2);
/* Logs a failed look-up once: as damage or, if it may pass, as a warning. */
void log_failure(const Error *error);

/* Replaces the echo to standard error. NULL restores it. */
void log_set_echo(void (*echo)(LogLevel level, const char *text));
/* Adds each new line to `copy` too, as the terminal would show it, until this is given NULL. */
void log_copy_into(Blob *copy);
Bytes log_text(void);
size_t log_damage_count(void);
size_t log_warning_count(void);

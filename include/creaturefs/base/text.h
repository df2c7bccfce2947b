/* Strings as objects, and text as people save it. Only ASCII letters have a case. */
#pragma once

#include "creaturefs/base/blob.h"

char *text_format(const char *format, ...) PRINTF_LIKE(1);
char *text_copy(Bytes bytes);
char *text_lower(const char *text);
/* Cuts blanks off both ends, in place, and returns the new start. */
char *text_trim(char *text);

/* Puts "?" for each control character but those in `kept`, in place, so that a terminal only shows
 * the text. */
void text_make_visible(char *text, const char *kept);

/* Replaces each byte that is no part of a UTF-8 character by "?", in place. */
void text_make_utf8(char *text);

/* A whole decimal integer with an optional sign and nothing else. Too large ones saturate. */
bool text_to_integer(const char *text, long long *value);

/* Cuts the next piece off `*rest` at `separator`, in place. NULL after the last. */
char *text_split(char **rest, char separator);

/* Text from any editor (byte order mark, UTF-16, CR or CR LF) as a string with LF line ends. */
char *text_decode(Bytes bytes, Error *error);

/* A string as one word with no blanks (%XX for them), and back in place. */
char *text_escape(const char *text);
char *text_unescape(char *word);

/* Edits needed to turn one short word into the other, ignoring case. */
size_t text_distance(const char *a, const char *b);

/* What an import has to say. It is gathered, so that every fault is told and a trial tells none. */
#pragma once

#include "creaturefs/base/file.h"
#include "creaturefs/base/log.h"
#include "creaturefs/base/map.h"
#include "creaturefs/base/name.h"

typedef struct {
    LogLevel level; /* LOG_REFUSED for a fault */
    const char *text;
} Remark;

/* An object. */
typedef struct {
    Remark *remarks;
    size_t count, fault_count;
    Map *said;
} Report;

Report *report_new(void);
/* One that it has already is passed over. */
void report_add(Report *report, LogLevel level, const char *format, ...) PRINTF_LIKE(3);
void report_fault(Report *report, const Error *error);
void report_take(Report *report, const Report *other);
/* Logs the faults, or all the rest. */
void report_log(const Report *report, bool faults);

/* "; did you mean X?" if one of the names is close to the word, else "". */
Name suggestion(const char *word, const Strings *names);

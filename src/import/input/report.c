#include "report.h"

#include "creaturefs/base/hash.h"
#include "creaturefs/base/name.h"
#include "creaturefs/base/text.h"

#include <string.h>

Report *report_new(void)
{
    Report *report = NEW(Report);
    report->said = object_adopt(report, map_new());
    return report;
}

void report_add(Report *report, LogLevel level, const char *format, ...)
{
    SCOPED Blob *text = blob_new();
    BLOB_PRINT_REST(text, format);
    uint64_t key = hash_bytes(0, bytes_of(text));
    if (map_get(report->said, key))
        return;
    map_put(report->said, key, report);
    APPEND(report, report->remarks, report->count) =
        (Remark){level, object_adopt(report, text_copy(bytes_of(text)))};
    report->fault_count += level == LOG_REFUSED;
}

void report_fault(Report *report, const Error *error)
{
    report_add(report, LOG_REFUSED, "%s", error->text);
}

void report_take(Report *report, const Report *other)
{
    for (size_t i = 0; i < other->count; i++)
        report_add(report, other->remarks[i].level, "%s", other->remarks[i].text);
}

void report_log(const Report *report, bool faults)
{
    for (size_t i = 0; i < report->count; i++)
        if ((report->remarks[i].level == LOG_REFUSED) == faults)
            log_line(report->remarks[i].level, "%s", report->remarks[i].text);
}

Name suggestion(const char *word, const Strings *names)
{
    const char *best = NULL;
    size_t least = strlen(word) / 3 + 2;
    for (size_t i = 0; i < names->count; i++) {
        size_t distance = text_distance(word, names->items[i]);
        if (distance < least) {
            least = distance;
            best = names->items[i];
        }
    }
    return best ? name_format("; did you mean %s?", best) : "";
}

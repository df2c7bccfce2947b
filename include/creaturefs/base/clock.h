/* Time in nanoseconds. */
#pragma once

#include <stdint.h>
#include <time.h>

#define MILLISECOND INT64_C(1000000)
#define SECOND INT64_C(1000000000)

static inline int64_t time_from(struct timespec time)
{
    /* Some 290 years either side of 1970 fit; files can claim more. */
    const int64_t most = INT64_MAX / SECOND - 2;
    int64_t seconds = time.tv_sec > most ? most : time.tv_sec < -most ? -most : time.tv_sec;
    return seconds * SECOND + time.tv_nsec;
}

static inline struct timespec time_split(int64_t time)
{
    int64_t rest = (time % SECOND + SECOND) % SECOND;
    return (struct timespec){(time_t)((time - rest) / SECOND), (long)rest};
}

static inline int64_t clock_read(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return time_from(now);
}

/* Since 1970, for files. */
static inline int64_t clock_wall(void)
{
    return clock_read(CLOCK_REALTIME);
}

/* Never goes back, for timers. */
static inline int64_t clock_steady(void)
{
    return clock_read(CLOCK_MONOTONIC);
}

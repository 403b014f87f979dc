// Clocks and the calendar.
#pragma once
#include <cu2rs/libc.h>
#include <sys/types.h>

#define CLOCKS_PER_SEC 1000000L
#define CLOCK_REALTIME 0
#define CLOCK_MONOTONIC 1
#define CLOCK_PROCESS_CPUTIME_ID 2
#define CLOCK_THREAD_CPUTIME_ID 3
#define CLOCK_MONOTONIC_RAW 4
__NAMED(long, CLOCKS_PER_SEC, "libc::CLOCKS_PER_SEC")
__NAMED(int, CLOCK_REALTIME, "libc::CLOCK_REALTIME")
__NAMED(int, CLOCK_MONOTONIC, "libc::CLOCK_MONOTONIC")

struct [[rust("libc::CalendarTime")]] tm {
  int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst;
  long tm_gmtoff;
  const char *tm_zone;
};

[[rust("libc::clock()")]] [[rust_device("thread::clock()")]] __ANYWHERE clock_t clock();
[[rust_borrowing("libc::seconds_now()")]] __LIBC(1, time_t, time, (time_t *))
__LIBC(2, double, difftime, (time_t, time_t))
__LIBC(1, time_t, mktime, (tm *))
__LIBC(1, tm *, localtime, (const time_t *))
__LIBC(1, tm *, gmtime, (const time_t *))
__LIBC(1, char *, ctime, (const time_t *))
__LIBC(1, char *, asctime, (const tm *))
__LIBC(4, size_t, strftime, (char *, size_t, const char *, const tm *))
__POSIX(2, tm *, localtime_r, (const time_t *, tm *))
__POSIX(2, tm *, gmtime_r, (const time_t *, tm *))
[[rust_borrowing("libc::clock_time($0, &mut $place1)")]] __POSIX(2, int, clock_gettime, (clockid_t, timespec *))
__POSIX(2, int, clock_getres, (clockid_t, timespec *))
__POSIX(2, int, nanosleep, (const timespec *, timespec *))

namespace std {
using ::clock;
using ::clock_t;
using ::time_t;
using ::timespec;
using ::tm;
}

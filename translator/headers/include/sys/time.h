// gettimeofday.
#pragma once
#include <time.h>

struct [[rust("libc::TimeZone")]] timezone { int tz_minuteswest, tz_dsttime; };

[[rust_borrowing("libc::time_of_day(&mut $place0)")]] __POSIX(2, int, gettimeofday, (timeval *, void *))
[[rust("libc::timersub($0, $1, $2)")]] void __timersub(const timeval *, const timeval *, timeval *);
#define timersub __timersub

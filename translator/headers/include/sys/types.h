// POSIX's integer types on 64-bit Linux.
#pragma once
#include <cu2rs/prelude.h>

typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long long int64_t;
typedef unsigned char u_char, u_int8_t;
typedef unsigned short ushort, u_short, u_int16_t;
typedef unsigned int uint, u_int, u_int32_t, mode_t, uid_t, gid_t, useconds_t;
typedef unsigned long ulong, u_long;
typedef unsigned long long u_int64_t;
typedef int pid_t, clockid_t;
typedef long ssize_t, off_t, time_t, clock_t, suseconds_t;

struct [[rust("libc::TimeVal")]] [[rust_default]] timeval {
  time_t tv_sec;
  suseconds_t tv_usec;
};
struct [[rust("libc::TimeSpec")]] [[rust_default]] timespec {
  time_t tv_sec;
  long tv_nsec;
};

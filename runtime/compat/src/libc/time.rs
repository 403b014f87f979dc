//! The structs of the time functions, with the fields and layout that they have on 64-bit Linux.

use rsycl::prelude::{ConstPtr, Ptr};

/// The ticks of [`clock`](super::clock) in a second.
pub const CLOCKS_PER_SEC: i64 = 1_000_000;
/// The wall clock.
pub const CLOCK_REALTIME: i32 = 0;
/// The clock that never steps back.
pub const CLOCK_MONOTONIC: i32 = 1;

c_structs! {
    /// `struct timeval`.
    TimeVal { tv_sec, tv_usec: i64 }
    /// `struct timespec`.
    TimeSpec { tv_sec, tv_nsec: i64 }
    /// `struct timezone`.
    TimeZone { tz_minuteswest, tz_dsttime: i32 }
    /// `struct tm`.
    CalendarTime {
        tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst: i32;
        tm_gmtoff: i64;
        tm_zone: ConstPtr<i8>
    }
    /// `struct tms`.
    ProcessTimes { tms_utime, tms_stime, tms_cutime, tms_cstime: i64 }
    /// `struct rusage`.
    ResourceUsage {
        ru_utime, ru_stime: TimeVal;
        ru_maxrss, ru_ixrss, ru_idrss, ru_isrss, ru_minflt, ru_majflt, ru_nswap,
        ru_inblock, ru_oublock, ru_msgsnd, ru_msgrcv, ru_nsignals, ru_nvcsw, ru_nivcsw: i64
    }
}

/// `time(NULL)`.
pub fn seconds_now() -> i64 {
    // SAFETY: `time` takes null.
    unsafe { super::time(Ptr::null()) }
}

/// `gettimeofday(&now, NULL)`.
pub fn time_of_day(now: &mut TimeVal) -> i32 {
    // SAFETY: `now` is valid for the call, and the zone may be null.
    unsafe { super::gettimeofday(Ptr::new(now), Ptr::null()) }
}

/// `clock_gettime(clock, &now)`.
pub fn clock_time(clock: i32, now: &mut TimeSpec) -> i32 {
    // SAFETY: `now` is valid for the call.
    unsafe { super::clock_gettime(clock, Ptr::new(now)) }
}

/// Stores `end − start`.
///
/// # Safety
/// The pointers must be valid.
pub unsafe fn timersub(end: ConstPtr<TimeVal>, start: ConstPtr<TimeVal>, mut result: Ptr<TimeVal>) {
    let microseconds = (end.tv_sec - start.tv_sec) * 1_000_000 + end.tv_usec - start.tv_usec;
    *result = TimeVal {
        tv_sec: microseconds.div_euclid(1_000_000),
        tv_usec: microseconds.rem_euclid(1_000_000),
    };
}

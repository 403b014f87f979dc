//! CUDA's error codes, and the last error of each thread.

use std::cell::Cell;
use std::ffi::CStr;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use rsycl::prelude::ConstPtr;
use rsycl::{Error, ErrorKind, Result};

use crate::pointer::c_str;

/// A `cudaError_t`.
pub type Status = i32;

macro_rules! codes {
    ($($constant:ident = $code:literal, $name:literal, $description:literal;)*) => {
        $(
            #[doc = concat!("CUDA's code ", $code, ".")]
            pub const $constant: Status = $code;
        )*
        const CODES: &[(Status, &CStr, &CStr)] = &[$(($code, $name, $description)),*];
    };
}

codes! {
    SUCCESS = 0, c"cudaSuccess", c"no error";
    ERROR_INVALID_VALUE = 1, c"cudaErrorInvalidValue", c"invalid argument";
    ERROR_MEMORY_ALLOCATION = 2, c"cudaErrorMemoryAllocation", c"out of memory";
    ERROR_INITIALIZATION_ERROR = 3, c"cudaErrorInitializationError", c"initialization error";
    ERROR_CUDART_UNLOADING = 4, c"cudaErrorCudartUnloading", c"driver shutting down";
    ERROR_INVALID_CONFIGURATION = 9, c"cudaErrorInvalidConfiguration", c"invalid configuration argument";
    ERROR_INVALID_PITCH_VALUE = 12, c"cudaErrorInvalidPitchValue", c"invalid pitch argument";
    ERROR_INVALID_SYMBOL = 13, c"cudaErrorInvalidSymbol", c"invalid device symbol";
    ERROR_INVALID_DEVICE_POINTER = 17, c"cudaErrorInvalidDevicePointer", c"invalid device pointer";
    ERROR_INVALID_CHANNEL_DESCRIPTOR = 20, c"cudaErrorInvalidChannelDescriptor", c"invalid channel descriptor";
    ERROR_INVALID_MEMCPY_DIRECTION = 21, c"cudaErrorInvalidMemcpyDirection", c"invalid copy direction for memcpy";
    ERROR_INSUFFICIENT_DRIVER = 35, c"cudaErrorInsufficientDriver", c"CUDA driver version is insufficient for CUDA runtime version";
    ERROR_DEVICES_UNAVAILABLE = 46, c"cudaErrorDevicesUnavailable", c"CUDA-capable device(s) is/are busy or unavailable";
    ERROR_INVALID_DEVICE_FUNCTION = 98, c"cudaErrorInvalidDeviceFunction", c"invalid device function";
    ERROR_NO_DEVICE = 100, c"cudaErrorNoDevice", c"no CUDA-capable device is detected";
    ERROR_INVALID_DEVICE = 101, c"cudaErrorInvalidDevice", c"invalid device ordinal";
    ERROR_INVALID_KERNEL_IMAGE = 200, c"cudaErrorInvalidKernelImage", c"device kernel image is invalid";
    ERROR_NO_KERNEL_IMAGE_FOR_DEVICE = 209, c"cudaErrorNoKernelImageForDevice", c"no kernel image is available for execution on the device";
    ERROR_ECC_UNCORRECTABLE = 214, c"cudaErrorECCUncorrectable", c"uncorrectable ECC error encountered";
    ERROR_UNSUPPORTED_LIMIT = 215, c"cudaErrorUnsupportedLimit", c"limit is not supported on this architecture";
    ERROR_PEER_ACCESS_UNSUPPORTED = 217, c"cudaErrorPeerAccessUnsupported", c"peer access is not supported between these two devices";
    ERROR_INVALID_PTX = 218, c"cudaErrorInvalidPtx", c"a PTX JIT compilation failed";
    ERROR_INVALID_GRAPHICS_CONTEXT = 219, c"cudaErrorInvalidGraphicsContext", c"invalid OpenGL or DirectX context";
    ERROR_NVLINK_UNCORRECTABLE = 220, c"cudaErrorNvlinkUncorrectable", c"uncorrectable NVLink error detected during the execution";
    ERROR_INVALID_RESOURCE_HANDLE = 400, c"cudaErrorInvalidResourceHandle", c"invalid resource handle";
    ERROR_SYMBOL_NOT_FOUND = 500, c"cudaErrorSymbolNotFound", c"named symbol not found";
    ERROR_NOT_READY = 600, c"cudaErrorNotReady", c"device not ready";
    ERROR_ILLEGAL_ADDRESS = 700, c"cudaErrorIllegalAddress", c"an illegal memory access was encountered";
    ERROR_LAUNCH_OUT_OF_RESOURCES = 701, c"cudaErrorLaunchOutOfResources", c"too many resources requested for launch";
    ERROR_LAUNCH_TIMEOUT = 702, c"cudaErrorLaunchTimeout", c"the launch timed out and was terminated";
    ERROR_PEER_ACCESS_ALREADY_ENABLED = 704, c"cudaErrorPeerAccessAlreadyEnabled", c"peer access is already enabled";
    ERROR_PEER_ACCESS_NOT_ENABLED = 705, c"cudaErrorPeerAccessNotEnabled", c"peer access has not been enabled";
    ERROR_SET_ON_ACTIVE_PROCESS = 708, c"cudaErrorSetOnActiveProcess", c"cannot set while device is active in this process";
    ERROR_ASSERT = 710, c"cudaErrorAssert", c"device-side assert triggered";
    ERROR_HOST_MEMORY_ALREADY_REGISTERED = 712, c"cudaErrorHostMemoryAlreadyRegistered", c"part or all of the requested memory range is already mapped";
    ERROR_HOST_MEMORY_NOT_REGISTERED = 713, c"cudaErrorHostMemoryNotRegistered", c"pointer does not correspond to a registered memory region";
    ERROR_HARDWARE_STACK_ERROR = 714, c"cudaErrorHardwareStackError", c"hardware stack error";
    ERROR_ILLEGAL_INSTRUCTION = 715, c"cudaErrorIllegalInstruction", c"an illegal instruction was encountered";
    ERROR_MISALIGNED_ADDRESS = 716, c"cudaErrorMisalignedAddress", c"misaligned address";
    ERROR_INVALID_ADDRESS_SPACE = 717, c"cudaErrorInvalidAddressSpace", c"operation not supported on global/shared address space";
    ERROR_INVALID_PC = 718, c"cudaErrorInvalidPc", c"invalid program counter";
    ERROR_LAUNCH_FAILURE = 719, c"cudaErrorLaunchFailure", c"unspecified launch failure";
    ERROR_COOPERATIVE_LAUNCH_TOO_LARGE = 720, c"cudaErrorCooperativeLaunchTooLarge", c"too many blocks in cooperative launch";
    ERROR_NOT_PERMITTED = 800, c"cudaErrorNotPermitted", c"operation not permitted";
    ERROR_NOT_SUPPORTED = 801, c"cudaErrorNotSupported", c"operation not supported";
    ERROR_STREAM_CAPTURE_UNSUPPORTED = 900, c"cudaErrorStreamCaptureUnsupported", c"operation not permitted when stream is capturing";
    ERROR_UNKNOWN = 999, c"cudaErrorUnknown", c"unknown error";
}

const UNRECOGNIZED: &CStr = c"unrecognized error code";

fn texts(status: Status) -> (&'static CStr, &'static CStr) {
    let row = CODES.iter().find(|(code, ..)| *code == status);
    row.map_or((UNRECOGNIZED, UNRECOGNIZED), |&(_, name, description)| (name, description))
}

/// `cudaGetErrorName`.
pub fn error_name(status: Status) -> ConstPtr<i8> {
    c_str(texts(status).0)
}

/// `cudaGetErrorString`.
pub fn error_string(status: Status) -> ConstPtr<i8> {
    c_str(texts(status).1)
}

/// `cudaGetErrorName`, as Rust's text.
pub fn name_of(status: Status) -> &'static str {
    texts(status).0.to_str().expect("the names are ASCII")
}

/// `cudaGetErrorString`, as Rust's text.
pub fn description_of(status: Status) -> &'static str {
    texts(status).1.to_str().expect("the descriptions are ASCII")
}

/// An error for which [`status`] gives `code`. CUDA tells apart more invalid arguments than
/// `ErrorKind` does, so the code's description is the message, and identifies it.
pub(super) fn invalid(code: Status) -> Error {
    Error::new(ErrorKind::InvalidValue, texts(code).1.to_string_lossy())
}

pub(super) fn require(condition: bool, code: Status) -> Result<()> {
    if condition { Ok(()) } else { Err(invalid(code)) }
}

fn code_of(error: &Error) -> Status {
    match error.kind() {
        ErrorKind::InvalidValue => {
            let message = error.to_string();
            let row =
                CODES.iter().find(|(.., description)| description.to_bytes() == message.as_bytes());
            row.map_or(ERROR_INVALID_VALUE, |&(code, ..)| code)
        }
        ErrorKind::NoDevice => ERROR_NO_DEVICE,
        // CUDA 13 gives this for a launch's bad shape, not `ERROR_INVALID_CONFIGURATION`.
        ErrorKind::InvalidRange => ERROR_INVALID_VALUE,
        ErrorKind::OutOfResources => ERROR_LAUNCH_OUT_OF_RESOURCES,
        ErrorKind::OutOfMemory => ERROR_MEMORY_ALLOCATION,
        ErrorKind::NotCompiled => ERROR_NO_KERNEL_IMAGE_FOR_DEVICE,
        ErrorKind::Trap | ErrorKind::Checked => ERROR_LAUNCH_FAILURE,
        ErrorKind::Assertion => ERROR_ASSERT,
        ErrorKind::IllegalAddress => ERROR_ILLEGAL_ADDRESS,
        ErrorKind::Deadlock => ERROR_LAUNCH_TIMEOUT,
        ErrorKind::NotReady => ERROR_NOT_READY,
        _ => ERROR_UNKNOWN,
    }
}

thread_local! {
    static LAST_ERROR: Cell<Status> = const { Cell::new(SUCCESS) };
}

static HAS_BUG: AtomicBool = AtomicBool::new(false);

/// Whether a report of the checked device has become a code, which the program may have ignored.
pub(crate) fn has_bug() -> bool {
    HAS_BUG.load(Relaxed)
}

/// A call's result as CUDA's code. A failure also becomes this thread's last error.
///
/// A failure that the original program cannot have had is also printed, because the program may
/// ignore the code and carry on with wrong data.
pub fn status(result: Result<()>) -> Status {
    let Err(error) = result else { return SUCCESS };
    let code = code_of(&error);
    let is_new = code != ERROR_NOT_READY && LAST_ERROR.replace(code) != code;
    // The checked device's reports share their code with other failures.
    let is_first_bug = error.kind() == ErrorKind::Checked && !HAS_BUG.swap(true, Relaxed);
    if is_first_bug
        || is_new
            && matches!(
                error.kind(),
                ErrorKind::NotCompiled | ErrorKind::Deadlock | ErrorKind::Driver
            )
    {
        eprintln!("error: {error}");
    }
    code
}

/// `cudaPeekAtLastError`.
pub fn last_error() -> Status {
    LAST_ERROR.get()
}

/// Whether the code is that of a failed kernel, after which the device is of no use.
pub(super) fn is_lasting(code: Status) -> bool {
    [ERROR_LAUNCH_FAILURE, ERROR_ASSERT, ERROR_ILLEGAL_ADDRESS, ERROR_LAUNCH_TIMEOUT]
        .contains(&code)
}

/// `cudaGetLastError`, which clears the error unless a kernel failed: that one lasts.
pub fn take_last_error() -> Status {
    let code = last_error();
    if !is_lasting(code) {
        LAST_ERROR.set(SUCCESS);
    }
    code
}

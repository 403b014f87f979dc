// The runtime API's error codes.
#pragma once
#include <cu2rs/prelude.h>

enum [[rust("cuda::Status")]] cudaError {
  cudaSuccess [[rust("cuda::SUCCESS")]] = 0,
  cudaErrorInvalidValue [[rust("cuda::ERROR_INVALID_VALUE")]] = 1,
  cudaErrorMemoryAllocation [[rust("cuda::ERROR_MEMORY_ALLOCATION")]] = 2,
  cudaErrorInitializationError [[rust("cuda::ERROR_INITIALIZATION_ERROR")]] = 3,
  cudaErrorCudartUnloading [[rust("cuda::ERROR_CUDART_UNLOADING")]] = 4,
  cudaErrorInvalidConfiguration [[rust("cuda::ERROR_INVALID_CONFIGURATION")]] = 9,
  cudaErrorInvalidPitchValue [[rust("cuda::ERROR_INVALID_PITCH_VALUE")]] = 12,
  cudaErrorInvalidSymbol [[rust("cuda::ERROR_INVALID_SYMBOL")]] = 13,
  cudaErrorInvalidDevicePointer [[rust("cuda::ERROR_INVALID_DEVICE_POINTER")]] = 17,
  cudaErrorInvalidChannelDescriptor [[rust("cuda::ERROR_INVALID_CHANNEL_DESCRIPTOR")]] = 20,
  cudaErrorInvalidMemcpyDirection [[rust("cuda::ERROR_INVALID_MEMCPY_DIRECTION")]] = 21,
  cudaErrorInsufficientDriver [[rust("cuda::ERROR_INSUFFICIENT_DRIVER")]] = 35,
  cudaErrorDevicesUnavailable [[rust("cuda::ERROR_DEVICES_UNAVAILABLE")]] = 46,
  cudaErrorInvalidDeviceFunction [[rust("cuda::ERROR_INVALID_DEVICE_FUNCTION")]] = 98,
  cudaErrorNoDevice [[rust("cuda::ERROR_NO_DEVICE")]] = 100,
  cudaErrorInvalidDevice [[rust("cuda::ERROR_INVALID_DEVICE")]] = 101,
  cudaErrorInvalidKernelImage [[rust("cuda::ERROR_INVALID_KERNEL_IMAGE")]] = 200,
  cudaErrorNoKernelImageForDevice [[rust("cuda::ERROR_NO_KERNEL_IMAGE_FOR_DEVICE")]] = 209,
  cudaErrorECCUncorrectable [[rust("cuda::ERROR_ECC_UNCORRECTABLE")]] = 214,
  cudaErrorUnsupportedLimit [[rust("cuda::ERROR_UNSUPPORTED_LIMIT")]] = 215,
  cudaErrorPeerAccessUnsupported [[rust("cuda::ERROR_PEER_ACCESS_UNSUPPORTED")]] = 217,
  cudaErrorInvalidPtx [[rust("cuda::ERROR_INVALID_PTX")]] = 218,
  cudaErrorInvalidGraphicsContext [[rust("cuda::ERROR_INVALID_GRAPHICS_CONTEXT")]] = 219,
  cudaErrorNvlinkUncorrectable [[rust("cuda::ERROR_NVLINK_UNCORRECTABLE")]] = 220,
  cudaErrorInvalidResourceHandle [[rust("cuda::ERROR_INVALID_RESOURCE_HANDLE")]] = 400,
  cudaErrorSymbolNotFound [[rust("cuda::ERROR_SYMBOL_NOT_FOUND")]] = 500,
  cudaErrorNotReady [[rust("cuda::ERROR_NOT_READY")]] = 600,
  cudaErrorIllegalAddress [[rust("cuda::ERROR_ILLEGAL_ADDRESS")]] = 700,
  cudaErrorLaunchOutOfResources [[rust("cuda::ERROR_LAUNCH_OUT_OF_RESOURCES")]] = 701,
  cudaErrorLaunchTimeout [[rust("cuda::ERROR_LAUNCH_TIMEOUT")]] = 702,
  cudaErrorPeerAccessAlreadyEnabled [[rust("cuda::ERROR_PEER_ACCESS_ALREADY_ENABLED")]] = 704,
  cudaErrorPeerAccessNotEnabled [[rust("cuda::ERROR_PEER_ACCESS_NOT_ENABLED")]] = 705,
  cudaErrorSetOnActiveProcess [[rust("cuda::ERROR_SET_ON_ACTIVE_PROCESS")]] = 708,
  cudaErrorAssert [[rust("cuda::ERROR_ASSERT")]] = 710,
  cudaErrorHostMemoryAlreadyRegistered [[rust("cuda::ERROR_HOST_MEMORY_ALREADY_REGISTERED")]] = 712,
  cudaErrorHostMemoryNotRegistered [[rust("cuda::ERROR_HOST_MEMORY_NOT_REGISTERED")]] = 713,
  cudaErrorHardwareStackError [[rust("cuda::ERROR_HARDWARE_STACK_ERROR")]] = 714,
  cudaErrorIllegalInstruction [[rust("cuda::ERROR_ILLEGAL_INSTRUCTION")]] = 715,
  cudaErrorMisalignedAddress [[rust("cuda::ERROR_MISALIGNED_ADDRESS")]] = 716,
  cudaErrorInvalidAddressSpace [[rust("cuda::ERROR_INVALID_ADDRESS_SPACE")]] = 717,
  cudaErrorInvalidPc [[rust("cuda::ERROR_INVALID_PC")]] = 718,
  cudaErrorLaunchFailure [[rust("cuda::ERROR_LAUNCH_FAILURE")]] = 719,
  cudaErrorCooperativeLaunchTooLarge [[rust("cuda::ERROR_COOPERATIVE_LAUNCH_TOO_LARGE")]] = 720,
  cudaErrorNotPermitted [[rust("cuda::ERROR_NOT_PERMITTED")]] = 800,
  cudaErrorNotSupported [[rust("cuda::ERROR_NOT_SUPPORTED")]] = 801,
  cudaErrorStreamCaptureUnsupported [[rust("cuda::ERROR_STREAM_CAPTURE_UNSUPPORTED")]] = 900,
  cudaErrorUnknown [[rust("cuda::ERROR_UNKNOWN")]] = 999,
};
typedef enum cudaError cudaError_t;

// A call of the runtime API whose Rust form is a Result.
#define __API(form) [[rust_fallible(form)]] cudaError_t

[[rust("cuda::take_last_error()")]] cudaError_t cudaGetLastError();
[[rust("cuda::last_error()")]] cudaError_t cudaPeekAtLastError();
[[rust("cuda::error_name($0)")]] [[rust_text("cuda::name_of($0)")]] [[rust_pure]] const char *cudaGetErrorName(cudaError_t);
[[rust("cuda::error_string($0)")]] [[rust_text("cuda::description_of($0)")]] [[rust_pure]] const char *cudaGetErrorString(cudaError_t);

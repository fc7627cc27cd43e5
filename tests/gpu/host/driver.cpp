// A stand-in for libcuda.so.1, with the status codes of cuda.h. It is told what to be by GPUS.

#include <stdlib.h>
#include <string.h>

static bool started;
static int fault;

extern "C" {
int cuInit(unsigned) {
    int count = atoi(getenv("GPUS"));
    if (count < -1) abort();
    started = count > 0;
    return started ? 0 : count ? 803 : 100;
}
int cuDeviceGetCount(int* count) { return started ? *count = atoi(getenv("GPUS")), 0 : 3; }
int cuDeviceGet(int* device, int number) { return *device = number, 0; }
int cuDeviceGetName(char* name, int, int) { return strcpy(name, "Stand-in GPU"), 0; }
int cuDevicePrimaryCtxGetState(int, unsigned*, int* active) { return *active = 1, 0; }
int cuDevicePrimaryCtxRetain(void**, int) { return 0; }
int cuDevicePrimaryCtxRelease_v2(int) { return 0; }
int cuCtxPushCurrent_v2(void*) { return 0; }
int cuCtxPopCurrent_v2(void**) { return 0; }
int cuCtxSynchronize() { return fault; }
int cuGetErrorName(int status, const char** name) {
    *name = status == 100   ? "CUDA_ERROR_NO_DEVICE"
            : status == 700 ? "CUDA_ERROR_ILLEGAL_ADDRESS"
                            : "CUDA_ERROR_SYSTEM_DRIVER_MISMATCH";
    return 0;
}
void cause_fault() { fault = 700; }
}

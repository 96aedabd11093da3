//go:build linux && amd64 && !nocuda && !purego && !gorgonia

package cuda

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// result is a CUresult.
type result int32

const (
	stubLibrary       result = 34
	noDevice          result = 100
	streamNonBlocking uint32 = 1
)

// libcuda is the driver, loaded at run time, with one card's context and module.
type libcuda struct {
	device          int32
	context, module uintptr

	cuInit                    func(flags uint32) result
	cuGetErrorString          func(result, **byte) result
	cuDeviceGet               func(device *int32, ordinal int32) result
	cuDeviceGetName           func(name *byte, room, device int32) result
	cuDevicePrimaryCtxRetain  func(context *uintptr, device int32) result
	cuDevicePrimaryCtxRelease func(device int32) result
	cuCtxPushCurrent          func(context uintptr) result
	cuCtxPopCurrent           func(context *uintptr) result
	cuModuleLoadData          func(module *uintptr, image *byte) result
	cuModuleGetFunction       func(f *function, module uintptr, name string) result
	cuMemGetInfo              func(free, total *int) result
	cuMemAlloc                func(memory *address, bytes int) result
	cuMemFree                 func(address) result
	cuMemHostAlloc            func(memory *unsafe.Pointer, bytes int, flags uint32) result
	cuMemFreeHost             func(unsafe.Pointer) result
	cuStreamCreate            func(s *stream, flags uint32) result
	cuStreamSynchronize       func(stream) result
	cuMemcpyHtoDAsync         func(to address, from *byte, bytes int, s stream) result
	cuMemcpyDtoHAsync         func(to *byte, from address, bytes int, s stream) result
	cuLaunchKernel            func(f function, gridX, gridY, gridZ, blockX, blockY, blockZ, sharedBytes uint32, s stream, arguments, extra *unsafe.Pointer) result
}

// symbols names the library's functions as it exports them.
func (l *libcuda) symbols() map[string]any {
	return map[string]any{
		"cuInit": &l.cuInit, "cuGetErrorString": &l.cuGetErrorString,
		"cuDeviceGet": &l.cuDeviceGet, "cuDeviceGetName": &l.cuDeviceGetName,
		"cuDevicePrimaryCtxRetain": &l.cuDevicePrimaryCtxRetain, "cuDevicePrimaryCtxRelease_v2": &l.cuDevicePrimaryCtxRelease,
		"cuCtxPushCurrent_v2": &l.cuCtxPushCurrent, "cuCtxPopCurrent_v2": &l.cuCtxPopCurrent,
		"cuModuleLoadData": &l.cuModuleLoadData, "cuModuleGetFunction": &l.cuModuleGetFunction,
		"cuMemGetInfo_v2": &l.cuMemGetInfo, "cuMemAlloc_v2": &l.cuMemAlloc, "cuMemFree_v2": &l.cuMemFree,
		"cuMemHostAlloc": &l.cuMemHostAlloc, "cuMemFreeHost": &l.cuMemFreeHost,
		"cuStreamCreate": &l.cuStreamCreate, "cuStreamSynchronize": &l.cuStreamSynchronize,
		"cuMemcpyHtoDAsync_v2": &l.cuMemcpyHtoDAsync, "cuMemcpyDtoHAsync_v2": &l.cuMemcpyDtoHAsync,
		"cuLaunchKernel": &l.cuLaunchKernel,
	}
}

func connect(number int) (driver, string, error) {
	handle, err := purego.Dlopen("libcuda.so.1", purego.RTLD_NOW)
	if err != nil {
		return nil, "", fmt.Errorf("%w: the NVIDIA driver is missing (%w)", ErrNoGPU, err)
	}
	l := new(libcuda)
	for name, f := range l.symbols() {
		symbol, err := purego.Dlsym(handle, name)
		if err != nil {
			return nil, "", fmt.Errorf("the NVIDIA driver is too old: %w", err)
		}
		purego.RegisterFunc(f, symbol)
	}
	status, name := l.cuInit(0), make([]byte, 256)
	if status == noDevice || status == stubLibrary { // the toolkit has a stub to link against
		return nil, "", fmt.Errorf("%w: %w", ErrNoGPU, l.check(status))
	}
	if status == 0 {
		status = l.cuDeviceGet(&l.device, int32(number))
	}
	if status == 0 {
		status = l.cuDeviceGetName(&name[0], int32(len(name)), l.device)
	}
	if status == 0 {
		status = l.cuDevicePrimaryCtxRetain(&l.context, l.device)
	}
	return l, unix.ByteSliceToString(name), l.check(status)
}

func (l *libcuda) check(status result) error {
	if status == 0 {
		return nil
	}
	var text *byte
	if l.cuGetErrorString(status, &text) != 0 {
		return fmt.Errorf("CUDA error %d", status)
	}
	return errors.New(unix.BytePtrToString(text))
}

func (l *libcuda) enter() error { return l.check(l.cuCtxPushCurrent(l.context)) }

func (l *libcuda) leave() error { return l.check(l.cuCtxPopCurrent(new(uintptr))) }

func (l *libcuda) close() error { return l.check(l.cuDevicePrimaryCtxRelease(l.device)) }

func (l *libcuda) load(image []byte) error { return l.check(l.cuModuleLoadData(&l.module, &image[0])) }

func (l *libcuda) function(name string) (f function, err error) {
	err = l.check(l.cuModuleGetFunction(&f, l.module, name))
	return f, err
}

func (l *libcuda) freeBytes() (free int, err error) {
	err = l.check(l.cuMemGetInfo(&free, new(int)))
	return free, err
}

func (l *libcuda) allocate(bytes int) (memory address, err error) {
	err = l.check(l.cuMemAlloc(&memory, bytes))
	return memory, err
}

func (l *libcuda) free(memory address) error { return l.check(l.cuMemFree(memory)) }

func (l *libcuda) allocatePinned(bytes int) (memory unsafe.Pointer, err error) {
	err = l.check(l.cuMemHostAlloc(&memory, bytes, 0))
	return memory, err
}

func (l *libcuda) freePinned(memory unsafe.Pointer) error { return l.check(l.cuMemFreeHost(memory)) }

func (l *libcuda) newStream() (s stream, err error) {
	err = l.check(l.cuStreamCreate(&s, streamNonBlocking))
	return s, err
}

func (l *libcuda) upload(s stream, to address, pinned []byte) error {
	return l.check(l.cuMemcpyHtoDAsync(to, &pinned[0], len(pinned), s))
}

func (l *libcuda) download(s stream, pinned []byte, from address) error {
	return l.check(l.cuMemcpyDtoHAsync(&pinned[0], from, len(pinned), s))
}

func (l *libcuda) launch(s stream, f function, g grid, arguments []unsafe.Pointer) error {
	return l.check(l.cuLaunchKernel(f, uint32(g.x), uint32(g.y), 1, blockThreads, 1, 1, 0, s, &arguments[0], nil))
}

func (l *libcuda) wait(s stream) error { return l.check(l.cuStreamSynchronize(s)) }

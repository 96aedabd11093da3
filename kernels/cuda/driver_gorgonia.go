//go:build linux && amd64 && !nocuda && !purego && gorgonia

package cuda

// #include <cuda.h>
import "C"

import (
	"fmt"
	"sync"
	"unsafe"

	"gorgonia.org/cu"
)

var sharedContexts sync.Map // by cu.Device

// Share makes the kernels on a device run in a context that the program already
// has, instead of the device's primary context. Call it before the device is first
// used, and keep the context alive.
func Share(device cu.Device, context cu.CUContext) { sharedContexts.Store(device, context) }

// gorgonia binds the driver through gorgonia.org/cu, whose handles are structs of one pointer.
type gorgonia struct {
	context cu.CUContext
	module  cu.Module
	release func() error
}

func handle[To, From any](from From) To { return *(*To)(unsafe.Pointer(&from)) }

func connect(number int) (driver, string, error) {
	device, err := cu.GetDevice(number)
	if err != nil {
		return nil, "", err
	}
	name, err := device.Name()
	if err != nil {
		return nil, "", err
	}
	if context, ok := sharedContexts.Load(device); ok {
		return &gorgonia{context: context.(cu.CUContext), release: func() error { return nil }}, name, nil
	}
	context, err := device.RetainPrimaryCtx()
	return &gorgonia{context: context, release: device.ReleasePrimaryCtx}, name, err
}

func (g *gorgonia) close() error { return g.release() }

func (g *gorgonia) enter() error { return cu.PushCurrentCtx(g.context) }

func (*gorgonia) leave() error {
	_, err := cu.PopCurrentCtx()
	return err
}

func (g *gorgonia) load(image []byte) (err error) {
	g.module, err = cu.LoadData(string(image))
	return err
}

func (g *gorgonia) function(name string) (function, error) {
	f, err := g.module.Function(name)
	return handle[function](f), err
}

func (*gorgonia) freeBytes() (int, error) {
	free, _, err := cu.MemInfo()
	return int(free), err
}

func (*gorgonia) allocate(bytes int) (address, error) {
	memory, err := cu.MemAlloc(int64(bytes))
	return address(memory), err
}

func (*gorgonia) free(memory address) error { return cu.MemFree(cu.DevicePtr(memory)) }

// allocatePinned makes the one call that gorgonia lacks.
func (*gorgonia) allocatePinned(bytes int) (memory unsafe.Pointer, err error) {
	if status := C.cuMemHostAlloc(&memory, C.size_t(bytes), 0); status != C.CUDA_SUCCESS {
		return nil, fmt.Errorf("cannot pin memory: CUDA error %d", status)
	}
	return memory, nil
}

func (*gorgonia) freePinned(memory unsafe.Pointer) error { return cu.MemFreeHost(memory) }

func (*gorgonia) newStream() (stream, error) {
	s, err := cu.MakeStream(cu.NonBlocking)
	return handle[stream](s), err
}

func (*gorgonia) upload(s stream, to address, pinned []byte) error {
	return cu.MemcpyHtoDAsync(cu.DevicePtr(to), unsafe.Pointer(&pinned[0]), int64(len(pinned)), handle[cu.Stream](s))
}

func (*gorgonia) download(s stream, pinned []byte, from address) error {
	return cu.MemcpyDtoHAsync(unsafe.Pointer(&pinned[0]), cu.DevicePtr(from), int64(len(pinned)), handle[cu.Stream](s))
}

func (*gorgonia) launch(s stream, f function, g grid, arguments []unsafe.Pointer) error {
	return handle[cu.Function](f).Launch(g.x, g.y, 1, blockThreads, 1, 1, 0, handle[cu.Stream](s), arguments)
}

func (*gorgonia) wait(s stream) error { return handle[cu.Stream](s).Synchronize() }

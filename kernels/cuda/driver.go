package cuda

import "unsafe"

// The driver's handles.
type (
	address  uint64 // in the card's memory
	function uintptr
	stream   uintptr
)

// driver is the part of the CUDA driver API that is used, on one card. The other
// calls go between enter and leave, on the same thread.
type driver interface {
	enter() error
	leave() error
	// close gives up the context, outside enter and leave.
	close() error

	load(image []byte) error
	function(name string) (function, error)

	freeBytes() (int, error)
	allocate(bytes int) (address, error)
	free(address) error
	allocatePinned(bytes int) (unsafe.Pointer, error)
	freePinned(unsafe.Pointer) error

	newStream() (stream, error)
	upload(s stream, to address, pinned []byte) error
	download(s stream, pinned []byte, from address) error
	// launch takes a pointer to an 8-byte word for each argument.
	launch(s stream, f function, g grid, arguments []unsafe.Pointer) error
	wait(stream) error
}

// grid counts the blocks of a launch.
type grid struct{ x, y int }

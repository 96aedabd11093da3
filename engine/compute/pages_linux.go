package compute

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages asks for them under a large array, as NumPy does: a stream
// through small pages keeps stopping for their addresses.
func preferHugePages[T Element](data []T) {
	const leastBytes = 4 << 20
	start := unsafe.Pointer(unsafe.SliceData(data))
	if size := len(data) * int(unsafe.Sizeof(data[0])); size >= leastBytes {
		toPage := int(-uintptr(start) % uintptr(os.Getpagesize()))
		_ = unix.Madvise(unsafe.Slice((*byte)(start), size)[toPage:], unix.MADV_HUGEPAGE) // only advice
	}
}

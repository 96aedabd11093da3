// Command pack makes Go's WebAssembly modules compress better, in place. It drops
// what traces need, and joins their data segments: the linker starts one after
// each run of zeros, and their addresses compress far worse than the zeros would.
package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"log"
	"os"
	"slices"
)

// From the WebAssembly specification's binary format.
const (
	headerBytes = 8
	dataSection = 11
	i32Const    = 0x41
	end         = 0x0b
)

func main() {
	for _, path := range os.Args[1:] {
		module, err := os.ReadFile(path)
		if err == nil {
			module, err = pack(module)
		}
		if err == nil {
			err = os.WriteFile(path, module, 0o666)
		}
		if err != nil {
			log.Fatalf("%s: %v", path, err)
		}
	}
}

// number reads an unsigned LEB128, which is also how a positive signed one reads.
func number(from *bytes.Buffer) int {
	n, _ := binary.ReadUvarint(from) // pack notices a short module by what it lacks
	return int(n)
}

func sized(content []byte) []byte {
	return append(binary.AppendUvarint(nil, uint64(len(content))), content...)
}

func pack(module []byte) ([]byte, error) {
	sections := bytes.NewBuffer(module)
	for sections.Next(headerBytes); sections.Len() > 0; {
		before := module[:len(module)-sections.Len()]
		id, content := number(sections), bytes.NewBuffer(sections.Next(number(sections)))
		if id != dataSection {
			continue
		}
		var memory []byte
		for range number(content) {
			opening, address, closing := content.Next(2), number(content), content.Next(1)
			if !bytes.Equal(opening, []byte{0, i32Const}) || !bytes.Equal(closing, []byte{end}) {
				return nil, errors.New("its data segments are not at constant addresses")
			}
			segment := content.Next(number(content))
			memory = append(memory, make([]byte, max(address+len(segment)-len(memory), 0))...)
			copy(memory[address:], segment)
		}
		err := dropTraces(memory)
		oneAtZero := append([]byte{1, 0, i32Const, 0, end}, sized(memory)...)
		return slices.Concat(before, []byte{dataSection}, sized(oneAtZero), sections.Bytes()), err
	}
	return nil, errors.New("it has no data section")
}

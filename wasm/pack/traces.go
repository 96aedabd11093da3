package main

import (
	"bytes"
	"encoding/binary"
	"errors"
)

// Places in the structs pcHeader and _func of Go's runtime.
const (
	headerFunctions = 8
	headerNames     = 32
	headerTables    = 56
	headerIndex     = 64

	funcName       = 4
	funcStack      = 16
	funcFile       = 20 // and then its line
	funcTableCount = 28
	funcUnit       = 32 // and then its first line
	funcID         = 40
	funcTables     = 44
)

// Two of a function's tables: one for preemption by signal, which wasm lacks, and one for traces.
const (
	unsafePoints  = 0
	liveArguments = 3
)

// pcHeader is how that struct begins on wasm, since Go 1.20.
var pcHeader = []byte{0xf1, 0xff, 0xff, 0xff, 0, 0, 1, 8}

// dropTraces zeroes the names, files and lines that only a panic's trace needs,
// and that -ldflags=-s keeps. The tables that stacks and the collector need stay.
func dropTraces(memory []byte) error {
	if bytes.Count(memory, pcHeader) != 1 {
		return errors.New("its table of functions has an unknown layout")
	}
	header := memory[bytes.Index(memory, pcHeader):]
	at := func(b []byte, offset int) int { return int(binary.LittleEndian.Uint32(b[offset:])) }
	tables, index := header[at(header, headerTables):at(header, headerIndex)], header[at(header, headerIndex):]
	old := bytes.Clone(tables)
	clear(header[at(header, headerNames):at(header, headerIndex)])
	keep := func(offset int) {
		if offset != 0 {
			copy(tables[offset:], old[offset:][:tableLength(old[offset:])])
		}
	}
	for i := range at(header, headerFunctions) {
		function := index[at(index, 8*i+4):]
		keep(at(function, funcStack))
		for k := range at(function, funcTableCount) {
			if k == unsafePoints || k == liveArguments {
				clear(function[funcTables+4*k:][:4])
			}
			keep(at(function, funcTables+4*k))
		}
		clear(function[funcFile:funcTableCount])
		clear(function[funcUnit:funcID])
		clear(function[funcName:][:4])
	}
	return nil
}

// tableLength passes over pairs of a change in value and a length of code. After the first, a change of 0 ends them.
func tableLength(table []byte) int {
	rest := bytes.NewBuffer(table)
	for first := true; number(rest) != 0 || first; first = false {
		number(rest)
	}
	return len(table) - rest.Len()
}

// Package atomicfile replaces files so that a reader, a full disk or a kill
// finds either the whole old file or the whole new one.
//
// A replaced file keeps its permissions, and a symbolic link keeps pointing at
// it. Pipes, terminals and names such as /dev/stdout cannot be replaced, so they
// are written in place.
package atomicfile

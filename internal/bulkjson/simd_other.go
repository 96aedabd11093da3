//go:build !amd64 || purego

package bulkjson

type simdParser struct{}

func (*Parser) parseSIMD([]byte) bool { return false }

//go:build !purego

package bulkjson

import (
	"bytes"
	"math"
	"unicode/utf8"

	"github.com/minio/simdjson-go"
)

// maxSIMDBytes keeps simdjson's tape small, and a text's values under maxValues.
const maxSIMDBytes = maxValues

type simdParser struct{ reuse *simdjson.ParsedJson }

// parseSIMD reports false for any text that the plain parser must judge.
func (p *Parser) parseSIMD(text []byte) bool {
	if len(text) > maxSIMDBytes || !simdjson.SupportedCPU() || !suitsSIMD(text) {
		return false
	}
	parsed, err := simdjson.Parse(text, p.simd.reuse, simdjson.WithCopyStrings(false))
	if p.simd.reuse = parsed; err != nil {
		return false
	}
	return p.readTape(parsed)
}

// suitsSIMD rules out what simdjson reads differently from encoding/json: Unicode
// spaces around the text, NUL after a word, broken UTF-8, lone surrogates, and
// -0 with no fraction straight after it.
func suitsSIMD(text []byte) bool {
	text = bytes.Trim(text, " \t\r\n")
	if len(text) < 2 || text[0] != '{' && text[0] != '[' || text[len(text)-1] != text[0]+2 {
		return false
	}
	if bytes.IndexByte(text, 0) >= 0 || bytes.Contains(text, []byte(`\u`)) || !utf8.Valid(text) {
		return false
	}
	for {
		at := bytes.Index(text, []byte("-0"))
		if at < 0 {
			return true
		}
		if text[at+2] != '.' && (at == 0 || text[at-1] <= ' ' || bytes.IndexByte([]byte("[,:"), text[at-1]) >= 0) {
			return false
		}
		text = text[at+2:]
	}
}

// readTape walks simdjson's tape directly, at a fraction of its iterators' cost.
func (p *Parser) readTape(parsed *simdjson.ParsedJson) bool {
	var (
		open    [maxDepth]int32
		depth   int
		key     []byte
		wantKey bool
		nodes   = p.nodes[:0]
		tape    = parsed.Tape[:len(parsed.Tape)-1]
	)
	for i := 1; i < len(tape); i++ {
		tag := simdjson.Tag(tape[i] >> simdjson.JSONTAGOFFSET)
		switch {
		case tag == simdjson.TagObjectEnd || tag == simdjson.TagArrayEnd:
			depth--
			nodes[open[depth]].size = int32(len(nodes)) - open[depth]
		case wantKey:
			key, wantKey = tapeString(parsed, tape[i], tape[i+1]), false
			i++
			continue
		case tag == simdjson.TagObjectStart || tag == simdjson.TagArrayStart:
			if depth == maxDepth {
				return false
			}
			open[depth] = int32(len(nodes))
			depth++
			if nodes = append(nodes, node{key: key, kind: Array}); tag == simdjson.TagObjectStart {
				nodes[len(nodes)-1].kind = Object
			}
		default:
			nodes = append(nodes, node{key: key, size: 1})
			i += nodes[len(nodes)-1].setFromTape(parsed, tape[i:])
		}
		key, wantKey = nil, depth > 0 && nodes[open[depth-1]].kind == Object
	}
	p.nodes = nodes
	return true
}

// setFromTape reads a scalar, and returns how many words follow its tag.
func (n *node) setFromTape(parsed *simdjson.ParsedJson, tape []uint64) int {
	switch simdjson.Tag(tape[0] >> simdjson.JSONTAGOFFSET) {
	case simdjson.TagString:
		n.kind, n.text = String, tapeString(parsed, tape[0], tape[1])
	case simdjson.TagInteger:
		n.kind, n.integer, n.float, n.isInteger = Number, int64(tape[1]), float64(int64(tape[1])), true
	case simdjson.TagUint:
		n.kind, n.float = Number, float64(tape[1])
	case simdjson.TagFloat:
		n.kind, n.float = Number, math.Float64frombits(tape[1])
	case simdjson.TagBoolTrue:
		n.kind, n.float = Bool, 1
		return 0
	case simdjson.TagBoolFalse:
		n.kind = Bool
		return 0
	default:
		return 0
	}
	return 1
}

func tapeString(parsed *simdjson.ParsedJson, word, length uint64) []byte {
	start := word & simdjson.STRINGBUFMASK
	if word&simdjson.STRINGBUFBIT != 0 {
		return parsed.Strings.B[start : start+length]
	}
	return parsed.Message[start : start+length]
}

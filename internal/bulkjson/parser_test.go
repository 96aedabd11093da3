package bulkjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"
)

// decoded returns v as encoding/json would.
func decoded(v Value) any {
	switch v.Kind() {
	case Bool:
		return v.Float() != 0
	case Number:
		return v.Float()
	case String:
		return v.String()
	case Array:
		items := []any{}
		for _, item := range v.All() {
			items = append(items, decoded(item))
		}
		return items
	case Object:
		members := map[string]any{}
		for key, member := range v.All() {
			members[string(key)] = decoded(member)
		}
		return members
	}
	return nil
}

var seeds = []string{
	`{"a": [1, -2.5e3, true, false, null, "x"], "b": {"c": {}}, "d": []}`, `[[],[[]],{"":0}]`, `{"a":1,"a":2}`, `"text"`, `12`, ` null `,
	`["\u00e9\ud83d\ude00", "\ud800", "a\n\"\\\/"]`, "[\"\xff\"]", `{"a\"[": ["]", "\\"]}`,
	`[-0, -0.0, 0e0, 1E+2, 1e-400, 288013533.4, 0.1234567890123456789012345]`,
	`[9223372036854775807, -9223372036854775808, 18446744073709551615, 18446744073709551616, -9223372036854775809]`,
	``, `{`, `[1,]`, `{"a":[,1]}`, `{"a":1,}`, `[01]`, `[-01]`, `[1.]`, `[.5]`, `[1.e3]`, `[+1]`, `[-]`, `[1e999]`, `[NaN]`, `[tru]`, `[nullx]`, `[true false]`,
	`{} {}`, "{}\n{}", `{"a" 1}`, `{[1]}`, `{"a":[1}]`, `["\x"]`, "[\"\t\"]", "[true\x00]", "\u00a0[]", `[1]]`,
}

func checkAgrees(t *testing.T, text []byte, got any, err error) {
	var want any
	wantErr := json.Unmarshal(text, &want)
	if errors.Is(err, errDepth) {
		return
	}
	// Printing tells -0 from 0.
	if (err != nil) != (wantErr != nil) || err == nil && (!reflect.DeepEqual(got, want) || fmt.Sprint(got) != fmt.Sprint(want)) {
		t.Fatalf("%.200q: got %.200v, %v; encoding/json gives %.200v, %v", text, got, err, want, wantErr)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	var p Parser
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, parse := range []func([]byte) (Value, error){p.Parse, p.parsePlain} {
			v, err := parse(text)
			checkAgrees(t, text, decoded(v), err)
		}
	})
}

// wholeDocument puts the items of a document's arrays back in it.
func wholeDocument(r io.Reader) (document any, repeatsKey bool, err error) {
	items := map[string][]any{}
	rest, err := new(Parser).Document(r, func(key string, item Value) error {
		items[key] = append(items[key], decoded(item))
		return nil
	})
	document = decoded(rest)
	members, isObject := document.(map[string]any)
	if !isObject {
		return document, false, err
	}
	for key, list := range items {
		members[key] = list
	}
	keys := 0
	for range rest.All() {
		keys++
	}
	return document, keys > len(members), err
}

func FuzzDocument(f *testing.F) {
	for _, seed := range seeds {
		f.Add(seed, uint16(0))
		f.Add(seed, uint16(batchBytes-3))
	}
	f.Fuzz(func(t *testing.T, text string, padding uint16) {
		// The padding puts the end of a batch anywhere in the text.
		for _, text := range []string{text, `{"list": ["` + strings.Repeat("x", int(padding)%batchBytes) + `",` + text + `]}`} {
			if !strings.HasPrefix(text, "{") {
				continue
			}
			got, repeatsKey, err := wholeDocument(iotest.HalfReader(strings.NewReader(text)))
			if !repeatsKey {
				checkAgrees(t, []byte(text), got, err)
			}
		}
	})
}

func TestLongDocument(t *testing.T) {
	var text bytes.Buffer
	for i := range 5000 {
		fmt.Fprintf(&text, `,{"n": %d, "text": "a, \"b\" ]}", "more": [%d.5, {}]}`, i, i)
	}
	document := fmt.Appendf(nil, `{"first": [%s], "n": 1, "second": [%[1]s]}`, text.Bytes()[1:])
	got, _, err := wholeDocument(bytes.NewReader(document))
	checkAgrees(t, document, got, err)
}

func TestIntegersAreExact(t *testing.T) {
	for text, want := range map[string]int64{"9223372036854775807": math.MaxInt64, "-9007199254740993": -9007199254740993, "1e3": 1000, "7.0": 7,
		"1.5": 0, "9223372036854775808": 0, "1e18": 0, `"7"`: 0} {
		v, err := new(Parser).Parse([]byte(`{"n": ` + text + `}`))
		if got, ok := v.Get("n").Int(); err != nil || got != want || ok != (want != 0) {
			t.Errorf("%s: got %d, %t, %v", text, got, ok, err)
		}
	}
}

// endless repeats one byte.
type endless byte

func (e endless) Read(p []byte) (int, error) {
	return copy(p, bytes.Repeat([]byte{byte(e)}, len(p))), nil
}

func TestLimits(t *testing.T) {
	nested := func(depth int) []byte { return []byte(strings.Repeat("[", depth) + strings.Repeat("]", depth)) }
	var p Parser
	_, deepest := p.Parse(nested(maxDepth))
	_, tooDeep := p.Parse(nested(maxDepth + 1))
	_, tooMany := p.Parse([]byte("[0" + strings.Repeat(",0", maxValues) + "]"))
	_, _, deepDocument := wholeDocument(io.MultiReader(strings.NewReader(`{"a": `), endless('[')))
	_, _, longItem := wholeDocument(io.MultiReader(strings.NewReader(`{"a": ["`), endless('x')))
	for i, c := range [][2]error{{deepest, nil}, {tooDeep, errDepth}, {tooMany, errSize}, {deepDocument, errDepth}, {longItem, errSize}} {
		if !errors.Is(c[0], c[1]) {
			t.Errorf("case %d: got %v, want %v", i, c[0], c[1])
		}
	}
}

func BenchmarkParse(b *testing.B) {
	line := []byte(`{"label": "door-7", "session": "monday"`)
	for i := range 30 {
		line = fmt.Appendf(line, `, "feature_%d": %g`, i, math.Sqrt(float64(i)))
	}
	line = append(line, '}')
	var p Parser
	for name, parse := range map[string]func([]byte) (Value, error){"best": p.Parse, "plain": p.parsePlain} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(line)))
			for b.Loop() {
				if _, err := parse(line); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

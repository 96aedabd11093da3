package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
)

// wideTable returns rows of 16 features with float32's digits, as extract writes them.
func wideTable(format string, rows int) (text []byte, columns []string) {
	for i := range 16 {
		columns = append(columns, fmt.Sprint("f", i))
	}
	if format == "csv" {
		text = fmt.Appendf(text, "label,%s\n", strings.Join(columns, ","))
	}
	random := rand.New(rand.NewPCG(1, 2))
	for row := range rows {
		if format == "csv" {
			text = fmt.Appendf(text, "radio%d", row%10)
			for range columns {
				text = fmt.Appendf(text, ",%v", float32(random.NormFloat64()))
			}
		} else {
			text = fmt.Appendf(text, `{"label":"radio%d"`, row%10)
			for _, name := range columns {
				text = fmt.Appendf(text, `,%q:%v`, name, float32(random.NormFloat64()))
			}
			text = append(text, '}')
		}
		text = append(text, '\n')
	}
	return text, columns
}

func TestStreamingCSVDoesNotAllocate(t *testing.T) {
	text, columns := wideTable("csv", 600)
	reader, err := NewReader("t", bytes.NewReader(text), columns, nil)
	if err != nil {
		t.Fatal(err)
	}
	if allocations := testing.AllocsPerRun(50, func() { _, err = reader.Read(10) }); allocations > 0 || err != nil {
		t.Errorf("%v allocations a batch, and error %v", allocations, err)
	}
}

func TestStreamNamesMissingColumns(t *testing.T) {
	_, err := streamAll(strings.NewReader(clean), []string{"clock", "rise"})
	if err == nil || !strings.Contains(err.Error(), `needs the columns "rise"`) {
		t.Error(err)
	}
}

func BenchmarkRead(b *testing.B) {
	const rows = 1_000_000
	for _, format := range []string{"csv", "jsonl"} {
		text, columns := wideTable(format, rows)
		run := func(name string, read func(io.Reader) error) {
			b.Run(format+"/"+name, func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					if err := read(bytes.NewReader(text)); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*rows*len(columns)), "ns/field")
			})
		}
		run("load", func(r io.Reader) error {
			_, err := Parse("t", r, Options{})
			return err
		})
		run("stream", func(r io.Reader) error {
			reader, err := NewReader("t", r, columns, nil)
			for err == nil {
				_, err = reader.Read(256)
			}
			if errors.Is(err, io.EOF) {
				return nil
			}
			return err
		})
	}
}

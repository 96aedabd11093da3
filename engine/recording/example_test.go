package recording_test

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/rfprint/rfprint/engine/recording"
	"github.com/rfprint/rfprint/kernels"
)

func ExampleFromReader() {
	source, err := recording.FromReader("g001_433.92M_250k.cu8", bytes.NewReader([]byte{255, 0, 0, 255}), recording.Hints{})
	if err != nil {
		log.Fatal(err)
	}
	reader, err := source.Open(kernels.Best())
	if err != nil {
		log.Fatal(err)
	}
	defer reader.Close()

	samples := make([]complex64, 4096)
	n, err := reader.Read(samples)
	info := reader.Info()
	fmt.Println(info.Type, info.RateHz, "from the", info.RateFrom, samples[:n], err)
	// Output: cu8 250000 from the name [(1-1i) (-1+1i)] <nil>
}

func ExampleFind() {
	folder, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)
	for _, name := range []string{"run10", "run2"} {
		meta := recording.Meta{Type: "ci16", Annotations: []recording.Annotation{{Start: 10, Length: 20, Label: "door"}}}
		if err := recording.WriteSigMF(filepath.Join(folder, name), meta, make([]complex64, 100)); err != nil {
			log.Fatal(err)
		}
	}

	sources, err := recording.Find(folder, recording.Hints{})
	if err != nil {
		log.Fatal(err)
	}
	for _, source := range sources {
		reader, err := source.Open(kernels.Best())
		if err != nil {
			log.Fatal(err)
		}
		annotations, _ := reader.Annotations()
		fmt.Println(filepath.Base(source.Name), reader.Info().Samples, annotations)
		reader.Close()
	}
	// Output:
	// run2.sigmf-meta 100 [{10 20 door}]
	// run10.sigmf-meta 100 [{10 20 door}]
}

package atomicfile_test

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"

	"github.com/rfprint/rfprint/internal/atomicfile"
)

func ExampleWrite() {
	folder, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "model")

	fmt.Println(atomicfile.Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, "whole")
		return err
	}))
	fmt.Println(atomicfile.Write(path, func(w io.Writer) error {
		fmt.Fprint(w, "half")
		return errors.New("interrupted")
	}))
	text, _ := os.ReadFile(path)
	fmt.Println(string(text))
	// Output:
	// <nil>
	// interrupted
	// whole
}

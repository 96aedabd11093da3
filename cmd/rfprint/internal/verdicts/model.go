package verdicts

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/rfprint/rfprint/engine/model"
)

// Model is a model, and the digest of the very file that it was read from.
type Model struct {
	*model.Model
	SHA256 string
}

// LoadModel reads a model's file. A falseReject above 0 moves its limit.
func LoadModel(path string, falseReject float64) (m Model, err error) {
	err = withFile(path, func(file *io.SectionReader) (err error) {
		if m.Model, err = model.Read(path, file, file.Size()); err != nil {
			return err
		}
		digest := sha256.New()
		_, err = io.Copy(digest, file)
		m.SHA256 = hex.EncodeToString(digest.Sum(nil))
		return err
	})
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = fmt.Errorf("%s: cannot read the model: %w", path, pathErr.Err)
	}
	if err == nil && falseReject > 0 {
		m.Model, err = m.WithFalseReject(falseReject)
	}
	return m, err
}

func withFile(path string, read func(*io.SectionReader) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if info.IsDir() {
		return fmt.Errorf("%s: this is a folder, and the model comes first; make one with rfprint train", path)
	}
	return read(io.NewSectionReader(file, 0, info.Size()))
}

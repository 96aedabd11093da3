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

// LoadModel reads a model's file for scoring. A falseReject above 0 moves its limit.
// Without hashed, SHA256 stays empty, which spares most of a large model's time.
func LoadModel(path string, falseReject float64, hashed bool) (m Model, err error) {
	err = withFile(path, func(file *io.SectionReader) (err error) {
		if m.Model, err = model.ReadForScoring(path, file, file.Size()); err != nil || !hashed {
			return err
		}
		digest := sha256.New()
		_, err = io.Copy(digest, file)
		m.SHA256 = hex.EncodeToString(digest.Sum(nil))
		return err
	})
	if err == nil && falseReject > 0 {
		m.Model, err = m.WithFalseReject(falseReject)
	}
	return m, err
}

// LoadWhole reads a model's file with the training sample that it keeps.
func LoadWhole(path string) (m *model.Model, err error) {
	err = withFile(path, func(file *io.SectionReader) (err error) {
		m, err = model.Read(path, file, file.Size())
		return err
	})
	return m, err
}

func withFile(path string, read func(*io.SectionReader) error) (err error) {
	defer func() {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = fmt.Errorf("%s: cannot read the model: %w", path, pathErr.Err)
		}
	}()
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

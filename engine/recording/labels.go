package recording

import (
	"fmt"
	"slices"
)

// ReadLabels returns the items of a .npy file that holds one label for each row
// of another array. Numbers become text: 3.0 is "3", and NaN is "".
func ReadLabels(path string) ([]string, error) {
	labels, err := readLabels(fileTree{disk{}}.file(path))
	if err != nil {
		return nil, named(path, err)
	}
	return labels, nil
}

func readLabels(b blob) ([]string, error) {
	c, err := b.open()
	if err != nil {
		return nil, err
	}
	defer c.Close()
	v := numpyVariable(c, whole)
	if v.err != nil {
		return nil, v.err
	}
	if v.q.bytes != 0 || !slices.Contains(v.shape, v.items()) {
		return nil, fmt.Errorf("an array of shape %v is not one label a row; if it is one-hot, save its argmax(axis=1)", v.shape)
	}
	rows, err := labelRows(c, v, Info{Samples: v.items(), RowLength: 1})
	labels := make([]string, len(rows))
	for i, row := range rows {
		labels[i] = row.Label
	}
	return labels, err
}

// labelSet shares the text of equal labels, and bounds their size.
type labelSet struct {
	known map[string]string
	bytes int
}

var errLabels = fmt.Errorf("its labels are over the limit of %d bytes each or %d MiB in all", maxLabelBytes, maxLabelsBytes>>20)

func (s *labelSet) add(text []byte) (string, error) {
	label, ok := s.known[string(text)]
	if ok {
		return label, nil
	}
	if s.bytes += len(text); len(text) > maxLabelBytes || s.bytes > maxLabelsBytes {
		return "", errLabels
	}
	if s.known == nil {
		s.known = map[string]string{}
	}
	label = string(text)
	s.known[label] = label
	return label, nil
}

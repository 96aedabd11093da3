package recording

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rfprint/rfprint/internal/bulkjson"
)

const (
	metaExtension       = "sigmf-meta"
	dataExtension       = "sigmf-data"
	collectionExtension = "sigmf-collection"

	// wrapperKey is where the ORACLE data sets put their metadata.
	wrapperKey = "_metadata"
	// verdictGenerator is the core:generator of verdicts.
	verdictGenerator = "rfprint"
	// toCaptureEnd is the Length of an annotation that gives none.
	toCaptureEnd = -1
)

// metadata is what a .sigmf-meta file says, with its indices as written.
type metadata struct {
	datatype, dataset, sha512       string
	rateHz                          float64
	channels, offset, trailingBytes int64
	metadataOnly                    bool
	captures                        []capture
	annotations                     []Annotation
	labels                          labelSet
}

type capture struct {
	start, headerBytes int64
	lost               int64 // how far core:global_index is ahead of start
	centerHz           float64
}

// utf8Text reads a text file that may start with a byte-order mark, in UTF-8 or UTF-16.
func utf8Text(c content) *transform.Reader {
	return transform.NewReader(c.reader(), unicode.BOMOverride(transform.Nop))
}

// readJSON reads a metadata or collection file as [bulkjson.Parser.Document] does.
func readJSON(b blob, each func(key string, item bulkjson.Value) error) (bulkjson.Value, error) {
	c, err := b.open()
	if err != nil {
		return bulkjson.Value{}, err
	}
	defer c.Close()
	if c.size > maxMetaBytes {
		return bulkjson.Value{}, fmt.Errorf("its metadata is over the limit of %d GiB; split the recording", maxMetaBytes>>30)
	}
	return new(bulkjson.Parser).Document(utf8Text(c), each)
}

func readMetadata(b blob) (*metadata, error) {
	m := &metadata{channels: 1}
	root, err := readJSON(b, m.addItem)
	if err != nil {
		return nil, err
	}
	if wrapped := root.Get(wrapperKey); wrapped.Kind() == bulkjson.Object {
		root = wrapped
	}
	// Lists inside a wrapper are still here, and some data sets give a list's one item bare.
	for _, key := range []string{"captures", "annotations"} {
		list := root.Get(key)
		if list.Kind() == bulkjson.Object {
			if err := m.addItem(key, list); err != nil {
				return nil, err
			}
			continue
		}
		for _, item := range list.All() {
			if err := m.addItem(key, item); err != nil {
				return nil, err
			}
		}
	}
	global := root.Get("global")
	if global.Kind() != bulkjson.Object {
		return nil, errors.New(`it is not SigMF metadata: it has no "global" object`)
	}
	return m, m.setGlobal(global)
}

// coreKey drops the prefix that some data sets leave out.
func coreKey(key []byte) []byte { return bytes.TrimPrefix(key, []byte("core:")) }

func (m *metadata) setGlobal(global bulkjson.Value) (err error) {
	for key, value := range global.All() {
		if value.Kind() == bulkjson.Null {
			continue
		}
		switch string(coreKey(key)) {
		case "datatype":
			m.datatype = value.String()
		case "dataset":
			if bytes.HasPrefix(key, []byte("core:")) { // a bare "dataset" is a title
				m.dataset = value.String()
			}
		case "sha512":
			m.sha512 = value.String()
		case "metadata_only":
			m.metadataOnly = value.Float() != 0
		case "sample_rate":
			m.rateHz, err = jsonHertz(key, value)
		case "num_channels":
			m.channels, err = jsonCount(key, value)
		case "offset":
			m.offset, err = jsonCount(key, value)
		case "trailing_bytes":
			m.trailingBytes, err = jsonCount(key, value)
		case "extensions":
			err = checkExtensions(value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// checkExtensions refuses a required extension, unless it is one of SigMF's own,
// which only describe the samples.
func checkExtensions(list bulkjson.Value) error {
	for _, extension := range list.All() {
		name, optional := extension.Get("name").String(), extension.Get("optional")
		if optional.Kind() == bulkjson.Bool && optional.Float() == 0 &&
			!isAmong(name, "adsb antenna capture_details signal spatial traceability wifi") {
			return fmt.Errorf(`it requires the SigMF extension %.40q, which is not read; if that leaves the samples as they are, set its "optional" to true`, name)
		}
	}
	return nil
}

func (m *metadata) addItem(list string, item bulkjson.Value) error {
	switch {
	case list != "captures" && list != "annotations":
		return nil
	case item.Kind() != bulkjson.Object:
		return fmt.Errorf("one of its %s is not a JSON object", list)
	case len(m.captures)+len(m.annotations) >= maxAnnotations:
		return fmt.Errorf("it is over the limit of %d captures and annotations; split the recording", maxAnnotations)
	case list == "captures":
		return m.addCapture(item)
	}
	return m.addAnnotation(item)
}

func (m *metadata) addCapture(item bulkjson.Value) (err error) {
	var c capture
	globalIndex := int64(-1)
	for key, value := range item.All() {
		if value.Kind() == bulkjson.Null {
			continue
		}
		switch string(coreKey(key)) {
		case "sample_start":
			c.start, err = jsonCount(key, value)
		case "global_index":
			globalIndex, err = jsonCount(key, value)
		case "header_bytes":
			c.headerBytes, err = jsonCount(key, value)
		case "frequency", "center_frequency":
			c.centerHz, err = jsonHertz(key, value)
		}
		if err != nil {
			return err
		}
	}
	if globalIndex >= 0 {
		c.lost = globalIndex - c.start
	}
	m.captures = append(m.captures, c)
	return nil
}

func isVerdict(generator []byte) bool {
	name, _, _ := bytes.Cut(generator, []byte(" "))
	return string(name) == verdictGenerator
}

func (m *metadata) addAnnotation(item bulkjson.Value) (err error) {
	a := Annotation{Start: -1, Length: toCaptureEnd}
	var label []byte
	for key, value := range item.All() {
		if value.Kind() == bulkjson.Null {
			continue
		}
		switch string(coreKey(key)) {
		case "sample_start":
			a.Start, err = jsonCount(key, value)
		case "sample_count":
			a.Length, err = jsonCount(key, value)
		case "label":
			if label = value.Bytes(); value.Kind() != bulkjson.String {
				label = []byte(value.String())
			}
		case "generator":
			if isVerdict(value.Bytes()) {
				return nil
			}
		}
		if err != nil {
			return err
		}
	}
	if a.Start < 0 {
		if len(label) > 0 || a.Length != toCaptureEnd {
			return fmt.Errorf("annotation %d has no core:sample_start", len(m.annotations)+1)
		}
		return nil // only a note about the whole recording
	}
	a.Label, err = m.labels.add(label)
	if n := len(m.annotations); n == cap(m.annotations) {
		m.annotations = slices.Grow(m.annotations, 2*n) // append's small steps leave far more garbage
	}
	m.annotations = append(m.annotations, a)
	return err
}

// jsonCount reads an index or a size, which some data sets put in quotes.
func jsonCount(key []byte, value bulkjson.Value) (int64, error) {
	n, ok := value.Int()
	if value.Kind() == bulkjson.String {
		var err error
		n, err = strconv.ParseInt(strings.TrimSpace(value.String()), 10, 64)
		ok = err == nil
	}
	if !ok || n < 0 {
		return 0, fmt.Errorf("its %s is %.40q, not a whole number from 0 up", key, value.String())
	}
	return n, nil
}

func jsonHertz(key []byte, value bulkjson.Value) (float64, error) {
	if value.Kind() == bulkjson.Number {
		return max(value.Float(), 0), nil
	}
	text := strings.TrimSpace(value.String())
	hertz, err := ParseHertz(text)
	if err != nil && (value.Kind() != bulkjson.String || strings.ContainsAny(text, "123456789")) {
		return 0, fmt.Errorf("its %s is %.40q, not a number of hertz", key, text)
	}
	return hertz, nil // words such as "unknown" are 0
}

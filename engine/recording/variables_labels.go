package recording

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

func isLabelName(name string) bool {
	name = key(name)
	return strings.HasSuffix(name, "label") || strings.HasSuffix(name, "labels") || strings.HasPrefix(name, "label") ||
		isAmong(name, "y ytrain ytest yval device devices deviceid deviceids class classes target targets")
}

// chooseLabels returns the variable that labels the rows of samples, or nil.
func chooseLabels(variables []variable, samples variable, h Hints) (*variable, error) {
	if len(samples.shape) < 2 {
		return nil, nil
	}
	isNamed := func(v variable) bool { return h.Label != "" && key(v.name) == key(h.Label) }
	if !slices.ContainsFunc(variables, isNamed) {
		isNamed = func(v variable) bool { return isLabelName(v.name) || key(v.name) == "arr1" }
	}
	var named, fitting []variable
	for _, v := range variables {
		if v.name == samples.name || !isNamed(v) {
			continue
		}
		if v.err != nil {
			return nil, fmt.Errorf("%.80q: %w", v.name, v.err)
		}
		named = append(named, v)
		if v.isList() && slices.Contains(samples.shape[:2], v.items()) {
			fitting = append(fitting, v)
		}
	}
	for _, prefer := range []func(variable) bool{
		func(v variable) bool { return v.items() == samples.shape[0] },
		func(v variable) bool { return key(v.name) == "y"+strings.TrimPrefix(key(samples.name), "x") },
		func(v variable) bool { return isAmong(key(v.name), "label labels") },
	} {
		if slices.ContainsFunc(fitting, prefer) {
			fitting = slices.DeleteFunc(fitting, func(v variable) bool { return !prefer(v) })
		}
	}
	switch {
	case len(fitting) == 1:
		return &fitting[0], nil
	case len(fitting) > 1:
		return nil, fmt.Errorf("each of %s could label its rows; pass --label with the right one", listNames(fitting))
	case len(named) > 0:
		h.warnf("%s is not one label for each row of %.80q, and is left out", listNames(named), samples.name)
	}
	return nil, nil
}

func isSessionName(name string) bool {
	return isAmong(key(name), "session sessions sessionid sessionids")
}

// readSessions returns what [Reader.Sessions] does.
func readSessions(c content, variables []variable, info Info, h Hints) (sessions []string, err error) {
	at := slices.IndexFunc(variables, func(v variable) bool { return isSessionName(v.name) && key(v.name) != key(h.Label) })
	if at < 0 {
		return nil, nil
	}
	switch v := variables[at]; {
	case v.err != nil:
		h.warnf("%.80q is left out: %v", v.name, v.err)
	case v.items() != 1 && (!v.isList() || v.items()*info.RowLength != info.Samples):
		h.warnf("%.80q is not one session for each row, and is left out", v.name)
	default:
		if sessions, err = v.labels(c); err != nil {
			err = fmt.Errorf("%.80q: %w", v.name, err)
		}
	}
	return sessions, err
}

func labelRows(c content, labels variable, info Info) ([]Annotation, error) {
	rows := info.Samples / info.RowLength
	if labels.items() != rows {
		return nil, fmt.Errorf("%d labels do not fit %d rows", labels.items(), rows)
	}
	texts, err := labels.labels(c)
	annotations := make([]Annotation, len(texts))
	for row, label := range texts {
		annotations[row] = Annotation{int64(row) * info.RowLength, info.RowLength, label}
	}
	return annotations, err
}

func (v variable) labels(c content) ([]string, error) {
	if v.items() > maxAnnotations {
		return nil, fmt.Errorf("it is over the limit of %d labelled rows; split it", maxAnnotations)
	}
	var (
		labels []string
		set    labelSet
	)
	each := v.texts
	if each == nil {
		each = v.numberTexts
	}
	err := each(c, func(text []byte) error {
		label, err := set.add(text)
		labels = append(labels, label)
		return err
	})
	return labels, err
}

// eachItem yields the bytes of the first count items of the I plane.
func (a array) eachItem(c content, count int64, yield func([]byte) error) error {
	w := window{content: a.iView(c)}
	defer w.release()
	for n := range count {
		item, err := w.bytes(a.i.offset+n*a.i.step, int(a.i.step))
		if err == nil {
			err = yield(item)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// numberTexts yields numbers as labels: 3.0 is "3", and NaN is no label.
func (v variable) numberTexts(c content, yield func([]byte) error) error {
	var text []byte
	return v.eachItem(c, v.items(), func(item []byte) error {
		switch value := v.i.stored(item); {
		case v.i.kind == signed:
			text = strconv.AppendInt(text[:0], v.i.signExtend(v.i.word(item)), 10)
		case v.i.kind == unsigned:
			text = strconv.AppendUint(text[:0], v.i.word(item), 10)
		case math.IsNaN(value):
			text = text[:0]
		default:
			text = strconv.AppendFloat(text[:0], value, 'f', -1, max(32, 8*v.i.bytes))
		}
		return yield(text)
	})
}

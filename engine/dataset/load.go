package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/rfprint/rfprint/engine/recording"
	"github.com/rfprint/rfprint/engine/table"
	"github.com/rfprint/rfprint/internal/words"
)

// Load gathers labelled data. Each path is a folder of device folders, a
// device's folder, a recording that carries labels, a manifest or a feature
// table. Every burst in the result has a device.
func Load(paths []string, o Options) (Set, error) {
	set, err := o.load(paths)
	if err != nil {
		return Set{}, err
	}
	o.warnOfLookalikes("devices", set.Devices())
	o.warnOfLookalikes("sessions", set.sessions())
	return set, nil
}

// warnOfLookalikes points out names that a slip of the shift key may have parted.
func (o Options) warnOfLookalikes(what string, names []string) {
	firsts := make(map[string]string, len(names))
	for _, name := range names {
		if first, seen := firsts[strings.ToLower(name)]; seen {
			o.warnf("%q and %q are two %s; if they are one, spell them alike", first, name, what)
			return
		}
		firsts[strings.ToLower(name)] = name
	}
}

func (o Options) load(paths []string) (Set, error) {
	l := loader{Options: o}
	if err := l.gather(paths); err != nil {
		return Set{}, err
	}
	switch {
	case l.tables != nil && (l.recordings != nil || o.Labels != nil):
		return Set{}, fmt.Errorf("%s: a feature table cannot be mixed with recordings or --labels; pass one kind of data", l.tables[0].Name)
	case l.tables != nil:
		t, err := table.Join(l.tables, o.Warn)
		return Set{Table: t}, err
	case l.recordings == nil:
		return Set{}, errors.New("there is no data; pass a folder with a subfolder of recordings for each device")
	}
	recordings, err := l.withoutRepeats()
	for _, r := range recordings {
		err = cmp.Or(err, r.fault)
	}
	if err == nil && o.Labels != nil {
		err = o.applyLabels(recordings)
	}
	if !o.WholeArrays {
		recordings = partBySession(recordings)
		unpackParted(recordings)
	}
	if err == nil {
		recordings, err = o.keepLabelled(recordings)
	}
	return Set{Recordings: recordings}, err
}

type loader struct {
	Options
	recordings []Recording
	tables     []*table.Table
}

func (l *loader) gather(paths []string) error {
	var folders, files []string
	seen := map[string]bool{}
	for _, path := range paths {
		if path == "-" {
			return errStream(path)
		}
		switch {
		case len(paths) > 1 && isStray(path):
		case isFolder(path):
			if name := canonical(path); !seen[name] {
				folders, seen[name] = append(folders, path), true
			}
		default:
			files = append(files, path)
		}
	}
	if err := l.addFolders(folders); err != nil {
		return err
	}
	return l.addFiles(files)
}

// isStray reports whether a path is one that a shell's * brought along, such as a README.
func isStray(path string) bool {
	_, err := os.Stat(path)
	return err == nil && recording.IsLitter(absolute(path)) && !table.Is(path)
}

// addFiles reads recordings as if the folder that holds them all had been given,
// so that captures/*/*.cu8 and captures.zip mean the same as captures.
func (l *loader) addFiles(paths []string) error {
	var loose []Recording
	for _, path := range paths {
		if l.isTable(path) {
			if err := l.addSheet(path, ""); err != nil {
				return err
			}
			continue
		}
		found, err := l.find(path)
		if err != nil {
			return err
		}
		loose = append(loose, found...)
	}
	if f := commonFolder(loose); len(f.subfolders()) > 1 {
		return l.addPlaced([]folder{f})
	}
	l.recordings = append(l.recordings, loose...)
	return nil
}

// addSheet adds a manifest or a feature table. The device is for a table that names none.
func (l *loader) addSheet(path, device string) error {
	listed, err := l.readManifest(path, true)
	if listed != nil || err != nil {
		l.recordings = append(l.recordings, listed...)
		return err
	}
	t, err := table.Read(path, table.Options{Label: l.Label, Columns: l.Columns, Warn: l.Warn})
	if err != nil {
		return err
	}
	if t.Labels == nil && device != "" {
		t.Labels = slices.Repeat([]string{device}, t.Values.Rows)
	}
	var labelled []int
	for row, label := range t.Labels {
		if label != "" {
			labelled = append(labelled, row)
		}
	}
	switch {
	case t.Labels == nil:
		return fmt.Errorf("%s: no column is named label or device; name the one that holds the device with --label NAME", path)
	case labelled == nil:
		return fmt.Errorf("%s: the label column is empty; give each row its device's name", path)
	case len(labelled) < t.Values.Rows:
		l.warnf("%s: left out rows with no label: %d of %d", path, t.Values.Rows-len(labelled), t.Values.Rows)
		t = t.Take(labelled)
	}
	l.tables = append(l.tables, t)
	return nil
}

func (r Recording) hasLabels() bool {
	return len(r.Marks) > 0 || slices.ContainsFunc(r.Spans, func(s Span) bool { return s.Device != "" })
}

// withoutRepeats keeps each recording once, lest it stand on both sides of a split.
func (l *loader) withoutRepeats() ([]Recording, error) {
	var kept []Recording
	type part struct { // manifests may share out one file's bursts
		name  string
		first int64
	}
	devices, folders := map[part]string{}, realFolders{}
	for _, r := range l.recordings {
		name := part{name: folders.identity(r.Source)}
		if len(r.Spans) > 0 {
			name.first = r.Spans[0].Start
		} else if len(r.Marks) > 0 {
			name.first = r.Marks[0].Sample
		}
		switch device, seen := devices[name]; {
		case !seen:
			kept, devices[name] = append(kept, r), r.Device
		case device != r.Device:
			return nil, fmt.Errorf("%s: the recording is given twice, as %q and as %q; pass it once", r.Source.Name, device, r.Device)
		}
	}
	return kept, nil
}

// keepLabelled gives each span its device, and drops whatever has none.
func (o Options) keepLabelled(recordings []Recording) ([]Recording, error) {
	var kept []Recording
	var unlabelled []string
	droppedSpans := 0
	for _, r := range recordings {
		if r.Device == "" && !r.hasLabels() {
			unlabelled = append(unlabelled, r.Source.Name)
			continue
		}
		for i := range r.Spans {
			r.Spans[i].Device = cmp.Or(r.Spans[i].Device, r.Device)
		}
		all := len(r.Spans)
		r.Spans = slices.DeleteFunc(r.Spans, func(s Span) bool { return s.Device == "" })
		kept, droppedSpans = append(kept, r), droppedSpans+all-len(r.Spans)
	}
	if kept == nil {
		wayOut := "put each device's recordings in a folder of its own and pass the folders, or give a manifest or --labels"
		if info, _ := readInfo(recordings[0].Source); info.RowLength > 0 {
			wayOut = "pass a label for each row with --labels FILE, or name the variable that holds them with --label"
		}
		return nil, fmt.Errorf("%s: nothing says which device sent this; %s", unlabelled[0], wayOut)
	}
	if unlabelled != nil {
		o.warnf("left out recordings with no device: %s", words.List(unlabelled))
	}
	if droppedSpans > 0 {
		o.warnf("left out bursts with no label: %d", droppedSpans)
	}
	return kept, nil
}

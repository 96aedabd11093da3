package dataset

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/rfprint/rfprint/engine/recording"
	"github.com/rfprint/rfprint/engine/table"
	"github.com/rfprint/rfprint/internal/words"
)

// folder is a folder that the user passed, and the files in and below it.
type folder struct {
	path  string
	files []placed
}

// placed is a recording, or else a table's path, and the folders that lead down to it.
type placed struct {
	Recording
	sheet string
	below []string
}

var sessionName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(` +
		`(day|week|session|run|take|trial|batch|site|location|position)[ _.-]*\d+([ _.-].*)?|` +
		`(19|20)\d\d([_.-]?)(0[1-9]|1[0-2])[_.-]?[0-3]\d([ _.t-].*)?|` +
		`(mon|tues|wednes|thurs|fri|satur|sun)day|train|training|test|testing|val|validation)$`)
})

// deviceLevel returns the place of the first folder that is not named like a session, or -1.
func (p placed) deviceLevel() int {
	return slices.IndexFunc(p.below, func(name string) bool { return !sessionName().MatchString(name) })
}

func folderName(path string) string { return table.CleanLabel(filepath.Base(absolute(path))) }

func (l *loader) addFolders(paths []string) error {
	folders := make([]folder, len(paths))
	for i, path := range paths {
		var err error
		if folders[i], err = l.readFolder(path); err != nil {
			return err
		}
	}
	if len(folders) == 1 && len(folders[0].subfolders()) < 2 && l.Labels == nil {
		for _, name := range [...]string{"manifest.csv", "labels.csv"} {
			if path := filepath.Join(paths[0], name); isFile(path) {
				return l.addSheet(path, "")
			}
		}
	}
	allDevices := areDevices(folders)
	for _, f := range folders {
		if !allDevices && f.holdsDevices() && l.Labels == nil {
			if err := refuseEmptySubfolders(f); err != nil {
				return err
			}
		}
	}
	return l.addPlaced(folders)
}

// addPlaced adds files under the devices and sessions that their folders name.
func (l *loader) addPlaced(folders []folder) error {
	allDevices, from := areDevices(folders), len(l.recordings)
	var nested []string
	for _, f := range folders {
		isDevice := allDevices || !f.holdsDevices()
		if err := l.addFolder(f, isDevice, len(folders) > 1); err != nil {
			return err
		}
		if isDevice && slices.ContainsFunc(f.files, func(p placed) bool { return p.deviceLevel() >= 0 && !p.hasLabels() }) {
			nested = append(nested, f.path)
		}
	}
	if nested != nil && l.Labels == nil {
		l.warnf("%s: each is read as one device, with its subfolders as sessions; if those are devices, list their recordings in a manifest", words.List(nested))
	}
	l.settleNames(l.recordings[from:])
	forgetLoneSessions(l.recordings[from:])
	return nil
}

// commonFolder places recordings in the deepest folder that holds them all.
func commonFolder(recordings []Recording) (f folder) {
	paths := make([]string, len(recordings))
	for i, r := range recordings {
		paths[i] = absolute(r.Source.Name)
		f.path = cmp.Or(f.path, paths[i])
		for !strings.HasPrefix(paths[i], f.path+string(filepath.Separator)) && f.path != filepath.Dir(f.path) {
			f.path = filepath.Dir(f.path)
		}
	}
	for i, r := range recordings {
		f.files = append(f.files, placed{Recording: r, below: foldersBetween(f.path, paths[i])})
	}
	return f
}

// subfolders returns the names that the folder's devices would have, if it holds devices.
func (f folder) subfolders() []string {
	names := map[string]bool{}
	for _, file := range f.files {
		if level := file.deviceLevel(); level >= 0 {
			names[file.below[level]] = true
		}
	}
	return sortedNames(names)
}

// holdsDevices tells a folder of devices from a device's own folder. One
// subfolder beside loose recordings is only a place where more of them lie.
func (f folder) holdsDevices() bool {
	loose := slices.ContainsFunc(f.files, func(p placed) bool { return p.deviceLevel() < 0 && !p.hasLabels() })
	devices := len(f.subfolders())
	return devices > 1 || devices == 1 && !loose
}

// areDevices reports whether folders given side by side are each a device, so
// that their subfolders are sessions: a/lab, a/field and b/lab, b/field.
func areDevices(folders []folder) bool {
	if len(folders) < 2 || slices.ContainsFunc(folders, func(f folder) bool { return sessionName().MatchString(folderName(f.path)) }) {
		return false
	}
	seen := map[string]bool{}
	for _, f := range folders {
		if !f.holdsDevices() {
			return true
		}
		for _, name := range f.subfolders() {
			if seen[name] {
				return true
			}
			seen[name] = true
		}
	}
	return false
}

func (l *loader) addFolder(f folder, isDevice, hasSiblings bool) error {
	name := folderName(f.path)
	for _, file := range f.files {
		session := file.below
		switch level := file.deviceLevel(); {
		case isDevice:
			file.Device = name
		case level >= 0:
			file.Device, session = file.below[level], slices.Delete(slices.Clone(session), level, level+1)
			if hasSiblings && sessionName().MatchString(name) {
				session = slices.Insert(session, 0, name)
			}
		}
		file.Session = strings.Join(session, "/")
		if file.sheet == "" {
			l.recordings = append(l.recordings, file.Recording)
		} else if err := l.addSheet(file.sheet, file.Device); err != nil {
			return err
		}
	}
	return nil
}

// refuseEmptySubfolders keeps a device from going missing unnoticed.
func refuseEmptySubfolders(f folder) error {
	filled := map[string]bool{}
	for _, file := range f.files {
		if len(file.below) > 0 {
			filled[file.below[0]] = true
		}
	}
	entries, err := os.ReadDir(f.path)
	for _, entry := range entries {
		if path := filepath.Join(f.path, entry.Name()); isFolder(path) && !filled[table.CleanLabel(entry.Name())] && !recording.IsLitter(path) {
			return fmt.Errorf("%s: this device's folder holds no recording; add some, or move the folder away", path)
		}
	}
	return err
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// settleNames chooses between folders and annotations. Annotations win, unless
// they all say the same in several devices' folders, as "packet" would.
func (l *loader) settleNames(recordings []Recording) {
	folders, labels := map[string]bool{}, map[string]bool{}
	for _, r := range recordings {
		folders[r.Device] = true
		Recording{Spans: r.Spans}.addDevices(labels)
	}
	generic := len(sortedNames(labels)) == 1 && len(sortedNames(folders)) > 1 && !folders[sortedNames(labels)[0]]
	if generic {
		l.warnf("every annotation is labelled %q, so the folders name the devices", sortedNames(labels)[0])
	}
	// A folder that holds other devices' bursts is itself no device.
	mixed := map[string]bool{}
	for _, r := range recordings {
		for i, s := range r.Spans {
			if generic {
				r.Spans[i].Device = ""
			} else if s.Device != "" && s.Device != r.Device {
				mixed[r.Device] = true
			}
		}
	}
	for i, r := range recordings {
		if mixed[r.Device] {
			recordings[i].Device = ""
		}
	}
}

// forgetLoneSessions lets a device with one session folder be split by recording.
func forgetLoneSessions(recordings []Recording) {
	first, several := map[string]string{}, map[string]bool{}
	for _, r := range recordings {
		if session, seen := first[r.Device]; !seen {
			first[r.Device] = r.Session
		} else if session != r.Session {
			several[r.Device] = true
		}
	}
	for i, r := range recordings {
		if !several[r.Device] {
			recordings[i].Session = ""
		}
	}
}

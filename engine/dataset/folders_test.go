package dataset

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/rfprint/rfprint/internal/testenv"
)

func TestFolderLayouts(t *testing.T) {
	for name, c := range map[string]struct{ files, paths, want, warning, fault string }{
		"natural order": {files: "c/a/run10.cu8|c/a/run2.cu8|c/b/1.cu8", paths: "c",
			want: "c/a/run2.cu8 =a|c/a/run10.cu8 =a|c/b/1.cu8 =b"},
		"litter": {files: "c/README.md|c/.DS_Store|c/__MACOSX/a/._1.cu8|c/.git/x.cu8|c/a/._1.cu8|c/a/1.cu8|c/a/Thumbs.db|c/a/rig.jpg|c/b/1.cu8", paths: "c/",
			want: "c/a/1.cu8 =a|c/b/1.cu8 =b"},
		"spaces and accents": {files: "my c/Ku\u0308che/1 (copy).cu8|my c/007/1.cu8|my c/7/1.cu8", paths: "my c",
			want: "my c/007/1.cu8 =007|my c/7/1.cu8 =7|my c/Ku\u0308che/1 (copy).cu8 =Küche"},
		"sessions inside devices": {files: "c/a/lab/1.cu8|c/a/yard/far/1.cu8|c/b/lab/1.cu8|c/b/lab/2.cu8", paths: "c",
			want: "c/a/lab/1.cu8 =a @lab|c/a/yard/far/1.cu8 =a @yard/far|c/b/lab/1.cu8 =b|c/b/lab/2.cu8 =b"},
		"devices inside sessions": {files: "c/day1/a/1.cu8|c/day1/b/1.cu8|c/2026-03-01/a/1.cu8|c/2026-03-01/b/1.cu8", paths: "c",
			want: "c/2026-03-01/a/1.cu8 =a @2026-03-01|c/2026-03-01/b/1.cu8 =b @2026-03-01|c/day1/a/1.cu8 =a @day1|c/day1/b/1.cu8 =b @day1"},
		"sessions side by side": {files: "day1/a/1.cu8|day2/a/1.cu8", paths: "day1|day2",
			want: "day1/a/1.cu8 =a @day1|day2/a/1.cu8 =a @day2"},
		"one device": {files: "a/1.cu8|a/2.cu8", paths: "a", want: "a/1.cu8 =a|a/2.cu8 =a"},
		"a star":     {files: "README|a/1.cu8|b/1.cu8", paths: "README|a|b", want: "a/1.cu8 =a|b/1.cu8 =b"},
		"two stars":  {files: "a/1.cu8|a/x.png|b/1.cu8", paths: "a/1.cu8|a/x.png|b/1.cu8", want: "a/1.cu8 =a|b/1.cu8 =b"},
		"three stars": {files: "a/lab/1.cu8|a/yard/1.cu8|b/lab/1.cu8", paths: "a/lab/1.cu8|a/yard/1.cu8|b/lab/1.cu8",
			want: "a/lab/1.cu8 =a @lab|a/yard/1.cu8 =a @yard|b/lab/1.cu8 =b"},
		"two fleets":       {files: "x/a/1.cu8|y/b/1.cu8", paths: "x|y", want: "x/a/1.cu8 =a|y/b/1.cu8 =b"},
		"a folder twice":   {files: "a/1.cu8", paths: "a|./a/", want: "a/1.cu8 =a"},
		"a fleet twice":    {files: "c/a/1.cu8|c/b/1.cu8", paths: "c|./c/", want: "c/a/1.cu8 =a|c/b/1.cu8 =b"},
		"a loose file":     {files: "c/a/1.cu8|c/b/1.cu8|c/new.cu8", paths: "c", want: "c/a/1.cu8 =a|c/b/1.cu8 =b", warning: "new.cu8"},
		"an empty device":  {files: "c/a/1.cu8|c/b/1.cu8|c/d/", paths: "c", fault: "c/d: this device's folder holds no recording"},
		"an empty folder":  {files: "c/", paths: "c", fault: "c: it holds no recording"},
		"nothing but junk": {files: "README|.DS_Store", paths: "README|.DS_Store", fault: "there is no data"},
		"no such folder":   {files: "c/", paths: "d", fault: "d: "},
		"no device":        {files: "a/1.cu8", paths: "a/1.cu8", fault: "nothing says which device"},
		"standard input":   {files: "c/", paths: "-", fault: "cannot be a stream"},
	} {
		t.Run(name, func(t *testing.T) {
			inFolder(t, list(c.files)...)
			loading{paths: list(c.paths), want: list(c.want), warning: c.warning, fault: c.fault}.check(t)
		})
	}
}

func TestDevicesWithTheSameSubfolders(t *testing.T) {
	inFolder(t, "a/lab/1.cu8", "a/yard/1.cu8", "b/lab/1.cu8", "b/yard/1.cu8")
	loading{paths: list("a|b"), warning: "read as one device",
		want: list("a/lab/1.cu8 =a @lab|a/yard/1.cu8 =a @yard|b/lab/1.cu8 =b @lab|b/yard/1.cu8 =b @yard")}.check(t)
}

func TestOneFileCannotBeTwoDevices(t *testing.T) {
	inFolder(t, "c/a/1.cu8", "c/b/")
	testenv.NoError(t, os.Symlink("../a/1.cu8", "c/b/1.cu8"))
	loading{paths: list("c"), fault: `given twice, as "a" and as "b"`}.check(t)
}

func TestAnArchiveOfFolders(t *testing.T) {
	inFolder(t)
	write(t, "c.zip", zipped(t, map[string]string{"c/a/1.cu8": quiet, "c/b/1.cu8": quiet, "c/README.md": "notes"}))
	loading{paths: list("c.zip"), want: list("c.zip/c/a/1.cu8 =a|c.zip/c/b/1.cu8 =b")}.check(t)
}

func TestAnnotationsAndFolders(t *testing.T) {
	t.Run("labels name the devices", func(t *testing.T) {
		inFolder(t)
		writeSigMF(t, "c/mix", "007", " 7 ", "")
		for _, path := range list("c|c/mix.sigmf-meta") {
			loading{paths: list(path), want: list("c/mix.sigmf-meta [0+10 007] [100+10 7]"), warning: "no label: 1"}.check(t)
		}
	})
	t.Run("a star takes each pair once", func(t *testing.T) {
		inFolder(t)
		writeSigMF(t, "mix", "a", "b")
		loading{paths: list("mix.sigmf-data|mix.sigmf-meta"), want: list("mix.sigmf-data [0+10 a] [100+10 b]")}.check(t)
	})
	t.Run("folders name bursts with no label", func(t *testing.T) {
		inFolder(t)
		writeSigMF(t, "c/a/1", "")
		writeSigMF(t, "c/b/1")
		loading{paths: list("c"), want: list("c/a/1.sigmf-meta =a [0+10 a]|c/b/1.sigmf-meta =b")}.check(t)
	})
	t.Run("one label everywhere is no device", func(t *testing.T) {
		inFolder(t)
		writeSigMF(t, "c/a/1", "packet")
		writeSigMF(t, "c/b/1", "packet")
		loading{paths: list("c"), want: list("c/a/1.sigmf-meta =a [0+10 a]|c/b/1.sigmf-meta =b [0+10 b]"), warning: `"packet"`}.check(t)
	})
	t.Run("damaged metadata", func(t *testing.T) {
		inFolder(t)
		writeSigMF(t, "c/a/1", "a")
		write(t, "c/a/1.sigmf-meta", `{"global": {`)
		loading{paths: list("c"), fault: "c/a/1.sigmf-meta"}.check(t)
	})
}

func TestRealCaptures(t *testing.T) {
	for name, want := range map[string]struct{ devices, recordings int }{
		"tyre-sensors": {4, 48}, "door-contacts": {5, 10}, "thermometers": {5, 40},
		"lora-boards": {6, 480}, "lora-boards.manifest.csv": {6, 480}, "tyre-sensors.decodes.csv": {4, 48},
	} {
		set, err := Load([]string{testenv.Shared(t, "captures", name)}, Options{})
		testenv.NoError(t, err)
		if len(set.Devices()) != want.devices || len(set.Recordings) != want.recordings {
			t.Errorf("%s: devices %q in %d recordings, want %+v", name, set.Devices(), len(set.Recordings), want)
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	const devices, files, bursts = 100, 10_000, 1_000_000
	inFolder(b)
	whole, cut := []byte("file,device\n"), []byte("file,device,start,length\n")
	for i := range files {
		path := fmt.Sprintf("c/%d/%d.cu8", i%devices, i)
		write(b, path, quiet)
		whole = fmt.Appendf(whole, "%s,%d\n", path, i%devices)
		for j := range bursts / files {
			cut = fmt.Appendf(cut, "%s,%d,%d,10\n", path, i%devices, 10*j)
		}
	}
	write(b, "files.csv", string(whole))
	write(b, "bursts.csv", string(cut))
	for name, path := range map[string]string{"folder": "c", "manifest-of-files": "files.csv", "manifest-of-bursts": "bursts.csv"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				set, err := Load([]string{path}, Options{})
				if err != nil || len(set.Recordings) != files || !slices.Contains(set.Devices(), "99") {
					b.Fatal(len(set.Recordings), err)
				}
			}
		})
	}
}

package recording

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/rfprint/rfprint/internal/bulkjson"
)

// collectionSources returns the recordings that a SigMF collection lists, in its order.
func collectionSources(t tree, name string, h Hints) ([]Source, error) {
	root, err := readJSON(t.file(name), func(string, bulkjson.Value) error { return nil })
	if err != nil {
		return nil, err
	}
	var sources []Source
	for _, stream := range root.Get("collection").Get("core:streams").All() {
		member, hash := stream.Get("name").String(), stream.Get("hash").String()
		if stream.Kind() == bulkjson.Array { // the old form, [name, hash]
			pair := make([]string, 0, 2)
			for _, item := range stream.All() {
				pair = append(pair, item.String())
			}
			pair = append(pair, "", "")
			member, hash = pair[0], pair[1]
		}
		member = filepath.FromSlash(strings.TrimSuffix(member, "."+metaExtension))
		if !filepath.IsLocal(member) {
			return nil, fmt.Errorf("its stream %.80q is not a recording inside its folder", member)
		}
		metaName := filepath.Join(filepath.Dir(name), member+"."+metaExtension)
		// At the top of an archive, a collection stands above its recordings' folders.
		if below := filepath.Join(filepath.Dir(name), member, member+"."+metaExtension); !t.exists(metaName) && t.exists(below) {
			metaName = below
		}
		sources = append(sources, newSource(metaName, t.file(metaName).path, h, func(h Hints) (*layout, content, error) {
			if err := checkMember(t, name, metaName, hash, h); err != nil {
				return nil, noContent, err
			}
			return describeSigMF(t, metaName, h)
		}))
	}
	if len(sources) == 0 {
		return nil, errors.New("the collection lists no recording under core:streams")
	}
	return sources, nil
}

func checkMember(t tree, collection, metaName, hash string, h Hints) error {
	if !t.exists(metaName) {
		return fmt.Errorf("it is missing, though %s lists it", filepath.Base(collection))
	}
	if err := checkInside(t, collection, metaName); err != nil || !h.Checksum {
		return err
	}
	c, err := t.file(metaName).open()
	if err != nil {
		return err
	}
	defer c.Close()
	return verify(c, hash, h)
}

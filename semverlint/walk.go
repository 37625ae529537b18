package semverlint

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/dsh-vision/dsh-vision/internal/mask"
	"github.com/dsh-vision/dsh-vision/patch"
)

const manifestName = "package.json"

// ReadManifests reads each file that paths name, and every package.json below
// each folder, leaving out node_modules and hidden folders.
func ReadManifests(paths []string) ([]*patch.File, error) {
	var files []*patch.File
	seen := map[string]bool{}
	for _, path := range paths {
		found, err := findManifests(path)
		if err != nil {
			return nil, err
		}
		for _, name := range found {
			file, err := readManifestFile(name)
			if err != nil {
				return nil, err
			}
			// Following links costs a call per folder, and only overlapping paths need it.
			if len(paths) > 1 {
				name = file.Target()
			}
			if !seen[name] {
				seen[name] = true
				files = append(files, file)
			}
		}
	}
	return files, nil
}

func findManifests(root string) ([]string, error) {
	info, err := os.Stat(root)
	if err != nil || !info.IsDir() {
		return []string{root}, err
	}
	// The separator makes the walk enter a root that is itself a link.
	start := filepath.Clean(root) + string(filepath.Separator)
	var found []string
	err = filepath.WalkDir(start, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == start:
			return err
		case entry.IsDir() && (entry.Name() == "node_modules" || strings.HasPrefix(entry.Name(), ".")):
			return filepath.SkipDir
		case entry.Name() == manifestName && !entry.IsDir():
			found = append(found, path)
		}
		return nil
	})
	if err == nil && len(found) == 0 {
		err = &fs.PathError{Op: "search", Path: root, Err: errors.New("no package.json in this folder or below it")}
	}
	return found, err
}

func readManifestFile(path string) (*patch.File, error) {
	file, err := patch.Read(path)
	if err == nil {
		file.Mask = mask.Text
	}
	return file, err
}

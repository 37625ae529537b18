package patch

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	backupVersion = 1
	manifestName  = "manifest.json"
)

// Backup records one write. Its folder holds a manifest and a plain copy of
// each file as it was.
type Backup struct {
	Version int          `json:"version"`
	Command string       `json:"command"`
	Time    time.Time    `json:"time"`
	Files   []BackupFile `json:"files"`

	Dir string `json:"-"`
}

// BackupFile records one file of a write.
type BackupFile struct {
	Path string      `json:"path"`
	Lock string      `json:"lock,omitempty"`
	Mode fs.FileMode `json:"mode"`
	// Copy names the former content in the backup's folder, and Before is its
	// SHA-256. Both are empty for a file that the write created.
	Copy   string `json:"copy,omitempty"`
	Before string `json:"before,omitempty"`
	// After is the SHA-256 of what was written, or empty for a deleted file.
	After string `json:"after,omitempty"`
}

// Wrote reports whether the write changed the file at path, with links followed.
func (b *Backup) Wrote(path string) bool {
	return slices.ContainsFunc(b.Files, func(f BackupFile) bool { return f.Path == path })
}

// Created reports whether the write made that file, so that undo deletes it.
func (b *Backup) Created(path string) bool {
	return slices.ContainsFunc(b.Files, func(f BackupFile) bool { return f.Path == path && f.Copy == "" })
}

func (c content) digest() string {
	if c.absent {
		return ""
	}
	sum := sha256.Sum256(c.data)
	return hex.EncodeToString(sum[:])
}

// saveBackup writes the manifest last: a folder without one is no backup.
func saveBackup(dir, command string, swaps []swap, store func(path string) string) (*Backup, error) {
	b := &Backup{Version: backupVersion, Command: command, Time: time.Now().UTC().Truncate(time.Second), Dir: dir}
	for i, s := range swaps {
		file := BackupFile{Path: store(s.target), Lock: store(s.lock), Mode: s.mode, Before: s.from.digest(), After: s.to.digest()}
		if !s.from.absent {
			file.Copy = fmt.Sprintf("%d-%s.bak", i+1, filepath.Base(s.target))
			if err := WriteFile(filepath.Join(dir, file.Copy), s.from.data); err != nil {
				return nil, err
			}
		}
		b.Files = append(b.Files, file)
	}
	manifest, err := json.MarshalIndent(b, "", "  ")
	if err != nil {
		return nil, err
	}
	return b, WriteFile(filepath.Join(dir, manifestName), append(manifest, '\n'))
}

func loadBackup(dir string) (*Backup, error) {
	manifest, err := os.ReadFile(filepath.Join(dir, manifestName))
	if err != nil {
		return nil, err
	}
	b := &Backup{Dir: dir}
	if err := json.Unmarshal(manifest, b); err != nil {
		return nil, fmt.Errorf("the backup in %s is damaged: %w", dir, err)
	}
	if b.Version != backupVersion {
		return nil, fmt.Errorf("the backup in %s has format version %d; undo it with the dsh-vision that wrote it", dir, b.Version)
	}
	return b, nil
}

// original is a file's content from before the write.
func (b *Backup) original(file BackupFile) (content, error) {
	if file.Copy == "" {
		return content{absent: true}, nil
	}
	saved, err := readContent(filepath.Join(b.Dir, filepath.Base(file.Copy)))
	if err == nil && saved.digest() != file.Before {
		err = fmt.Errorf("the backup in %s is damaged: %s is missing or altered", b.Dir, file.Copy)
	}
	return saved, err
}

// discardBackup removes the manifest first, so that an interruption leaves no
// backup that is only partly there.
func discardBackup(dir string) error {
	if err := os.Remove(filepath.Join(dir, manifestName)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.RemoveAll(dir)
}

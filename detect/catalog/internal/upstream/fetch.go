// Package upstream fetches the packages that the catalog is made from, and
// reads the model tables in them.
package upstream

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
)

// Registry is where a package is published.
type Registry string

// The registries, each reached through its own client and that client's settings.
const (
	NPM  Registry = "npm"
	PyPI Registry = "PyPI"
)

// Package is one release of a published package.
type Package struct {
	Registry Registry
	Name     string
	Version  string
}

func (p Package) String() string { return p.Name + "@" + p.Version }

// Fetch returns a directory in the user's cache that holds the package's files.
// None of the package's code is run.
func (p Package) Fetch() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "dsh-vision-catalog", string(p.Registry), p.String())
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	if err := p.download(dir); err != nil {
		return "", fmt.Errorf("fetch %s: %w", p, err)
	}
	return dir, nil
}

// download fills dir with one rename, so an interrupted run leaves no half package.
func (p Package) download(dir string) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	work, err := os.MkdirTemp(filepath.Dir(dir), "download-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)

	client, unpack := exec.Command("npm", "pack", "--ignore-scripts", p.String()), untar
	if p.Registry == PyPI {
		client, unpack = exec.Command("pip", "download", "--no-deps", "--only-binary=:all:",
			"--ignore-requires-python", p.Name+"=="+p.Version), unzip
	}
	client.Dir = work
	if out, err := client.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, out)
	}
	archives, err := os.ReadDir(work)
	if err != nil {
		return err
	}
	if len(archives) != 1 {
		return fmt.Errorf("%s left %d files, want one archive", client.Args[0], len(archives))
	}
	files := filepath.Join(work, "files")
	if err := unpack(filepath.Join(work, archives[0].Name()), files); err != nil {
		return err
	}
	return os.Rename(files, dir)
}

func unzip(archive, dir string) error {
	wheel, err := zip.OpenReader(archive)
	if err != nil {
		return err
	}
	defer wheel.Close()
	return os.CopyFS(dir, wheel)
}

// untar unpacks an npm tarball without its top directory.
func untar(archive, dir string) error {
	file, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer file.Close()
	plain, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()

	for tarball := tar.NewReader(plain); ; {
		header, err := tarball.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if header.Typeflag != tar.TypeReg {
			continue
		}
		_, name, _ := strings.Cut(header.Name, "/")
		data, err := io.ReadAll(tarball)
		if err != nil {
			return err
		}
		if err := errors.Join(root.MkdirAll(path.Dir(name), 0o755), root.WriteFile(name, data, 0o644)); err != nil {
			return err
		}
	}
}

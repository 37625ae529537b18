// Release builds a static archive for each platform, and their checksums. Run it
// from the repository's root:
//
//	go run ./release 1.2.3
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/Masterminds/semver/v3"
)

const outputDir = "dist"

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: go run ./release VERSION")
	}
	version, err := semver.StrictNewVersion(os.Args[1])
	if err == nil {
		err = release(version.String())
	}
	if err != nil {
		log.Fatal(err)
	}
}

func release(version string) error {
	if err := os.MkdirAll(outputDir, 0o755); err != nil {
		return err
	}
	var checksums []byte
	for _, system := range []string{"linux", "darwin", "windows"} {
		for _, arch := range []string{"amd64", "arm64"} {
			name, archive, err := build(version, system, arch)
			if err != nil {
				return fmt.Errorf("%s/%s: %w", system, arch, err)
			}
			if err := os.WriteFile(filepath.Join(outputDir, name), archive, 0o644); err != nil {
				return err
			}
			checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(archive), name)
			fmt.Println(filepath.Join(outputDir, name))
		}
	}
	return os.WriteFile(filepath.Join(outputDir, "SHA256SUMS"), checksums, 0o644)
}

func build(version, system, arch string) (name string, archive []byte, err error) {
	dir, err := os.MkdirTemp("", "dsh-vision-release")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(dir)

	compile := exec.Command("go", "build", "-trimpath", "-o", dir,
		"-ldflags", "-s -w -X github.com/dsh-vision/dsh-vision/cmd.version="+version, ".")
	compile.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch)
	compile.Stderr = os.Stderr
	if err := compile.Run(); err != nil {
		return "", nil, err
	}
	for _, document := range []string{"README.md", "README.zh.md", "LICENSE", "NOTICE"} {
		data, err := os.ReadFile(document)
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, document), data, 0o644)
		}
		if err != nil {
			return "", nil, err
		}
	}
	extension, pack := ".tar.gz", tarball
	if system == "windows" {
		extension, pack = ".zip", zipped
	}
	archive, err = pack(os.DirFS(dir))
	return fmt.Sprintf("dsh-vision_%s_%s_%s%s", version, system, arch, extension), archive, err
}

func tarball(files fs.FS) ([]byte, error) {
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	err := errors.Join(archive.AddFS(files), archive.Close(), compressed.Close())
	return out.Bytes(), err
}

func zipped(files fs.FS) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	err := errors.Join(archive.AddFS(files), archive.Close())
	return out.Bytes(), err
}

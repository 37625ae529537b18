// Package plugin holds the dsh plugin, an npm package in plain JavaScript,
// so that the binary can mount it without a registry or a package manager.
package plugin

import (
	"embed"
	"io/fs"
)

const (
	// Name is the npm package's name, by which a profile lists it as a bundle.
	Name = "@dsh-vision/plugin"
	// RowID is the id of the one row that the bundle inserts.
	RowID = "dsh-vision-plugin"
)

//go:embed package.json cordis.patch.yml src/*.js
var files embed.FS

// Files returns the files that dsh needs to load the package.
func Files() fs.FS { return files }

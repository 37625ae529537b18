package dsh

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/dsh-vision/dsh-vision/patch"
	"github.com/dsh-vision/dsh-vision/patch/jsondoc"
)

const (
	launcherPackage = "@deepseek-ai/dsh"
	basePackage     = "@deepseek-ai/dsh-base"
	piAILibrary     = "@earendil-works/pi-ai"
)

// install is an installed dsh.
type install struct {
	dir     string // of the launcher package, with links followed
	release Release
}

// InstalledVersion is the release of the install that Open would use, or "" if
// there is none in reach. It reads no config.
func (o Options) InstalledVersion() (string, error) {
	home, err := o.HomeDir()
	if err != nil {
		return "", err
	}
	found, err := o.install(home)
	if found == nil {
		return "", err
	}
	return found.release.Version, nil
}

func (o Options) install(home string) (*install, error) {
	switch {
	case o.Install != "":
		return namedInstall(o.Install)
	case o.Version != "":
		return nil, nil
	}
	return findInstall(home), nil
}

// findInstall looks for the dsh that will read this home. It returns nil if
// there is none in reach.
func findInstall(home string) *install {
	linked := installAt(filepath.Join(home, "profiles", "node_modules", launcherPackage))
	onPath := installOnPath()
	switch {
	// From 0.1.7 dsh leaves the home's links alone, so they may be an older dsh's.
	case onPath != nil && (linked == nil || !onPath.release.SettingsAreLive()):
		return onPath
	case linked != nil && (!linked.release.SettingsAreLive() || !exists(filepath.Join(home, importedName))):
		return linked
	case onPath != nil:
		return onPath
	}
	cached := newestInNpxCache()
	if cached != nil && cached.release.SettingsAreLive() && exists(filepath.Join(home, importedName)) {
		return nil
	}
	return cached
}

// namedInstall opens the package in dir, or the one that dir's node_modules holds.
func namedInstall(dir string) (*install, error) {
	dir, err := expandPath(dir)
	if err != nil {
		return nil, err
	}
	found := cmp.Or(installAt(dir), installAt(filepath.Join(dir, "node_modules", launcherPackage)))
	if found == nil {
		return nil, optionError("%s is not the %s package, and has none in its node_modules", dir, launcherPackage)
	}
	return found, nil
}

func installAt(dir string) *install {
	dir, err := followLinks(dir)
	if err != nil {
		return nil
	}
	manifest := readManifest(dir)
	if manifest.Get("name").Text() != launcherPackage {
		return nil
	}
	// The launcher's siblings are caret-ranged through 0.1.5, and may be ahead of it.
	version := manifest.Get("version").Text()
	base := findPackage(dir, basePackage)
	if sibling := cmp.Or(findPackage(cmp.Or(base, dir), piAIPackage), base); sibling != "" {
		version = cmp.Or(readManifest(sibling).Get("version").Text(), version)
	}
	release, err := newRelease(version, FromInstall)
	if err != nil {
		return nil
	}
	if base != "" {
		release.Generation = generationOf(base, release.Generation)
	}
	return &install{dir, release}
}

// generationOf corrects what the version suggests by the base bundle's settings
// row, since the release at which that changed is known only from reports.
func generationOf(base string, suggested Generation) Generation {
	rows, _ := os.ReadFile(filepath.Join(base, patchName)) // without them the version stands
	for line := range bytes.Lines(rows) {
		code, _, _ := bytes.Cut(line, []byte("#"))
		switch _, rest, found := bytes.Cut(code, []byte(settingsImportPackage)); {
		case found && bytes.HasPrefix(rest, []byte("-file")):
			return min(suggested, GenerationB)
		case found && !bytes.HasPrefix(rest, []byte("-")):
			return max(suggested, GenerationC)
		}
	}
	return suggested
}

func installOnPath() *install {
	program, err := exec.LookPath("dsh")
	if err != nil {
		return nil
	}
	bin := filepath.Dir(program)
	target, _ := filepath.EvalSymlinks(program)
	for _, dir := range []string{
		filepath.Dir(filepath.Dir(target)),                  // a link to lib/bin.js
		filepath.Join(bin, "node_modules", launcherPackage), // npm's shim on Windows
		filepath.Join(bin, "..", launcherPackage),           // a shim in node_modules/.bin
		shimTarget(program),
	} {
		if filepath.IsAbs(dir) {
			if found := installAt(dir); found != nil {
				return found
			}
		}
	}
	return nil
}

// shimTarget reads the package's place out of a script, such as pnpm and Yarn
// put on PATH, that names it relative to itself.
func shimTarget(program string) string {
	script, err := patch.Read(program)
	if err != nil {
		return ""
	}
	text := strings.ReplaceAll(string(script.Data), `\`, "/")
	for _, word := range append(strings.Split(text, `"`), strings.Fields(text)...) {
		if dir, ok := strings.CutSuffix(word, "/lib/bin.js"); ok {
			if variable, relative, _ := strings.Cut(dir, "/"); strings.HasPrefix(variable, "$") || strings.HasPrefix(variable, "%") {
				return filepath.Join(filepath.Dir(program), relative)
			}
			if filepath.IsAbs(dir) {
				return dir
			}
		}
	}
	return ""
}

func newestInNpxCache() *install {
	cache := cmp.Or(os.Getenv("npm_config_cache"), os.Getenv("NPM_CONFIG_CACHE"))
	if cache == "" && runtime.GOOS == "windows" {
		cache = filepath.Join(os.Getenv("LOCALAPPDATA"), "npm-cache")
	}
	cache, err := expandPath(cmp.Or(cache, "~/.npm"))
	if err != nil {
		return nil
	}
	var newest *install
	entries, _ := os.ReadDir(filepath.Join(cache, "_npx")) // most machines have no such cache
	for _, entry := range entries {
		found := installAt(filepath.Join(cache, "_npx", entry.Name(), "node_modules", launcherPackage))
		if found != nil && (newest == nil || found.release.version.GreaterThan(newest.release.version)) {
			newest = found
		}
	}
	return newest
}

// findPackage walks up from dir as Node does, and returns "" if no node_modules
// on the way holds the package.
func findPackage(dir, name string) string {
	for {
		candidate := filepath.Join(dir, "node_modules", name)
		if exists(filepath.Join(candidate, "package.json")) {
			if found, err := followLinks(candidate); err == nil {
				return found
			}
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
		dir = filepath.Dir(dir)
	}
}

// followLinks also follows a Windows junction, which EvalSymlinks leaves as it is.
func followLinks(dir string) (string, error) {
	if target, err := os.Readlink(dir); err == nil && filepath.IsAbs(target) {
		dir = target
	}
	return filepath.EvalSymlinks(dir)
}

// readManifest returns an absent value for a package.json that cannot be used.
func readManifest(dir string) jsondoc.Value {
	f, err := patch.Read(filepath.Join(dir, "package.json"))
	if err != nil {
		return jsondoc.Value{}
	}
	manifest, _ := jsondoc.Parse(f)
	return manifest
}

// piAIDir finds the pi-ai that the adapter itself would import.
func (i *install) piAIDir() (string, error) {
	from := cmp.Or(findPackage(i.dir, basePackage), i.dir)
	from = cmp.Or(findPackage(from, piAIPackage), from)
	if dir := findPackage(from, piAILibrary); dir != "" {
		return dir, nil
	}
	return "", fmt.Errorf("the install has no %s", piAILibrary)
}

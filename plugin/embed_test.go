package plugin

import (
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func embedded(t *testing.T, name string) string {
	t.Helper()
	data, err := fs.ReadFile(Files(), path.Clean(name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// dsh does not start when a bundle names a file that is not there.
func TestManifestNamesEmbeddedFiles(t *testing.T) {
	manifest := gjson.Parse(embedded(t, "package.json"))
	if name := manifest.Get("name").Str; name != Name {
		t.Errorf("the manifest's name is %q, want %q", name, Name)
	}
	for _, file := range manifest.Get("exports").Map() {
		embedded(t, file.Str)
	}
	want := "- insert:\n    - id: " + RowID + "\n      name: '" + Name + "'\n"
	if got := embedded(t, manifest.Get("dsh.bundle.patch").Str); got != want {
		t.Errorf("the bundle's patch is\n%s\nwant\n%s", got, want)
	}
}

// A git URL installs the repository's root, whose manifest must say the same.
func TestRootManifestAgrees(t *testing.T) {
	root, err := os.ReadFile("../package.json")
	if err != nil {
		t.Fatal(err)
	}
	const fields = "[name,version,type,exports,files,dsh,dependencies,peerDependencies,engines].@ugly"
	got := strings.NewReplacer(`"./plugin/`, `"./`, `"plugin/`, `"`).Replace(gjson.GetBytes(root, fields).Raw)
	if want := gjson.Get(embedded(t, "package.json"), fields).Raw; got != want {
		t.Errorf("the root manifest amounts to\n%s\nwant\n%s", got, want)
	}
}
